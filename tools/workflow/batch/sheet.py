"""Reads and checks the sample sheet."""

import codecs
import csv
import difflib
import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import InputError

REQUIRED = ("sample", "kind", "fasta")
FILES = ("fasta", "regions", "control")
COLUMNS = (*REQUIRED, "regions", "control")
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}")
MOST_PROBLEMS = 20

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sample:
    name: str
    kind: str
    # By column: the absolute path, and what tells one version of the file from another.
    files: dict[str, str]
    versions: dict[str, tuple[str, int, int]]


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name the sample sheet under 'samples'") from None
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
        if "\0" not in text:
            return text
    except UnicodeDecodeError:
        pass
    raise InputError(f"{path}: this is not UTF-8 text; save the sheet as 'CSV UTF-8'")


def split_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty, with their line numbers."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}; is a quotation mark left open, or misplaced?") from None


def find_heading(rows: Iterator[Row]) -> Row | None:
    """Only titles and comments may precede it. The wrong separator can make quoting look broken."""
    with suppress(InputError):
        for line, cells in rows:
            heading = [cell.lstrip("# ").lower() for cell in cells]
            if set(REQUIRED) <= set(heading):
                return line, heading
            if sum(map(bool, cells)) >= len(REQUIRED) and not cells[0].startswith("#"):
                break
    return None


def is_comment(cells: list[str], heading: list[str]) -> bool:
    """In a column of the user's own, "#1" is a value."""
    return cells[0].startswith("#") and (heading[0] in COLUMNS or not any(cells[1:]))


def find_table(path: Path) -> tuple[Row, list[Row]]:
    text = read_text(path)
    for delimiter in "\t,;":
        rows = split_rows(path, text, delimiter)
        if heading := find_heading(rows):
            return heading, [row for row in rows if not is_comment(row[1], heading[1])]
    raise InputError(
        f"{path}: the first row must name the columns {', '.join(REQUIRED)}, "
        "separated by tabs, commas or semicolons"
    )


def check_heading(heading: list[str]) -> None:
    """Other columns are the user's own, unless they look like a slip that would change the results."""
    for column in heading:
        if column in COLUMNS and heading.count(column) > 1:
            raise InputError(f"there are two columns '{column}'; remove one")
        for meant in difflib.get_close_matches(column, set(COLUMNS) - set(heading), 1, cutoff=0.8):
            raise InputError(f"unknown column {column!r}; call it '{meant}', or something unlike that")


def make_sample(row: dict[str, str], folder: str) -> Sample:
    for column in REQUIRED:
        if not row.get(column):
            raise InputError(f"'{column}' is empty")
    name, kind = row["sample"], row["kind"].lower()
    if not NAME.fullmatch(name):
        raise InputError(
            f"the name {name!r} cannot be a folder's; use up to 100 ASCII letters, digits and . _ + -, "
            "and begin with a letter or a digit"
        )
    if kind not in ("genome", "peaks"):
        raise InputError(f"the kind is {row['kind']!r}; use 'genome' or 'peaks'")
    files, versions = {}, {}
    for column in filter(row.get, FILES):
        if kind == "genome" and column != "fasta":
            raise InputError(f"a genome is scanned whole; leave '{column}' empty, or use the kind 'peaks'")
        path = files[column] = os.path.join(folder, row[column])
        if not os.path.isfile(path):
            raise InputError(f"there is no file {path!r}; paths start from the sheet's folder")
        facts = os.stat(path)
        versions[column] = (row[column], facts.st_size, facts.st_mtime_ns)
    return Sample(name, kind, files, versions)


def read_sheet(path: Path) -> list[Sample]:
    (line, heading), rows = find_table(path)
    try:
        check_heading(heading)
    except InputError as error:
        raise InputError(f"{path}:{line}: {error}") from None
    folder = str(path.absolute().parent)
    samples, problems = [], []
    first_lines: dict[str, int] = {}
    for line, cells in rows:
        try:
            if any(cells[len(heading) :]):
                raise InputError("more cells than columns; put quotation marks round a cell with a separator")
            sample = make_sample(dict(zip(heading, cells, strict=False)), folder)
            # Some file systems ignore case.
            if (first := first_lines.setdefault(sample.name.lower(), line)) != line:
                raise InputError(f"line {first} also has the name '{sample.name}'; rename one")
            samples.append(sample)
        except InputError as error:
            problems.append(f"{path}:{line}: {error}")
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [f"and {len(problems) - MOST_PROBLEMS} more"]
    if problems or not samples:
        raise InputError("\n".join(problems) or f"{path}: there are no samples under the heading")
    return samples
