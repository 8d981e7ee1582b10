import gzip
import io
import math
from pathlib import Path

import numpy as np
import pytest

import model
from helpers import WORD, fasta, output, random_records, refusal, rows, some_motifs, write

RECORDS = random_records([150, 0, 5, 700, 33])
BACKGROUNDS = {
    "uniform": ([], model.UNIFORM),
    "skewed": (["--background", "4,1,2,3"], {"A": 0.35, "C": 0.15, "G": 0.15, "T": 0.35}),
    "markov": (["--background", "input", "--order", "3"], model.estimate(RECORDS.values(), 3)),
}


def close(text, exact):
    return abs(float(text) - exact) <= 1.5e-4 + 1e-5 * abs(exact)


@pytest.fixture
def inputs():
    return [some_motifs(200), fasta(RECORDS)]


@pytest.mark.parametrize("chunk", [1, 37, 100000])
@pytest.mark.parametrize("background", BACKGROUNDS)
def test_every_window_has_the_formulas_score_across_chunk_seams(inputs, background, chunk):
    flags, frequencies = BACKGROUNDS[background]
    motifs = model.read_counts(inputs[0])
    expected = [
        ([name, str(start), str(start + len(counts)), motif, strand], score)
        for name, bases in RECORDS.items()
        for start, _, strand, score, motif, counts in sorted(
            (start, place, strand, score, motif, counts)
            for place, (motif, counts) in enumerate(motifs.items())
            for start, strand, score, _ in model.windows(counts, bases, frequencies)
        )
    ]
    found = rows("score", *inputs, *flags, "--chunk-size", chunk, "-t", 3)
    assert [row[:4] + row[5:] for row in found] == [row for row, _ in expected]
    assert all(close(row[4], score) for row, (_, score) in zip(found, expected, strict=True))


@pytest.mark.parametrize("chunk", [3, 160, 100000])
@pytest.mark.parametrize("background", BACKGROUNDS)
def test_reductions_cover_whole_sequences_across_chunk_seams(inputs, background, chunk):
    flags, frequencies = BACKGROUNDS[background]
    call = ["score", *inputs, *flags, "--chunk-size", chunk, "-t", 3, "--reduce"]
    pairs = [
        (n, bases, m, counts)
        for n, bases in RECORDS.items()
        for m, counts in model.read_counts(inputs[0]).items()
    ]
    for (name, bases, motif, counts), best, occupancy in zip(
        pairs, rows(*call, "best"), rows(*call, "occupancy"), strict=True
    ):
        windows = list(model.windows(counts, bases, frequencies))
        if not windows:
            assert best == occupancy == [name, "0", "0", motif, ".", "."]
            continue
        start, strand, _, fixed = max(windows, key=lambda window: window[3])
        assert best == [name, str(start), str(start + len(counts)), motif, f"{fixed / 256:.4f}", strand]
        assert occupancy[:4] + occupancy[5:] == [name, "0", str(len(bases)), motif, "."]
        assert close(occupancy[4], math.log(sum(math.exp(window[2]) for window in windows)))


def test_an_array_holds_the_tables_scores_and_nan_elsewhere(inputs):
    output("score", *inputs, "-o", "all.npy", "--chunk-size", 100)
    array = np.load("all.npy")
    labels = [line.split("\t") for line in Path("all.npy.tsv").read_text().splitlines()]
    index = {(row[0], row[3]): int(row[1]) for row in labels[1:]}
    table = rows("score", *inputs)
    assert array.shape == (888, 5, 2) and array.dtype == np.float32
    assert ["position", "155", "700", "s3", "0", "700", "."] in labels
    assert np.count_nonzero(~np.isnan(array)) == len(table)
    for name, start, _, motif, score, strand in table:
        place = index["position", name] + int(start), index["motif", motif], index["strand", strand]
        assert abs(array[place] - float(score)) < 6e-5


@pytest.mark.parametrize("reduction", [[], ["--reduce", "best"]])
def test_an_array_is_the_same_through_pipes_and_compressed(inputs, reduction):
    output("score", *inputs, *reduction, "-o", "a.npy")
    output("score", *inputs, *reduction, "-o", "a.npy.gz")
    piped = output("score", inputs[0], "-", *reduction, "--format", "npy", stdin=Path(inputs[1]).read_bytes())
    assert Path("a.npy").read_bytes() == piped == gzip.decompress(Path("a.npy.gz").read_bytes())


@pytest.mark.parametrize("reduction", [["best"], ["occupancy"], ["count", "--p-value", "0.01"]])
def test_a_matrix_and_an_array_hold_the_rows_scores(inputs, reduction):
    call = ["score", *inputs, "--chunk-size", 200, "--reduce", *reduction]
    scores = np.array([float(row[4].replace(".", "nan") if row[4] == "." else row[4]) for row in rows(*call)])
    header, *lines = output(*call, "--format", "matrix").decode().splitlines()
    assert header.split("\t") == ["#sequence", *model.read_counts(inputs[0])]
    assert [line.split("\t")[0] for line in lines] == list(RECORDS)
    np.testing.assert_array_equal([float(x) for line in lines for x in line.split("\t")[1:]], scores)
    np.testing.assert_allclose(
        np.load(io.BytesIO(output(*call, "--format", "npy"))), scores.reshape(5, 5), atol=6e-5
    )


def test_a_bedgraph_gives_each_start_its_better_strand():
    inputs = write("m.jaspar", WORD), write("a.fa", ">a\nCGTTNAACG\n")
    output("score", *inputs, "--pseudocount", 0, "-o", "a.bedgraph")
    assert Path("a.bedgraph").read_text() == "a\t0\t1\t5.5452\na\t5\t6\t5.5452\n"
    assert (
        rows("score", *inputs, "--pseudocount", 0, "--strand", "forward", "--format", "bedgraph")[0][3]
        == "-64.4724"
    )
    assert "--motif" in refusal(2, "score", some_motifs(200), inputs[1], "--format", "bedgraph")


def test_lower_case_is_unknown_only_when_masked():
    inputs = write("m.jaspar", WORD), write("a.fa", ">a\naACGT\n")
    assert [row[1] for row in rows("score", *inputs)] == ["0", "0", "1", "1"]
    assert [row[1] for row in rows("score", *inputs, "--skip-masked")] == ["1", "1"]


def test_another_sequence_changes_no_row(inputs):
    alone = rows("score", inputs[0], fasta({"s3": RECORDS["s3"]}, "one.fa"))
    assert [row for row in rows("score", *inputs) if row[0] == "s3"] == alone


@pytest.mark.parametrize("strand", ["both", "forward"])
def test_an_estimated_background_can_be_stored_and_used(inputs, strand):
    output("background", inputs[1], "--order", 2, "--strand", strand, "-o", "model.bg")
    stored = dict(line.split() for line in Path("model.bg").read_text().splitlines() if line[0] != "#")
    assert {word: float(p) for word, p in stored.items()} == pytest.approx(
        model.estimate(RECORDS.values(), 2, strand == "both")
    )
    flags = ["--strand", strand, "--reduce", "best", "--background"]
    piped = rows("score", inputs[0], "-", *flags, "input", "--order", 2, stdin=Path(inputs[1]).read_bytes())
    assert rows("score", *inputs, *flags, "model.bg") == piped
