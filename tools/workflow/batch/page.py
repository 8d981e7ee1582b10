"""The index page: one file, without scripts."""

import html
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

from . import results
from .tasks import Member

Finished = tuple[Member, dict[str, Any]]
Item = TypeVar("Item")

# More would make the page slow to open. status.tsv has every sample.
MOST_ROWS = 2000

HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>motifscan batch</title>
<style>
body{font:15px/1.45 system-ui,sans-serif;color:#222;background:#fff;max-width:980px;margin:0 auto;
padding:8px 20px 40px}
h1{font-size:24px}h2{font-size:19px;margin:28px 0 6px}a{color:#0072b2}
table{border-collapse:collapse;display:block;overflow-x:auto;margin:10px 0}
th,td{text-align:left;padding:3px 20px 3px 0;vertical-align:top}th{border-bottom:1px solid #ccc}
.number{text-align:right}
.verdict{background:#eef6fb;padding:10px 14px;border-radius:4px}.failed{background:#fdf3e0}
</style>
</head>
<body>
<h1>motifscan batch</h1>
"""


class Markup(str):
    """Text that is HTML already. All other text is escaped."""


def link(text: str, path: object) -> Markup:
    address = quote(os.path.relpath(str(path), results.ROOT))
    return Markup(f'<a href="{address}">{html.escape(text)}</a>')


def cell(tag: str, value: str | int, is_number: bool) -> str:
    text = (
        value
        if isinstance(value, Markup)
        else html.escape(f"{value:,}" if type(value) is int else str(value))
    )
    return f'<{tag} class="number">{text}</{tag}>' if is_number else f"<{tag}>{text}</{tag}>"


def section(title: str, items: Sequence[Item], make_row: Callable[[Item], Mapping[str, str | int]]) -> str:
    if not items:
        return ""
    rows = [make_row(item) for item in items[:MOST_ROWS]]
    lines = ["".join(cell("th", name, isinstance(value, int)) for name, value in rows[0].items())]
    lines += ["".join(cell("td", value, isinstance(value, int)) for value in row.values()) for row in rows]
    table = "".join(f"<tr>{line}</tr>\n" for line in lines)
    more = len(items) - len(rows)
    note = f"<p>{more:,} more are in {link('status.tsv', results.STATUS)}.</p>\n" if more else ""
    return f"<h2>{title}</h2>\n<table>\n{table}</table>\n{note}"


def genome_row(genome: Finished) -> dict[str, str | int]:
    member, receipt = genome
    files = (link(name, member.folder / name) for name in (results.HITS, results.LOG))
    return {"genome": member.name, "hits": receipt["hits"], "files": Markup(", ".join(files))}


def peaks_row(peaks: Finished) -> dict[str, str | int]:
    member, receipt = peaks
    return {
        "report": link(member.name, member.folder / "report.html"),
        "sequences": receipt["sequences"],
        "significant motifs": receipt["significant"],
        "best motif": receipt["consensus"],
        "closest known": receipt["known"],
    }


def render(genomes: list[Finished], peaks: list[Finished], failures: dict[str, str], motifs: int) -> str:
    done = len(genomes) + len(peaks)
    verdict = (
        f'<p class="verdict{" failed" if failures else ""}">'
        f"<b>Samples done: {done:,} of {done + len(failures):,}.</b> "
        f"{link('counts.tsv', results.COUNTS)} has the hits by genome ({len(genomes):,}) "
        f"and motif ({motifs:,}), and {link('status.tsv', results.STATUS)} the state of each sample.</p>\n"
    )
    sections = [
        section("Failed", list(failures.items()), lambda item: {"sample": item[0], "reason": item[1]}),
        section("Peak sets", peaks, peaks_row),
        section("Genomes", genomes, genome_row),
    ]
    return HEAD + verdict + "".join(sections) + "</body>\n</html>\n"
