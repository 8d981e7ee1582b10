import math
import os
import pty
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import model
from helpers import (
    JASPAR,
    PROGRAM,
    WORD,
    call,
    fasta,
    output,
    random_records,
    refusal,
    reverse_complement,
    rows,
    some_motifs,
    usable_paths,
    write,
)

RECORDS = random_records([900, 0, 5, 2500, 40])
SKEWED = {"A": 0.35, "C": 0.15, "G": 0.15, "T": 0.35}


@pytest.fixture
def inputs():
    return [some_motifs(150), fasta(RECORDS)]


def expected_hits(motif_path, passes, frequencies=model.UNIFORM):
    """Each hit's first six columns, its p-value and its site. `passes` sees a score and all p-values."""
    hits = []
    for place, (motif, counts) in enumerate(model.read_counts(motif_path).items()):
        p_values = model.p_values(counts, frequencies)
        chosen = {score for score in p_values if passes(score, p_values[score], p_values)}
        for name, bases in RECORDS.items():
            for start, strand, _, score in model.windows(counts, bases, frequencies):
                if score in chosen:
                    site = bases[start : start + len(counts)].upper()
                    columns = [
                        name,
                        str(start),
                        str(start + len(counts)),
                        motif,
                        f"{score / 256:.4f}",
                        strand,
                    ]
                    hits.append(
                        (
                            (name, start, place, strand),
                            columns,
                            p_values[score],
                            site if strand == "+" else reverse_complement(site),
                        )
                    )
    return [hit[1:] for hit in sorted(hits)]


def relative(score, p_values):
    best, worst = next(iter(p_values)), next(reversed(p_values))
    return (score - worst) / (best - worst)


@pytest.mark.parametrize(
    ("flags", "passes", "frequencies"),
    [
        (["--p-value", 0.002], lambda score, p, _: p <= 0.002, model.UNIFORM),
        (["--p-value", 0.01, "--background", ".4,.1,.2,.3"], lambda score, p, _: p <= 0.01, SKEWED),
        (["--min-score", -2.5], lambda score, p, _: score >= -640, model.UNIFORM),
        (["--relative-score", 0.8], lambda score, p, table: relative(score, table) >= 0.8, model.UNIFORM),
    ],
)
def test_hits_are_exactly_the_windows_that_pass(inputs, flags, passes, frequencies):
    found, expected = rows("scan", *inputs, *flags), expected_hits(inputs[0], passes, frequencies)
    assert len(found) > 30
    assert [row[:7] + row[8:] for row in found] == [
        [*columns, f"{p:.3g}", site] for columns, p, site in expected
    ]


def test_q_values_are_benjamini_hochbergs_for_each_motif(inputs):
    found = rows(
        "scan",
        inputs[0],
        "-",
        "--p-value",
        0.01,
        "--q-values",
        "--chunk-size",
        700,
        stdin=Path(inputs[1]).read_bytes(),
    )
    hits = expected_hits(inputs[0], lambda score, p, _: p <= 0.01)
    q_values = {}
    for motif, counts in model.read_counts(inputs[0]).items():
        tests = sum(len(list(model.windows(counts, bases))) for bases in RECORDS.values())
        least = 1
        for rank, p in reversed(
            list(enumerate(sorted(p for columns, p, _ in hits if columns[3] == motif), 1))
        ):
            least = q_values[motif, p] = min(least, p * tests / rank)
    assert len(set(q_values.values())) > 10
    assert [row[9] for row in found] == [f"{q_values[columns[3], p]:.3g}" for columns, p, _ in hits]


@pytest.mark.parametrize("limit", [1e-8, 1e-4, 0.02, 1])
def test_output_is_the_same_bytes_on_every_cpu_path_thread_count_and_chunk_size(limit):
    motifs = some_motifs(40 if limit == 1 else 4)
    sites = [
        "".join(max(column, key=column.get) for column in counts)
        for counts in model.read_counts(motifs).values()
    ]
    inputs = motifs, fasta(RECORDS | {"sites": "".join(sites)}), "--p-value", limit
    first = output("scan", *inputs, "-t", 1, "--device", "cpu")
    assert first.count(b"\n") > 5
    for _, flags, env in usable_paths():
        for threads, chunk in ((2, 7), (5, 1000)) if "cpu" in flags else ():
            assert output("scan", *inputs, *flags, "-t", threads, "--chunk-size", chunk, env=env) == first


def test_a_whole_library_on_a_long_record_matches_the_scalar_path():
    """This is large enough for the CPU to sort positions by word of its own accord."""
    inputs = JASPAR, fasta(random_records([60000, 30]))
    assert output("scan", *inputs, "-t", 1) == output(
        "scan", *inputs, "--device", "cpu", env={"MOTIFSCAN_SIMD": "scalar"}
    )


@pytest.mark.parametrize("shards", [2, 7, 40])
@pytest.mark.parametrize(
    "job",
    [
        ["scan", "--p-value", 0.01],
        ["score", "--background", "markov.bg"],
        ["score", "--reduce", "count", "--p-value", 0.01],
    ],
)
def test_shards_joined_are_the_whole(inputs, job, shards):
    output("background", inputs[1], "--order", 4, "-o", "markov.bg")
    whole = output(*job, *inputs, fasta(random_records([9], 2), "second.fa")).splitlines()
    parts = [
        output(*job, *inputs, "second.fa", "--shard", f"{i + 1}/{shards}", "--chunk-size", 300).splitlines()
        for i in range(shards)
    ]
    assert {part[0] for part in parts} == {whole[0]}
    assert [row for part in parts for row in part[1:]] == whole[1:]


def test_shards_of_one_record_are_even():
    inputs = write("m.jaspar", WORD), write("a.fa", ">a\n" + "AACG" * 1000), "--p-value", 0.004
    assert [len(rows("scan", *inputs, "--shard", f"{i}/4")) for i in (1, 2, 3, 4)] == [250] * 4


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["a.fa", "--q-values"], "--q-values"), (["-"], "pipe"), (["a.fa", "--background", "input"], "input")],
)
def test_a_shard_refuses_what_needs_the_whole_input(flags, cause):
    write("a.fa", ">a\nAACG\n")
    assert cause in refusal(2, "scan", write("m.jaspar", WORD), *flags, "--shard", "1/2")


def test_counts_are_the_numbers_of_hits(inputs):
    hits = Counter((row[0], row[3]) for row in rows("scan", *inputs, "--p-value", 0.01))
    counts = rows("score", *inputs, "--reduce", "count", "--p-value", 0.01, "--chunk-size", 500)
    assert len(counts) == 5 * 6
    assert +Counter({(row[0], row[3]): int(row[4]) for row in counts}) == hits


def test_bed_and_gff3_say_what_the_table_says():
    motif = write("m.jaspar", WORD.replace(">M", ">M;1 a=b, 100%"))
    inputs = motif, write("a.fa", ">c<1>\nGGAACGTT\n"), "--p-value", 0.004
    assert rows("scan", *inputs)[1] == [
        "c<1>",
        "4",
        "8",
        "M;1",
        "5.5156",
        "-",
        "0.00391",
        "a=b, 100%",
        "AACG",
    ]
    score = round(-10 * math.log10(1 / 256))
    assert (
        output("scan", *inputs, "--format", "bed").decode()
        == f"c<1>\t2\t6\tM;1\t{score}\t+\nc<1>\t4\t8\tM;1\t{score}\t-\n"
    )
    output("scan", *inputs, "-o", "a.gff")
    assert Path("a.gff").read_text().splitlines()[:2] == [
        "##gff-version 3",
        "c%3C1%3E\tmotifscan\tnucleotide_motif\t3\t6\t5.5156\t+\t.\t"
        "Name=a%3Db%2C 100%25;motif=M%3B1;p_value=0.00391;site=AACG",
    ]


def test_a_reverse_complement_has_mirrored_hits(inputs):
    flags = "--p-value", 0.01, "--background", ".4,.1,.2,.3"
    forward = rows("scan", inputs[0], fasta({"a": RECORDS["s3"]}), *flags)
    mirrored = rows("scan", inputs[0], fasta({"a": reverse_complement(RECORDS["s3"])}), *flags)
    assert sorted((int(r[1]), r[5] == "+", r[3], r[4], r[6], r[8]) for r in forward) == sorted(
        (2500 - int(r[2]), r[5] == "-", r[3], r[4], r[6], r[8]) for r in mirrored
    )


def test_millions_of_hits_in_a_row_are_all_there():
    motif = write("m.jaspar", ">A\nA 9 9 9 9\nC 0 0 0 0\nG 0 0 0 0\nT 0 0 0 0\n")
    text = output(
        "scan", motif, write("a.fa", ">a\n" + "A" * 2_500_000), "--min-score", 0, "--format", "bed", "-t", 2
    )
    assert text.count(b"\n") == 2_499_997
    assert text.endswith(b"a\t2499996\t2500000\tA\t24\t+\n")


def test_one_warning_names_a_limit_that_works():
    inputs = write("m.jaspar", WORD + WORD.replace(">M", ">N")), write("a.fa", ">a\nGGAACG\n")
    result = call("scan", *inputs, "-q")
    assert (result.returncode, result.stdout.count(b"\n"), result.stderr.count(b"\n")) == (0, 1, 1)
    limit = re.search(rb"2 of 2 motifs.*--p-value ([\d.]+),", result.stderr)[1].decode()
    assert limit == "0.004"
    assert len(rows("scan", *inputs, "--p-value", limit)) == 2


def test_a_markov_background_is_cut_to_order_0_with_a_warning(inputs):
    result = call("scan", *inputs, "--p-value", 0.01, "--background", "input", "--order", 2)
    assert b"order-0" in result.stderr
    assert result.stdout == output("scan", *inputs, "--p-value", 0.01, "--background", "input")


def test_a_terminal_gets_a_bar_with_a_rate_and_then_one_line():
    master, slave = pty.openpty()
    command = [
        PROGRAM,
        "scan",
        JASPAR,
        fasta(random_records([150000])),
        "--p-value",
        "0.001",
        "--chunk-size",
        "2000",
    ]
    env = os.environ | {"TERM": "xterm"}
    # Standard output is not read at first, so the run lasts long enough for the bar to show.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=slave, env=env) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        hits = process.stdout.read().count(b"\n") - 1
    screen = os.read(master, 1 << 16).decode()
    assert re.search(r"\r\[#* *\] +\d+% .*b/s", screen)
    assert re.search(
        rf"\r\x1b\[Kmotifscan: {hits} hits for 879 motifs in 1 sequence \(150 kb\), .*\r\n$", screen
    )
