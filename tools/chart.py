#!/usr/bin/env python3
"""Draws the README's chart from the table "Against other scanners" in docs/benchmarks.md.

tools/chart.py > docs/images/speed.svg
"""

import re
import sys
from html import escape
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent.parent / "docs/benchmarks.md"
HEADING = "Against other scanners"
WIDTH, MARGIN, BARS_LEFT, LONGEST_BAR, LINE = 720, 16, 150, 420, 21

# The chart brings its own background, so it stays legible where the page and the system differ in theme.
STYLE = """
svg { font: 13px sans-serif; fill: #1f2328 }
.page { fill: #ffffff } .ours { fill: #0072b2 } .theirs { fill: #afb8c1 } .job { font-weight: bold }
@media (prefers-color-scheme: dark) {
  svg { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #56b4e9 } .theirs { fill: #57606a }
}
"""


def read_table(markdown: str) -> list[list[str]]:
    """The heading row and the body of the first table under HEADING."""
    found = re.search(rf"^#+ {HEADING}\n(?:(?![#|]).*\n)*((?:\|.*\n)+)", markdown, re.MULTILINE)
    if not found:
        sys.exit(f"{BENCHMARKS}: no table under a heading '{HEADING}'")
    heading, _rule, *body = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in found[1].splitlines()
    )
    return [heading, *body]


def read_cell(cell: str) -> tuple[float, str]:
    """The seconds and the label of a cell such as `158 (50)`."""
    found = re.fullmatch(r"([\d.,]+)(?: \(([\d.,]+)\))?", cell)
    if not found:
        sys.exit(f"{BENCHMARKS}: '{cell}' under '{HEADING}' is not 'SECONDS' or 'SECONDS (MULTIPLE)'")
    seconds, multiple = found.groups()
    return float(seconds.replace(",", "")), f"{seconds} s" + (f" ({multiple}&#215;)" if multiple else "")


def draw_job(top: int, job: str, tools: list[str], cells: list[str]) -> list[str]:
    """A title, and a bar for each tool on the job's own linear scale."""
    times = [read_cell(cell) for cell in cells]
    slowest = max(seconds for seconds, _ in times)
    shapes = [f'<text class="job" x="{MARGIN}" y="{top}">{escape(job)}</text>']
    for row, (tool, (seconds, label)) in enumerate(zip(tools, times, strict=True), 1):
        y, length = top + row * LINE, LONGEST_BAR * seconds / slowest
        kind = "ours" if tool == "motifscan" else "theirs"
        shapes += [
            f'<text x="{BARS_LEFT - 8}" y="{y}" text-anchor="end">{escape(tool)}</text>',
            f'<rect class="{kind}" x="{BARS_LEFT}" y="{y - 12}" width="{length:.1f}" height="15"/>',
            f'<text x="{BARS_LEFT + length + 6:.1f}" y="{y}">{label}</text>',
        ]
    return shapes


def draw(table: list[list[str]]) -> str:
    (_, *tools), *jobs = table
    title = "Seconds on one core; shorter is better. Each job has its own scale."
    top = MARGIN + 12
    shapes = [f'<text x="{MARGIN}" y="{top}">{title}</text>']
    for job, *cells in jobs:
        top += LINE + 10
        shapes += draw_job(top, job, tools, cells)
        top += len(tools) * LINE
    height = top + MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
            f' viewBox="0 0 {WIDTH} {height}">',
            f"<style>{STYLE}</style>",
            f'<rect class="page" width="{WIDTH}" height="{height}" rx="6"/>',
            *shapes,
            "</svg>",
        ]
    )


if __name__ == "__main__":
    print(draw(read_table(BENCHMARKS.read_text(encoding="utf-8"))))
