"""Past a limit comes a quick error, and below it the job is done. All runs have little memory and time."""

import gzip
import subprocess

import pytest
from caps import cap
from sequence_files import as_twobit

from helpers import PROGRAM, WORD, output, refusal, rows, write

NAME = "n" * 65536


def endless(start, byte):
    """Four gigabytes of one byte, after a start."""
    return write("endless", gzip.compress(start) + gzip.compress(byte * (1 << 22)) * 1024)


@pytest.fixture
def scan():
    return "scan", write("m", WORD), "--p-value", 0.004, "-t", 1, "--device", "cpu"


@pytest.mark.parametrize(
    ("flag", "start", "byte", "message"),
    [
        (None, b">", b"n", "endless:1: the name is longer than the limit of 64 KB"),
        (None, b"@", b" ", "endless:1: the name is longer than the limit of 64 KB"),
        (None, b"", b"A", "endless:1: text before the first header"),
        (None, b"", b"\0", "endless:1: text before the first header"),
        (None, b"\xff\xfe>\0", b"n", "endless:1: the name is longer than the limit of 64 KB"),
        ("--regions", b"a 0 4\n", b"a", "endless:2: the line is longer than the limit of 1 MB"),
        ("--regions", b"", b"\0", "endless:1: binary data"),
        ("--background", b"A 0.", b"1", "endless:1: the line is longer than the limit of 1 MB"),
    ],
)
def test_an_endless_line_is_refused_at_once(scan, flag, start, byte, message):
    others = [write("a.fa", ">a\nAACG\n"), flag] if flag else []
    assert message in refusal(1, *scan, *others, endless(start, byte), **cap(seconds=1))


def test_a_name_may_have_64_kb_and_no_more(scan):
    line = *scan, write("a.fa", f">{NAME} more\nAACG\n"), "--regions"
    assert [row[0] for row in rows(*line, write("a.bed", f"{NAME} 0 4 {NAME}\n"), **cap())] == [NAME]
    for regions in (f"{NAME}n 0 4", f"{NAME} 0 4 {NAME}n"):
        assert "a.bed:1: the name is longer than the limit of 64 KB" in refusal(
            1, *line, write("a.bed", regions), **cap()
        )
    assert "limit of 64 KB" in refusal(1, *scan, write("a.fa", f">{NAME}n\nAACG\n"), **cap())


def test_a_line_may_have_1_mb_and_no_more(scan):
    line = *scan, write("a.fa", ">a\nAACG\n"), "--regions"
    assert len(rows(*line, write("a.bed", "a 0 4 b".ljust(1 << 20) + "\r\n"), **cap())) == 1
    assert "limit of 1 MB" in refusal(1, *line, write("a.bed", "a 0 4 b".ljust((1 << 20) + 1)), **cap())


def test_numbers_past_their_limits_are_refused(scan):
    line = *scan, write("a.fa", ">a\nAACG\n")
    assert "limit of order 5" in refusal(1, *line, "--background", write("b", "AAAAAAA 1\n"), **cap())
    assert "1024" in refusal(2, *line, "-t", 1025, **cap())
    assert "limit of 2^60" in refusal(1, *line, "--regions", write("a.bed", f"a 0 {2**60 + 1}"), **cap())


def test_a_2bit_file_that_claims_billions_of_records_is_refused_at_once(scan):
    content = as_twobit({"a": "AACG"})
    claim = write("a.2bit", content[:8] + b"\xff" * 4 + content[12:])
    assert "truncated or corrupt" in refusal(1, *scan, claim, **cap(seconds=1))


@pytest.mark.parametrize("form", ["sequence", "description", "qualities"])
def test_a_line_may_be_longer_than_the_memory(scan, form):
    many = gzip.compress(b"N" * (1 << 22)) * 32
    parts = {
        "sequence": [b">a\n", many, b"AACG"],
        "description": [b">a ", many, b"\nAACG"],
        "qualities": [b"@a\n", many, b"AACG\n+\nIIII", many],
    }[form]
    content = b"".join(part if part is many else gzip.compress(part) for part in parts)
    start = 0 if form == "description" else 1 << 27
    assert [row[1] for row in rows(*scan, write("a.gz", content), **cap(seconds=10))] == [str(start)]


def test_ten_million_hits_fit_in_little_memory():
    line = (
        "scan",
        "AAAA",
        write("a.fa", ">a\n" + "A" * 10**7),
        "--min-score",
        "0",
        "--format",
        "bed",
        "-t",
        "1",
    )
    with subprocess.Popen(
        [PROGRAM, *line, "--device", "cpu"], stdout=subprocess.PIPE, **cap(200, 10)
    ) as process:
        count = sum(block.count(b"\n") for block in iter(lambda: process.stdout.read(1 << 20), b""))
    assert (process.returncode, count) == (0, 9_999_997)


@pytest.mark.parametrize("form", ["fasta", "2bit"])
def test_many_records_and_regions_cost_no_more_than_their_number(scan, form):
    """Work for each pair of them would pass the cap."""
    count = 30_000
    records = {f"r{i}": "GAACGn" for i in range(count)}
    content = as_twobit(records) if form == "2bit" else "".join(f">{name}\nGAACGn\n" for name in records)
    regions = write("a.bed", "".join(f"{name} 1 6\n{name} 0 5\n" for name in reversed(records)))
    found = output(*scan, write("a", content), "--regions", regions, "--format", "bed", **cap(seconds=5))
    assert found.decode() == "".join(f"{name}\t1\t5\tM\t24\t+\n" for name in records)
