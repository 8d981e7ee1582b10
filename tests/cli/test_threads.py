"""Every use of threads gives one thread's result. tools/test-threads runs this under the thread sanitizer."""

import gzip
import random
from pathlib import Path

import pytest

from helpers import PEAKS, bgzf_blocks, fasta, output, random_records, refusal, some_motifs, write


@pytest.mark.parametrize(
    "line",
    [
        "scan --p-value 0.01 --q-values",
        "scan --p-value 0.01 --regions a.bed --format gff3",
        "score --motif MA0002.3 --background input --order 2",
        "score --format npy",
        "score --reduce best",
        "score --reduce occupancy --format matrix",
        "score --reduce count --format npy",
    ],
)
def test_the_pipeline(line):
    inputs = some_motifs(200), fasta(random_records([9000, 0, 5, *[300] * 20]))
    write("a.bed", "s0 100 8000\ns9 0 300\n")
    for threads in (1, 5):
        output(*line.split(), *inputs, "--chunk-size", 400, "-t", threads, "-o", f"{threads}.gz")
    assert gzip.decompress(Path("5.gz").read_bytes()) == gzip.decompress(Path("1.gz").read_bytes())
    assert Path("1.gz").stat().st_size > 200


def test_reading_ahead_and_inflating():
    bases = random.Random(1).randbytes(2_200_000).translate(b"ACGT" * 64)
    text = b">a\n" + bases + b"\n>b\n" + bases[:900_000] + b"\n"
    line = "scan", "GATTACA", "--chunk-size", 100_000
    expected = output(*line, write("a.fa", text), "-t", 1)
    assert expected.count(b"\n") > 200
    assert output(*line, "a.fa", "-t", 12) == expected
    qualities = b"\n+\n" + b"A" * len(bases)
    assert (
        output(*line, write("a.fq", b"@a\n" + bases + qualities + b"\n>b\n" + bases[:900_000]), "-t", 12)
        == expected
    )
    assert output(*line, write("a.gz", b"".join(bgzf_blocks(text[:400_000]))), "-t", 3) in expected
    assert "a.fa:5: digit" in refusal(1, *line, write("a.fa", text + b"7\n" + bases), "-t", 12)


def test_the_pool():
    peaks = write("a.fa", ">" + ">".join(PEAKS.read_text().split(">")[1:80]))
    flags = "--motifs=1", "--generations=2", "--width=8", "--fitness=discriminative", "--known=none"
    for threads in (1, 4):
        output("discover", peaks, *flags, "-t", threads, "-o", threads)
    assert Path("4/motifs.meme").read_text() == Path("1/motifs.meme").read_text()
    line = "enrich", some_motifs(100), peaks, "-t"
    assert output(*line, 4) == output(*line, 1)
