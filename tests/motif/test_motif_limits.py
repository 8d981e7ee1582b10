"""What is past a limit is refused, and what is within one is done, under a cap on memory and time."""

import gzip
import math
import os
import resource

import pytest
from caps import cap
from motif_files import COUNTS, RECORDS, by_base, by_position, load

from helpers import WORD, call, refusal, rows, write


def refuse(content, megabytes=100, seconds=2):
    return refusal(1, "convert", write("m", content), "--to", "meme", **cap(megabytes, seconds))


def endless(start, piece):
    """A small gzip file that holds a gigabyte."""
    return gzip.compress(start.encode()) + gzip.compress(piece.encode() * (2**20 // len(piece))) * 1024


@pytest.mark.parametrize(
    "lay",
    [
        lambda matrix: by_base(matrix),
        lambda matrix: by_base(matrix, ",", "{},"),
        lambda matrix: by_position(matrix),
        lambda matrix: by_position(matrix, start="{}\t"),
        lambda matrix: "P0 A C G T\n" + by_position(matrix, " ", "{} "),
        lambda matrix: (
            "MOTIF X\nletter-probability matrix:\n"
            + by_position([[count / 20 for count in row] for row in matrix])
        ),
    ],
)
def test_a_motif_may_have_256_columns_and_no_more(lay):
    matrix = COUNTS * 200
    assert load(write("m", lay(matrix[:256])))[0][2] == matrix[:256]
    for width in (257, 258, 1200):
        assert "wider than the limit of 256 columns" in refuse(lay(matrix[:width]))


def test_a_word_and_a_stated_width_have_the_same_limit():
    assert len(load("N" * 256)[0][2]) == 256
    assert "limit of 256 columns" in refusal(1, "convert", "N" * 257, "--to", "meme")
    assert "limit of 256 columns" in refuse("MOTIF X\nletter-probability matrix: w= 2000000000\n")


@pytest.mark.parametrize("form", RECORDS)
def test_a_name_may_have_64_kb_and_no_more(form):
    record = RECORDS[form][0]
    assert len(load(write("m", record.replace("X1.1", "x" * 65536)))[0][0]) == 65536
    assert "limit of 64 KB" in refuse(record.replace("X1.1", "x" * 65537))
    if "my factor" in record:
        assert "limit of 64 KB" in refuse(record.replace("my factor", "x" * 65537))


@pytest.mark.parametrize(
    ("start", "piece", "message"),
    [
        (">X\n", "1 2 3 4\n", "limit of 256 columns"),
        (">X\n", "1 ", "limit of 1 MB"),
        ("", "some words\n", "its first 1 MB has no matrix"),
        ("", ">X\n1 2 3 4\n", "m:2000001: more motifs than the limit of 1000000"),
    ],
)
def test_an_endless_file_is_refused_early(start, piece, message):
    assert message in refuse(endless(start, piece), megabytes=400, seconds=10)


@pytest.mark.parametrize("piece", [",", " ", '"', "[", "w ", "A ", "1,", "\xa0", "width = "])
def test_a_long_line_takes_no_more_than_its_length(piece):
    line = "x" + piece * (900_000 // len(piece.encode())) + "x\n"
    for start in (">X\n", "ID X\n", "MOTIF X\nletter-probability matrix: ", "MOTIF X "):
        assert refuse(start + line).startswith("motifscan: m:")


def test_ten_thousand_motifs_are_read_chosen_converted_and_scanned():
    names = [f"M{i:05}" for i in range(10_000)]
    path = write("m", "".join(WORD.replace(">M", f">{name}") for name in names))
    chosen = [word for name in reversed(names) for word in ("--motif", name)]
    assert [motif[0] for motif in load(path, *chosen, **cap(100, 2))] == names
    hits = rows(
        "scan",
        path,
        write("a.fa", ">a\nGGAACG\n"),
        "--p-value",
        0.004,
        "-t",
        1,
        "--device",
        "cpu",
        **cap(400, 5),
    )
    assert [hit[1:4] for hit in hits] == [["2", "6", name] for name in names]


def test_a_folder_of_many_files_needs_few_descriptors():
    os.mkdir("lib")
    names = [f"{i:03}" for i in range(200)]
    for name in names:
        write(f"lib/{name}.pfm", by_base(COUNTS))
    motifs = load("lib", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20)))
    assert [motif[0] for motif in motifs] == names


def test_the_widest_and_sharpest_motif_gets_homers_threshold():
    result = call("convert", "ACGT" * 64, "--to", "homer", **cap(100, 2))
    threshold = float(result.stdout.split()[2])
    # A match scores ln 4 and a mismatch ln 0.004, and of 256 random bases 92 or more match with p = 6e-5.
    assert threshold == pytest.approx(92 * math.log(4) + 164 * math.log(0.004), abs=1)


def test_a_nearly_flat_motif_of_40_columns_has_its_p_values():
    path = write("m", by_position([[26, 25, 25, 24]] * 40))
    sequences = write("a.fa", ">best\n" + "A" * 40 + "\n>middling\n" + "ACGT" * 10 + "\n")
    (hit,) = rows("scan", path, sequences, "--strand", "forward", "-t", 1, "--device", "cpu", **cap(400, 2))
    assert (hit[0], float(hit[6])) == ("best", pytest.approx(0.25**40, rel=0.01, abs=0))
