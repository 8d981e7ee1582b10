"""motifscan variants, against scoring the two whole alleles separately."""

import gzip
import math
import shutil
import subprocess
from pathlib import Path

import pytest

import model
from helpers import (
    WORD,
    bgzf_blocks,
    call,
    fasta,
    output,
    random_records,
    random_variants,
    refusal,
    rows,
    some_motifs,
    vcf,
    write,
)

LOOSE = "--p-value", 0.004
SITE = "5.5156"  # 4 * 353 / 256
needs_bcftools = pytest.mark.skipif(not shutil.which("bcftools"), reason="bcftools is absent")


def touched_best(counts, bases, first, count, background, strands):
    """The best (score, strand) in a whole sequence among windows that touch `count` bases from `first`."""
    width = len(counts)
    touched = [
        (fixed, -start, strand == "+")
        for start, strand, _, fixed in model.windows(counts, bases, background, strands)
        if (count and any(start <= p < start + width for p in range(first, first + count)))
        or (not count and start <= first - 1 and first < start + width)
    ]
    return (max(touched)[0], "-+"[max(touched)[2]]) if touched else (None, None)


def expected_rows(motifs, records, variants, limit, background, strands):
    tails = {motif: model.p_values(counts, background) for motif, counts in motifs.items()}
    for name, position, label, ref, alts in variants:
        for alt in alts.split(","):
            left, right = ref.upper(), alt.upper()
            while left and right and left[-1] == right[-1]:
                left, right = left[:-1], right[:-1]
            first = position - 1
            while left and right and left[0] == right[0]:
                left, right, first = left[1:], right[1:], first + 1
            changed = records[name][: position - 1] + alt + records[name][position - 1 + len(ref) :]
            for motif, counts in motifs.items():
                (a, a_strand), (b, b_strand) = (
                    touched_best(counts, bases, first, len(rest), background, strands)
                    for bases, rest in ((records[name], left), (changed, right))
                )
                p_values = [tails[motif].get(score, math.nan) for score in (a, b)]
                if any(p <= limit * (1 + 1e-9) for p in p_values):
                    change, *scores = (
                        "." if s is None else f"{s / 256:.4f}"
                        for s in (None if None in (a, b) else b - a, a, b)
                    )
                    strand = b_strand if a is None or (b is not None and b > a) else a_strand
                    span = str(position - 1), str(position - 1 + len(ref))
                    yield [name, *span, motif, change, strand, label, ref, alt, *scores], p_values


@pytest.mark.parametrize(
    ("seed", "limit", "flags"),
    [(1, 0.02, ""), (2, 1, "--chunk-size 100 -t 3"), (3, 0.05, "--strand forward --background input")],
)
def test_a_row_is_what_scoring_the_two_whole_alleles_gives(seed, limit, flags):
    records = random_records([1, 5, 13, 25, 45], seed, unknown=0.02)
    variants = random_variants(records, 60, seed)
    single = ">one\nA [9]\nC [1]\nG [0]\nT [0]\n"
    motifs = write("m", Path(some_motifs(290 + seed)).read_text() + WORD + single)
    background = model.estimate(records.values(), 0, both=False) if "input" in flags else model.UNIFORM
    strands = "+" if "forward" in flags else "+-"
    expected = list(expected_rows(model.read_counts(motifs), records, variants, limit, background, strands))
    found = rows("variants", motifs, fasta(records), vcf(variants), "--p-value", limit, *flags.split())
    assert len(expected) > 30 and [row[:11] for row in found] == [row for row, _ in expected]
    for row, (_, p_values) in zip(found, expected, strict=True):
        printed = [math.nan if p == "." else float(p) for p in row[11:]]
        assert printed == pytest.approx(p_values, rel=5.1e-3, nan_ok=True)


def effects(bases, *variants, flags=LOOSE):
    """Each row's change, strand and scores for the motif AACG."""
    lines = [("c", position, ".", ref, alt) for position, ref, alt in variants]
    found = rows("variants", write("m", WORD), fasta({"c": bases}), vcf(lines), *flags)
    return [(row[4], row[5], row[9], row[10]) for row in found]


def test_sites_are_lost_gained_and_kept():
    assert effects("GGAACGGG", (2, "GAACGG", "G"))[0][2:] == (SITE, ".")
    assert effects("GGAACGGG", (3, "AAC", "TTT"))[0][2] == SITE
    assert effects("GGCTTGGG", (3, "C", "CG")) == [("11.9844", "-", "-6.4688", SITE)]
    assert effects("GGAACGTAGG", (8, "A", "T"), (9, "G", "C")) == [("5.9922", "-", "-0.4766", SITE)]
    assert effects("AAAGTT", (3, "A", "C"), flags=["--min-score", -1])[0][2:] == ("-0.4766", SITE)
    # The suffix is trimmed first, which puts an inserted G before the other, inside the site.
    assert effects("AACGG", (4, "G", "GG,GT")) == [("0.0000", "+", SITE, SITE)]


def test_the_header_is_there_without_rows():
    assert output("variants", write("m", WORD), fasta({"c": "AACG"}), vcf([])).decode().split() == [
        "#sequence",
        "start",
        "end",
        "motif",
        "change",
        "strand",
        "id",
        "ref",
        "alt",
        "ref_score",
        "alt_score",
        "ref_p_value",
        "alt_p_value",
    ]


def test_a_variant_on_a_masked_base_is_left_out():
    assert len(effects("GGAAtGGG", (5, "T", "C"))) == 1
    assert effects("GGAAtGGG", (5, "T", "C"), flags=[*LOOSE, "--skip-masked"]) == []
    assert effects("GGaATGGG", (5, "T", "C"), flags=[*LOOSE, "--skip-masked"]) == []


def test_wrong_and_symbolic_alleles_are_skipped_and_counted():
    alleles = [("T", "C"), ("A", "<DEL>,T,*"), ("A", "A[c:1["), ("A", "."), ("AG", "A"), ("A", ".A")]
    lines = [("c", 3, f"v{i}", ref, alt) for i, (ref, alt) in enumerate(alleles)]
    lines.append(("elsewhere", 0, ".", "N", ".[c:1["))
    result = call("variants", write("m", WORD), fasta({"c": "GGAACGGG"}), vcf(lines), *LOOSE)
    assert [line.split("\t")[6:9] for line in result.stdout.decode().splitlines()[1:]] == [["v1", "A", "T"]]
    wrong, symbolic, summary = result.stderr.decode().splitlines()
    assert "calls.vcf:3: REF differs" in wrong and "2 such of 7 records" in wrong
    assert "calls.vcf:4: a symbolic" in symbolic and "5 such" in symbolic
    assert "rows: 1, alleles: 1," in summary


@pytest.fixture
def many():
    """Unsorted variants that fill several batches, and their rows."""
    records = random_records([30000, 9000, 40])
    inputs = some_motifs(25), fasta(records)
    path = vcf(random_variants(records, 2500, 1))
    return inputs, Path(path).read_bytes(), output("variants", *inputs, path, *LOOSE, "-t", 1)


def test_rows_depend_on_neither_packing_threads_chunks_nor_the_index(many):
    inputs, text, expected = many
    assert expected.count(b"\n") > 5000
    for packed in (gzip.compress(text), b"".join(bgzf_blocks(text)), text.replace(b"\n", b"\r\n\n")[:-3]):
        assert output("variants", *inputs, write("packed", packed), *LOOSE, "-t", 3) == expected
    assert (
        output("variants", *inputs, "-", *LOOSE, "--chunk-size", 5000, stdin=gzip.compress(text)) == expected
    )
    genome = Path(inputs[1]).read_bytes()
    estimated = "calls.vcf", "--background", "input"
    assert output("variants", inputs[0], "-", *estimated, stdin=genome) == output(
        "variants", *inputs, *estimated
    )
    offsets = [genome.index(b"\n", genome.index(b">s%d" % i)) + 1 for i in range(3)]
    lengths = zip((30000, 9000, 40), offsets, (60, 60, 40), strict=True)
    write("seqs.fa.fai", "".join(f"s{i}\t{n}\t{at}\t{w}\t{w + 1}\n" for i, (n, at, w) in enumerate(lengths)))
    assert output("variants", *inputs, "calls.vcf", *LOOSE) == expected


def test_every_pair_has_its_row_when_all_are_hits():
    records = {"c": random_records([3000], unknown=0)["s0"]}
    inputs = (
        some_motifs(10),
        fasta(records),
        vcf([("c", p, p, records["c"][p - 1], "AC") for p in range(50, 450)]),
    )
    found = rows("variants", *inputs, "--p-value", 1, "-t", 1)
    motifs = model.read_counts(inputs[0])
    assert [(row[6], row[3]) for row in found] == [
        (str(p), motif) for p in range(50, 450) for motif in motifs
    ]
    assert rows("variants", *inputs, "--p-value", 1, "--chunk-size", 3000) == found


def test_a_long_allele_has_its_best_site():
    bases = "G" * 700000 + "CGTT" + "G" * 700000
    assert effects(bases, (10, bases[9:-10], "G"), (5, "G", bases)) == [
        ("-17.9766", "-", SITE, "-12.4609"),
        ("17.9766", "-", "-12.4609", SITE),
    ]


@needs_bcftools
def test_bcf_gives_the_same_rows_and_is_refused_if_cut(many):
    inputs, text, expected = many
    contigs = b"".join(b"##contig=<ID=s%d>\n" % i for i in range(3))
    declared = text.replace(b"#CHROM", contigs + b"#CHROM")
    for kind in "ub":
        bcf = subprocess.run(
            ["bcftools", "view", f"-O{kind}"], input=declared, capture_output=True, check=True
        )
        assert output("variants", *inputs, "-", *LOOSE, stdin=bcf.stdout) == expected
        assert "cut short after record" in refusal(1, "variants", *inputs, write("cut", bcf.stdout[:-28]))


def test_a_cut_or_damaged_file_is_refused_and_leaves_no_output(many):
    inputs, text, _ = many
    blocks, packed = bgzf_blocks(text), gzip.compress(text)
    for broken in (b"".join(blocks[:-1]), b"".join(blocks)[:-500], packed[:-500], packed[:-8] + bytes(8)):
        assert "damaged or cut short" in refusal(
            1, "variants", *inputs, write("cut", broken), "-o", "out.tsv"
        )
        assert not Path("out.tsv").exists()


@pytest.mark.skipif(not shutil.which("tabix"), reason="tabix is absent")
def test_sorted_variants_can_be_indexed():
    lines = [("c", p, f"v{p}", "A", "T") for p in (1, 5, 9)]
    output(
        "variants", write("m", WORD), fasta({"c": "AACG" * 3}), vcf(lines), *LOOSE, "-o", "o.gz", "--index"
    )
    found = subprocess.run(["tabix", "o.gz", "c:5-5"], capture_output=True, text=True, check=True).stdout
    assert [line.split("\t")[6] for line in found.splitlines()] == ["v5"]


START = "##fileformat=VCFv4.2\n"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (START + "chr1\tabc\t.\tA\tT\n", "v:2: POS is 'abc'"),
        (START + "chr1\t2x\t.\tA\tT\n", "v:2: POS is '2x'"),
        (START + "chr1\t-2\t.\tA\tT\n", "v:2: POS is '-2'"),
        (START + "\nchr1\t2\n", "v:3: column 3 is missing"),
        (START + "chr1 2 . A T\n", "v:2: column 2 is missing"),
        (START + "1\t2\t.\tA\tT\n", "v:2: no sequence is named '1'; the genome spells it 'chr1'"),
        (START + "chr1\t4\t.\tGA\tT\n", "v:2: REF at POS 4 is outside 'chr1', which has 4 bases"),
        (START + "chr1\t0\t.\tA\tT\n", "v:2: REF at POS 0 is outside"),
        (START + f"chr1\t{2**63 - 1}\t.\tAA\tT\n", "is outside"),
        ("chr1\t2\t.\tA\tT\n", "starts with a line such as '##fileformat"),
        ('{"htsget": {"format": "VCF", "urls": []}}', "neither VCF nor BCF"),
        (START.strip() + "\rchr1\t2\t.\tA\tT\r", "v:1: a CR inside a line"),
        (">chr1\nAACG\n", "the reference comes first"),
        (b"BZh91AY&SY" + bytes(30), "not gzip or BGZF"),
        ("", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(content, words):
    assert words in refusal(1, "variants", write("m", WORD), fasta({"chr1": "AACG"}), write("v", content))


def test_wrong_calls_are_refused():
    inputs = write("m", WORD), fasta({"c": "AACG"}), vcf([])
    assert "both an input and the output" in refusal(2, "variants", *inputs, "-o", inputs[2])
    assert "only one input" in refusal(2, "variants", inputs[0], "-", "-")
    assert "no option '--regions'" in refusal(2, "variants", *inputs, "--regions", "a.bed")
    assert "cannot read" in refusal(1, "variants", *inputs[:2], ".")
    assert "cannot open" in refusal(1, "variants", *inputs[:2], "data:," + START.strip())
