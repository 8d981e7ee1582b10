"""motifscan fimo, against FIMO's own files, against FIMO in pymemesuite, and against itself."""

import gzip
import io
import math
import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import model
from helpers import (
    PROGRAM,
    SHARED,
    WORD,
    call,
    fasta,
    output,
    random_records,
    refusal,
    reverse_complement,
    some_motifs,
    write,
)

HEADER = [
    "motif_id",
    "motif_alt_id",
    "sequence_name",
    "start",
    "stop",
    "strand",
    "score",
    "p-value",
    "q-value",
    "matched_sequence",
]
E_COLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")
FILES = ["best_site.narrowPeak", "fimo.gff", "fimo.tsv"]
LOOSE = "--bfile", "--uniform--", "--thresh", 0.004


def split(text):
    return [line.split("\t") for line in text.splitlines() if line and line[0] != "#"]


def read(path):
    return split(Path(path).read_text())


def text_rows(*arguments, **options):
    header, *rows = split(output("fimo", "--text", *arguments, **options).decode()) or [HEADER]
    assert header == HEADER
    return rows


def meme(matrices, sites, background=""):
    text = "MEME version 4\n\nALPHABET= ACGT\n\nstrands: + -\n\n" + background
    for motif, columns in matrices.items():
        text += f"\nMOTIF {motif}\nletter-probability matrix: alength= 4 w= {len(columns)} nsites= {sites}\n"
        text += "".join(" ".join(map(repr, column)) + "\n" for column in columns)
    return text


@pytest.mark.skipif(not (SHARED / "data/fimo").is_dir(), reason="../shared is absent")
def test_a_link_named_fimo_gives_fimos_files():
    theirs = SHARED / "data/fimo"
    for name in ("motifs20.meme", "lambda.fa", "lambda_regions.fa", "skew.bg"):
        Path(name).symlink_to(theirs / name)
    Path("fimo").symlink_to(PROGRAM)
    for command in (theirs / "commands.txt").read_text().splitlines()[1:]:
        subprocess.run("./" + command, shell=True, check=True, capture_output=True)
    for name in ("1_text_default.tsv", "4_text_norc_bfile_pseudo.tsv", "5_text_coords_ambiguous.tsv"):
        assert Path(name).read_bytes() == (theirs / name).read_bytes()

    # FIMO draws lots between two strands that score the same.
    name = "3_text_uniform_maxstrand.tsv"
    ties = [(a, b) for a, b in zip(read(name), read(theirs / name), strict=True) if a != b]
    assert len(ties) == 20
    for own, other in ties:
        assert [*own[:5], "-", *own[6:9], reverse_complement(own[9])] == other and own[5] == "+"

    # Its q-values have an estimate of pi0 as a factor.
    own, other = (read(folder / "2_dir_default/fimo.tsv") for folder in (Path(), theirs))
    assert [r[:8] + r[9:] for r in own] == [r[:8] + r[9:] for r in other]
    assert all(0.86 < float(b[8]) / float(a[8]) <= 1 for a, b in zip(own[1:], other[1:], strict=True))
    own, other = ((folder / "2_dir_default/fimo.gff").read_text().split(";") for folder in (Path(), theirs))
    assert [f[:7] if f.startswith("qvalue=") else f for f in own] == [
        f[:7] if f.startswith("qvalue=") else f for f in other
    ]


def pymemesuite_hits(motifs, bases, b, pseudocount, strands):
    """Its reader shares out a pseudocount as the default background, whatever b is."""
    common, fimo = pytest.importorskip("pymemesuite.common"), pytest.importorskip("pymemesuite.fimo")
    reader = common.MotifFile(io.BytesIO(motifs.encode()), pseudocount=pseudocount, symmetrical=strands == 2)
    runner = fimo.FIMO(both_strands=strands == 2, threshold=1e-3, max_stored_scores=10**6)
    while (motif := reader.read()) is not None:
        background = common.Background(motif.alphabet, common.Array(b)) if b else reader.background
        for hit in runner.score_motif(
            motif, [common.Sequence(bases, name=b"s")], background
        ).matched_elements:
            span = map(str, sorted([hit.start, hit.stop]))
            yield [motif.accession.decode(), *span, hit.strand, f"{hit.score:g}", f"{hit.pvalue:.3g}"]


@pytest.mark.skipif(not E_COLI.exists(), reason="Debian's ragout-examples is absent")
@pytest.mark.parametrize(
    ("step", "b", "pseudocount", "strands"),
    [
        (97, None, 0.1, 2),
        (101, (0.3, 0.2, 0.2, 0.3), 0.1, 2),
        (113, (0.4, 0.1, 0.2, 0.3), 2, 1),
        (127, (0.2, 0.3, 0.3, 0.2), 0, 2),
    ],
)
def test_pymemesuite_finds_the_same_hits_in_e_coli(step, b, pseudocount, strands):
    with gzip.open(E_COLI, "rt") as file:
        bases = "".join(file.read(-1 if os.environ.get("MOTIFSCAN_SLOW") == "1" else 50000).split("\n")[1:])
    shares = {
        motif: [[n / sum(column.values()) for n in column.values()] for column in counts]
        for motif, counts in model.read_counts(some_motifs(step)).items()
    }
    flags = ["--motif-pseudo", pseudocount, "--thresh", 1e-3, *["--norc"][: 2 - strands]]
    if b:
        line = "Background letter frequencies\nA {} C {} G {} T {}\n".format(*b)
        flags += ["--bfile", "--motif--", write("m", meme(shares, 37.5, line))]
        b = [(share + 5e-7) / (1 + 2e-6) for share in b]
        for column in (column for columns in shares.values() for column in columns):
            column[:] = [(37 * f + pseudocount * b[i]) / (37 + pseudocount) for i, f in enumerate(column)]
    else:
        flags += [write("m", meme(shares, 37.5))]
    expected = sorted(pymemesuite_hits(meme(shares, 37.5), bases, b, 0 if b else pseudocount, strands))
    assert len(expected) > 200
    assert sorted([r[0], *r[3:8]] for r in text_rows(*flags, fasta({"s": bases}))) == expected


def test_a_word_has_the_score_and_the_p_value_of_the_rules():
    # Cells run from -6.7 to 1.99 bits, so the offset is -7 and the scale 111; the best is 998.
    (row,) = text_rows(*LOOSE, write("m", WORD), fasta({"s": "GGAACG"}))
    assert row == ["M", "", "s", "3", "6", "+", f"{4 * 998 / 111 - 28:g}", "0.00391", "", "AACG"]
    assert output("fimo", "--text", "m", "seqs.fa") == b""
    assert "1 of 1 motifs (M) cannot reach" in call("fimo", "--text", "m", "seqs.fa").stderr.decode()


def test_flat_and_very_wide_motifs_have_numbers():
    flat = write("m", ">F two words\nA [1 1]\nC [1 1]\nG [1 1]\nT [1 1]\n")
    (row,) = text_rows("--thresh", 5, "--norc", "--bfile", "--uniform--", flat, fasta({"s": "AC"}))
    assert row[1:2] + row[6:8] == ["two", "0", "1"]
    skew = write("bg", "# order 0\nA 0.063\nC 0.437\nG 0.5\nT 0\nAA 0.1\n")
    output("fimo", "--norc", "--bfile", skew, "A" * 256, fasta({"s": "A" * 256}))
    assert read("fimo_out/fimo.tsv")[1][7] == f"{(0.0630005 / 1.000002) ** 256:.3g}"
    assert read("fimo_out/fimo.gff")[0][5] == "1e+03"


def test_a_forward_site_is_as_written_and_a_reverse_one_is_upper_case_dna():
    motifs = write("m", WORD.replace("C [0 0 10 0]", "C [0 0 0 0]").replace("T [0 0 0 0]", "T [0 0 10 0]"))
    found = text_rows(*LOOSE, motifs, write("s", ">s\naA\nUgNAANGc\naUu\n"), "--chunk-size", 2)
    assert [(r[3], r[5], r[9]) for r in found] == [("1", "+", "aAUg"), ("10", "-", "AATG")]


@pytest.mark.parametrize(
    ("header", "name", "start"),
    [
        ("chr1:100-200(-)", "chr1", 101),
        ("peak7::chr2:0-9", "chr2", 1),
        ("peak7 at chr3:5000000000-5000000009", "chr3", 5000000001),
        ("hg19_chr4_70_90_+", "hg19_chr4", 71),
        ("hg19_chr4_70_90 chr5:7-9", "chr5", 8),
        ("chr6_70_90", "chr6_70_90", 2),
        ("chr7:70 x", "chr7", 2),
        ("chr8:" + "9" * 30 + "-9", "chr8", 2),
    ],
)
def test_coordinates_come_from_the_header_on_request(header, name, start):
    inputs = *LOOSE, write("m", WORD), write("s", f">{header}\nGAACG\n"), "--chunk-size", 1
    assert text_rows("--parse-genomic-coord", *inputs)[0][2:5] == [name, str(start), str(start + 3)]
    for flags in ([], ["--parse-genomic-coord", "--no-pgc"]):
        assert text_rows(*flags, *inputs)[0][2:5] == [header.split()[0], "2", "5"]


@pytest.fixture
def inputs():
    records = random_records([3000, 0, 7, 900, 2000])
    records["s3"] += "CACGTG" * 9
    return records, ("--thresh", 0.003, some_motifs(80), fasta(records))


def test_max_strand_keeps_the_better_strand_and_the_forward_one_of_equals(inputs):
    best = {}
    for row in text_rows(*inputs[1]):
        window = (row[0], row[2], row[3])
        best[window] = max(best.get(window, row), row, key=lambda r: float(r[6]))
    assert len(best) < len(text_rows(*inputs[1]))
    assert text_rows("--max-strand", *inputs[1]) == list(best.values())
    assert text_rows("--max-strand", "--norc", *inputs[1]) == text_rows("--norc", *inputs[1])


@pytest.mark.parametrize(("flags", "strands"), [([], 2), (["--max-strand"], 1)])
def test_the_folder_has_the_same_hits_by_p_value_with_their_q_values(inputs, flags, strands):
    records, arguments = inputs
    output("fimo", *flags, *arguments, "--chunk-size", 700, "-t", 3)
    header, *found = read("fimo_out/fimo.tsv")
    assert header == HEADER and [float(r[7]) for r in found] == sorted(float(r[7]) for r in found)
    assert sorted([*r[:8], "", r[9]] for r in found) == sorted(text_rows(*flags, *arguments))
    for motif, counts in model.read_counts(arguments[2]).items():
        stretches = "N".join(records.values()).split("N")
        tests = strands * sum(max(len(s) - len(counts) + 1, 0) for s in stretches)
        own, least = [r for r in found if r[0] == motif], 1
        for rank in range(len(own), 0, -1):
            least = min(least, float(own[rank - 1][7]) * tests / rank)
            assert float(own[rank - 1][8]) == pytest.approx(least, rel=0.011)


def test_the_gff_and_the_best_sites_go_by_motif_sequence_and_p_value(inputs):
    output("fimo", "--o", "out", *inputs[1], "--chunk-size", 700)
    motifs = list(model.read_counts(inputs[1][2]))
    found = sorted(read("out/fimo.tsv")[1:], key=lambda r: (motifs.index(r[0]), r[2]))
    numbers, peaks = Counter(), []
    for row, feature in zip(found, read("out/fimo.gff"), strict=True):
        motif, name, sequence, start, stop, strand, score, p, q, site = row
        numbers[motif, sequence] += 1
        assert feature[:5] + feature[6:8] == [sequence, "fimo", "nucleotide_motif", start, stop, strand, "."]
        assert float(feature[5]) == pytest.approx(-4.342 * math.log(float(p)), abs=0.08)
        assert feature[8] == (
            f"Name={motif}_{sequence}{strand};Alias={name};ID={motif}-{name}-{numbers[motif, sequence]}-"
            f"{sequence};pvalue={p};qvalue={q};sequence={site};"
        )
        if numbers[motif, sequence] == 1:
            peaks.append(
                [sequence, str(int(start) - 1), stop, motif, strand, score, p, q, str(len(site) // 2)]
            )
    best = read("out/best_site.narrowPeak")
    assert len(best) > 25 and [r[:4] + r[5:] for r in best] == peaks
    assert all(abs(int(r[4]) + 4.342 * math.log(float(r[7]))) < 0.53 for r in best)
    assert split(output("fimo", "--best-site", *inputs[1]).decode()) == best
    without_q_values = [[*r[:8], "-1", r[9]] for r in best]
    assert split(output("fimo", "--best-site", "--text", *inputs[1]).decode()) == without_q_values


def test_q_values_can_be_the_threshold_or_be_left_out(inputs):
    arguments = "--thresh", 0.2, *inputs[1][2:]
    for folder, flags in (("all", []), ("strict", ["--qv-thresh"]), ("none", ["--no-qvalue"])):
        output("fimo", "--oc", f"./{folder}/", *flags, *arguments)
    every, strict = read("all/fimo.tsv")[1:], read("strict/fimo.tsv")[1:]
    assert strict == [r for r in every if float(r[8]) <= 0.2] and 0 < len(strict) == len(
        read("strict/fimo.gff")
    )
    assert read("none/fimo.tsv")[1:] == [[*r[:8], "0", r[9]] for r in every]
    assert "qvalue" not in Path("none/fimo.gff").read_text()


def test_more_hits_than_memory_holds_keep_their_order():
    name, length = "n" * 1000, 11000
    arguments = (
        "--thresh",
        1,
        "--max-stored-scores",
        5,
        some_motifs(300),
        fasta({name: "ACGTT" * (length // 5)}),
    )
    expected = [
        (motif, str(start), strand)
        for motif, counts in model.read_counts(arguments[4]).items()
        for start in range(1, length - len(counts) + 2)
        for strand in "+-"
    ]
    assert [(r[0], r[3], r[5]) for r in text_rows(*arguments, "--chunk-size", 3000, "-t", 2)] == expected
    assert "TMPDIR" in refusal(1, "fimo", *arguments, env={"TMPDIR": "absent"})
    assert not Path("fimo_out").exists()


def test_flags_and_input_come_in_every_form(inputs):
    expected = text_rows(*inputs[1])
    packed = gzip.compress(Path(inputs[1][3]).read_bytes())
    flags = "-thresh", 0.003, "-bgfile", "--nrdb--", "-verbosity", 1, "--alpha", 1, "-t", 2
    result = call("fimo", "-text", *flags, inputs[1][2], "-", stdin=packed)
    assert split(result.stdout.decode())[1:] == expected and result.stderr == b""
    assert text_rows(*inputs[1], "--motif", expected[-1][0]) == [
        r for r in expected if r[0] == expected[-1][0]
    ]
    skipped = output("fimo", "--skip-matched-sequence", *inputs[1]).decode()
    assert split(skipped)[1:] == [[*r[:9], ""] for r in expected]
    assert text_rows("--bfile", "--motif--", *inputs[1]) == text_rows("--bfile", "--uniform--", *inputs[1])
    assert output("fimo", "--version").startswith(b"5.4.1 ")


def test_names_stay_text_in_the_gff_and_ids_stay_apart():
    motifs = write("m", WORD.replace(">M", ">a;b=%s c,d") + WORD)
    sequences = write("s\n", ">#x;y\nAACG\n>c:1-4(+)\nAACG\n>c:1-4(+)\nAACG\n")
    output("fimo", *LOOSE, "--norc", "--no-qvalue", motifs, sequences)
    features = read("fimo_out/fimo.gff")
    assert [f[0] for f in features] == ["%23x%3By", "c:1-4(+)", "c:1-4(+)"] * 2
    assert features[0][8].startswith("Name=a%3Bb%3D%25s_#x%3By+;Alias=c%2Cd;ID=a%3Bb%3D%25s-c%2Cd-1-#x%3By;p")
    assert features[5][8] == "Name=M_c:1-4(+)+;Alias=;ID=M-2-c:1-4(+);pvalue=0.00391;sequence=AACG;"
    blank, *comments = Path("fimo_out/fimo.tsv").read_text().splitlines()[7:]
    assert (
        blank == "" and [c[:2] for c in comments] == ["# "] * 3 and comments[2].startswith("# fimo --bfile")
    )


def test_a_failed_run_leaves_earlier_results_as_they_were():
    output("fimo", *LOOSE, write("m", WORD), fasta({"s": "AACG"}))
    before = {path.name: path.read_bytes() for path in Path("fimo_out").iterdir()}
    assert sorted(before) == FILES
    assert "digit" in refusal(1, "fimo", *LOOSE, "m", write("bad", ">s\nAACG\n>t\nAA7\n"))
    assert "exists already" in refusal(1, "fimo", "--o", "fimo_out", "m", "seqs.fa")
    assert "both an input and" in refusal(2, "fimo", "m", "fimo_out/fimo.gff")
    assert before == {path.name: path.read_bytes() for path in Path("fimo_out").iterdir()}
    assert "both an input and" in refusal(2, "fimo", write("fimo_out/fimo.tsv", WORD), "seqs.fa")


@pytest.mark.parametrize(
    ("status", "arguments", "words"),
    [
        (2, "--psp p m s", "--psp: position-specific priors"),
        (2, "--prior-dist p m s", "--prior-dist: position-specific priors"),
        (2, "--qv-thresh --text m s", "needs q-values"),
        (2, "--qv-thresh --no-qvalue m s", "needs q-values"),
        (2, "m", "takes MOTIFS SEQUENCES"),
        (1, "--bfile short m s", "no probability for T"),
        (1, "--bfile wrong m s", "wrong:2: expected a base"),
        (1, "--oc s/out m s", "s/out/fimo.tsv: cannot"),
    ],
)
def test_a_wrong_call_is_refused_and_leaves_no_folder(status, arguments, words):
    write("m", WORD), write("s", ">s\nAACG\n")
    write("short", "A 0.3\nC 0.3\nG 0.4\n"), write("wrong", "A 0.3\nE 0.1\n")
    assert words in refusal(status, "fimo", *arguments.split())
    assert not Path("fimo_out").exists()
