"""motifscan enrich, against a plain model of its statistics and on real and shuffled peaks."""

import csv
import math
import random
import re
import sys
from fractions import Fraction
from html import unescape
from pathlib import Path

import numpy as np
import pytest

import model
from helpers import (
    JASPAR,
    PEAKS,
    SHARED,
    WORD,
    call,
    fasta,
    output,
    random_records,
    refusal,
    rows,
    some_motifs,
    write,
)

COLUMNS = [
    "motif",
    "name",
    "auroc",
    "fold_enrichment",
    "p_value",
    "q_value",
    "min_score",
    "sequences_with_site",
    "sequences",
    "controls_with_site",
    "controls",
    "consensus",
]


def table(*arguments, **options):
    header, *lines = output("enrich", *arguments, **options).decode().splitlines()
    assert header == "#" + "\t".join(COLUMNS)
    return [dict(zip(COLUMNS, line.split("\t"), strict=True)) for line in lines]


def peaks():
    lines = PEAKS.read_text().split()
    return dict(zip((name[1:] for name in lines[::2]), lines[1::2], strict=True))


def fisher(hit, total, control_hit, controls):
    hits = hit + control_hit
    ways = sum(math.comb(total, k) * math.comb(controls, hits - k) for k in range(hit, hits + 1))
    return Fraction(ways, math.comb(total + controls, hits))


def thresholds_tried(scores):
    tried, wanted = [], 3
    for score in sorted(set(scores), reverse=True)[:-1]:
        admitted = sum(s >= score for s in scores)
        if admitted >= wanted:
            tried.append(score)
            wanted = admitted + math.ceil(admitted / 7)
    return tried


def best_scores(counts, records, *options):
    return [max((w[3] for w in model.windows(counts, b, *options)), default=-math.inf) for b in records]


def two_sets():
    lengths = [30, 40, 50, 3] * 8
    positives, controls = random_records(lengths, seed=3), random_records(lengths + lengths[:8], seed=4)
    for name in list(positives)[::2]:
        positives[name] = positives[name][:9] + "CACGTG" + positives[name][15:]
    return positives, controls


@pytest.mark.parametrize("flags", ["", "--strand forward", "--background input --order 1", "--min-score 1"])
def test_every_column_follows_from_the_best_windows(flags):
    positives, controls = two_sets()
    motifs = some_motifs(110)
    found = table(motifs, fasta(positives), "--control", fasta(controls, "control.fa"), *flags.split())
    background = model.estimate(positives.values(), 1) if "input" in flags else model.UNIFORM
    counts, exact = model.read_counts(motifs), []
    assert sorted(row["motif"] for row in found) == sorted(counts)
    for row in found:
        own, other = (
            best_scores(counts[row["motif"]], s.values(), background, "+" if "forward" in flags else "+-")
            for s in (positives, controls)
        )
        wins = sum((a > b) + (a >= b) for a in own for b in other)
        assert float(row["auroc"]) == pytest.approx(wins / (2 * 32 * 40), abs=5.1e-5)
        tried = [256] if "min-score" in flags else thresholds_tried(own + other)
        tables = {t: (sum(s >= t for s in own), 32, sum(s >= t for s in other), 40) for t in tried}
        chosen = tables[math.ceil(float(row["min_score"]) * 256)]
        assert tuple(int(row[column]) for column in COLUMNS[7:11]) == chosen
        fold = (chosen[0] + 1) / 33 / ((chosen[2] + 1) / 41)
        assert float(row["fold_enrichment"]) == pytest.approx(fold, abs=5.1e-5)
        exact.append(min(1, float(len(tried) * fisher(*chosen))))
        assert float(row["p_value"]) == pytest.approx(exact[-1], rel=5.1e-3)
        assert exact[-1] <= 3 * len(tried) * min(fisher(*t) for t in tables.values())
    assert "CACGTG" in found[0]["consensus"] and exact == sorted(exact) and exact[0] < 0.05
    for rank, row in enumerate(found):
        q_value = min(p * len(exact) / (i + 1) for i, p in enumerate(exact) if i >= rank)
        assert float(row["q_value"]) == pytest.approx(q_value, rel=5.1e-3)


def test_a_p_value_below_the_range_of_a_double_keeps_its_digits():
    with_site, without = (fasta({f"s{i}": b for i in range(1500)}, b) for b in ("AACG", "GGGG"))
    (row,) = table(write("m", WORD), with_site, "--control", without)
    digits, power = row["p_value"].split("e")
    assert math.log10(float(digits)) + int(power) == pytest.approx(
        -math.log10(math.comb(3000, 1500)), abs=3e-3
    )
    assert (row["auroc"], row["fold_enrichment"], row["consensus"]) == ("1.0000", "1501.0000", "AACG")


def test_sets_that_no_threshold_can_split_are_not_enriched():
    (row,) = table(write("m", WORD), fasta({"a": "NNNNN", "b": "AC"}))
    assert [row[column] for column in COLUMNS[2:8]] == ["0.5000", "1.0000", "1", "1", ".", "0"]


def test_ctcf_leads_in_its_peaks_whatever_the_threads_and_the_seed():
    found = table(JASPAR, PEAKS, "-t", 1)
    assert found[0]["name"] == "CTCF" and float(found[0]["q_value"]) < 1e-100
    assert table(JASPAR, PEAKS, "-t", 3) == found
    other = table(JASPAR, PEAKS, "--seed", 2)
    assert other != found and other[0]["name"] == "CTCF"


def shuffled(records, seed):
    generator = random.Random(seed)
    return {name: "".join(generator.sample(bases, len(bases))) for name, bases in records.items()}


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_significant_between_two_shuffles(seed):
    one, other = fasta(shuffled(peaks(), 2 * seed), "a.fa"), fasta(shuffled(peaks(), 2 * seed + 1), "b.fa")
    for control in (["--control", other], ["--seed", seed]):
        assert min(float(row["q_value"]) for row in table(JASPAR, one, *control)) > 0.05


def test_p_values_are_valid_between_random_halves_of_real_peaks():
    p_values, records = [], list(peaks().items())
    for seed in range(5):
        random.Random(seed).shuffle(records)
        halves = fasta(dict(records[:200]), "a.fa"), "--control", fasta(dict(records[200:]), "b.fa")
        p_values += [float(row["p_value"]) for row in table(JASPAR, *halves)]
    for level in (0.002, 0.01, 0.05, 0.5):
        assert sum(p <= level for p in p_values) <= level * len(p_values)
    assert sum(p <= 0.5 for p in p_values) > 0.03 * len(p_values)


@pytest.mark.parametrize(("own", "other", "shares"), [(200, 50, (25, 100)), (50, 200, (100, 25))])
def test_length_does_not_pass_for_enrichment(own, other, shares):
    sets = fasta(random_records([own] * 300)), "--control", fasta(random_records([other] * 200, 2), "c.fa")
    result = call("enrich", some_motifs(20), *sets)
    assert "the middle {}% of the sequences and {}% of the controls".format(*shares) in result.stderr.decode()
    found = [line.split("\t") for line in result.stdout.decode().splitlines()[1:]]
    assert len(found) == 44 and all(float(r[5]) > 0.05 and 0.4 < float(r[2]) < 0.6 for r in found)


def test_cutting_to_length_keeps_the_middle():
    long = fasta({f"s{i}": "GGGAACGGGG" if i < 7 else "AACGGGAACG" for i in range(20)})
    short = fasta({f"s{i}": "GGGG" for i in range(20)}, "c.fa")
    assert (
        table(write("m", WORD), long, "--control", short, "--min-score", 5)[0]["sequences_with_site"] == "7"
    )


def test_regions_are_as_their_sequences():
    bases = "".join(list(peaks().values())[:60])
    genome, motifs = fasta({"c": bases}, "genome.fa"), some_motifs(40)
    for name, starts in (("a", range(0, 3000, 100)), ("b", range(3000, 5900, 70))):
        write(f"{name}.bed", "".join(f"c\t{s}\t{s + 100}\n" for s in starts))
        fasta({f"s{s}": bases[s + 20 : s + 80] for s in starts}, f"{name}.fa")
    expected = table(motifs, "a.fa", "--control", "b.fa")
    regions = "--regions", "a.bed", "--control-regions", "b.bed", "--center", 60
    assert table(motifs, genome, *regions) == expected
    assert table(motifs, genome, *regions, "--control", genome) == expected
    assert table(motifs, "-", *regions, stdin=Path(genome).read_bytes()) == expected
    assert table(motifs, genome, *regions[:2], *regions[4:], "--control", "b.fa") == expected


def test_the_page_has_every_motif_logos_for_the_first_and_names_as_text():
    name = "<script>alert('%s')</script>&"
    motifs = write("m", Path(some_motifs(15)).read_text() + WORD.replace(">M", f'>a"b {name}'))
    output("enrich", motifs, write("<b>.fa", PEAKS.read_text()), "-o", "out.html")
    page, found = Path("out.html").read_text(), rows("enrich", motifs, PEAKS)
    assert "<script" not in page and "<b>.fa" not in page and page.count("<svg") == 50
    assert [unescape(n) for n in re.findall(r"<td><b>(.*?)</b>", page)] == [row[1] for row in found]
    assert name in unescape(page) and f"{sum(float(r[5]) <= 0.05 for r in found)} of 60 motifs" in page
    given = output(
        "enrich", motifs, PEAKS, "--control", PEAKS, "--p-value", 1e-3, "--format", "html"
    ).decode()
    assert "0 of 60 motifs" in given and "threshold was given" in given


@pytest.mark.parametrize(
    ("status", "arguments", "words"),
    [
        (2, "m a.fa --control-regions a.bed", "needs a genome"),
        (2, "m - --control -", "only one input"),
        (2, "- a.fa --control -", "only one input"),
        (2, "m a.fa --control b.fa -o b.fa", "both an input and the output"),
        (2, "m a.fa -o out.bed", "may be tsv, html"),
        (1, "m a.fa --control absent.fa -o out.tsv", "absent.fa"),
    ],
)
def test_a_wrong_call_is_refused_and_leaves_no_output(status, arguments, words):
    write("m", WORD), fasta({"a": "AACG"}, "a.fa"), fasta({"a": "AACG"}, "b.fa")
    assert words in refusal(status, "enrich", *arguments.split())
    assert sorted(path.name for path in Path().iterdir()) == ["a.fa", "b.fa", "m"]


@pytest.mark.skipif(not (SHARED / "checks").is_dir(), reason="../shared is absent")
def test_the_factor_is_in_the_top_three_wherever_streme_finds_it_first(monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "checks")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    from evaluate import similarity

    counts = {k: np.array([list(c.values()) for c in v]) for k, v in model.read_counts(JASPAR).items()}
    thetas = {k: v / v.sum(axis=1, keepdims=True) for k, v in counts.items()}
    with open(SHARED / "data/discovery/peers.tsv") as file:
        sets = [s for s in csv.DictReader(file, delimiter="\t") if float(s["streme_similarity_first"]) >= 0.8]
    assert len(sets) == 14
    for peak_set in sets:
        top = table(JASPAR, SHARED / f"data/discovery/{peak_set['set']}.fa.gz")[:3]
        factors = peak_set["jaspar_ids"].split(",")
        assert max(similarity(thetas[r["motif"]], thetas[f]) for r in top for f in factors) >= 0.8, peak_set
