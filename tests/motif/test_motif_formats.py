"""Motif files as people have them give the motif that was written."""

import csv
import gzip
import math
import os
from pathlib import Path

import pytest
from motif_files import (
    COUNTS,
    MEME_HEAD,
    MEME_MATRIX,
    RECORDS,
    SHARES,
    by_base,
    by_position,
    load,
    read,
    shares,
)

from helpers import SHARED, WORD, call, refusal, rows, write

SQUARE = [[10, 0, 0, 0], [10, 0, 0, 0], [0, 10, 0, 0], [0, 0, 10, 0]]

SAVINGS = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n") + "\x1a",
    lambda text: text.replace("\n", "\r"),
    lambda text: text.replace("\n", " \n\n"),
    lambda text: "\ufeff# a comment\n" + text.rstrip(),
    lambda text: text.replace(" ", "\xa0").replace("\n", "\xa0\n\xa0\n"),
    lambda text: text.encode("utf-16"),
    lambda text: gzip.compress(text.encode()),
]


@pytest.mark.parametrize("form", RECORDS)
def test_every_motif_of_every_format_loads_however_it_was_saved(form):
    record, name = RECORDS[form]
    text = "".join(record.replace("X1.1", f"X{i}.1") for i in (1, 2, 3))
    expected = [(f"X{i}.1", name, COUNTS) for i in (1, 2, 3)]
    for save in SAVINGS:
        assert load(write("any", save(text))) == expected
    assert load(write("any", text), "--motif-format", form) == expected
    assert load("-", stdin=text.encode()) == expected


@pytest.mark.parametrize("form", RECORDS)
def test_every_format_finds_the_same_hits(form):
    flags = write("a.fa", ">a\nCCAGTGCGTTAGTCCA\n"), "--p-value", 0.01, "--format", "bed"
    expected = rows("scan", write("counts", ">X1.1\n" + by_base(COUNTS)), *flags)
    assert rows("scan", write("m", RECORDS[form][0]), *flags, "--motif-format", form) == expected != []


def commas(text):
    return text.replace(".", ",")


def quoted(matrix):
    return [[f'"{value}"' for value in row] for row in matrix]


UNNAMED = {
    "raw JASPAR": by_base(COUNTS, "  ", " "),
    "an empty header": ">\n" + by_base(COUNTS),
    "rows in another order": by_base(COUNTS, start="{}\t", order="TGCA"),
    "lower case and U": by_base(COUNTS, start="{} | ").lower().replace("t", "u"),
    "lists": by_base(COUNTS, ",", "{}: [", "]"),
    "bare positions": by_position(COUNTS),
    "bare probabilities": by_position(SHARES, " "),
    "exponents": by_position([[f"{share:E}" for share in row] for row in SHARES]),
    "numbered positions": by_position(COUNTS, start="{}\t", end="\tN"),
    "numbered columns": "0 1 2 3 4 5\n" + by_base(COUNTS, " "),
    "CIS-BP's single file": "Pos\tA\tC\tG\tT\n" + by_position(SHARES, start="{}\t"),
    "TRANSFAC's matrix alone": "PO A T G C\n" + by_position(COUNTS, " ", "{} ", order="ATGC"),
    "commas": by_position(COUNTS, ","),
    "commas and spaces": by_base(COUNTS, ", "),
    "semicolons": "sep=;\n" + by_base(COUNTS, ";", "{};"),
    "decimal commas, semicolons": "A;C;G;T\n" + commas(by_position(SHARES, ";")),
    "decimal commas, tabs": commas(by_base(SHARES, start="{}\t")),
    "decimal commas, spaces": commas(by_position(SHARES, " ")),
    "decimal commas, quotes": '"A","C","G","T"\n' + commas(by_position(quoted(SHARES), ",")),
    "a heading in another order": "A,T,G,C\n" + by_position(COUNTS, ",", order="ATGC"),
    "a heading in words": "Position (bp)\tThymine\tcount_G\tpC\tA (n)\n"
    + by_position(COUNTS, start="{}\t", order="TGCA"),
    "a heading in a comment": "# T G C A\n" + by_position(COUNTS, " ", order="TGCA"),
    "a comment that is no heading": "# A C G T\n>\n" + by_base(COUNTS),
    "more columns": "pos,A,C,G,T,note,more\n" + by_position(COUNTS, ",", "{},", ",some text,"),
    "pandas, by position": ",A,C,G,T\n" + by_position(COUNTS, ",", "{},"),
    "pandas, by base": ",0,1,2,3,4,5\n" + by_base(COUNTS, ",", "{},"),
    "R, by position": '"A" "C" "G" "T"\n' + by_position(COUNTS, " ", '"V{}" '),
    "R, by base": '"","V1","V2","V3","V4","V5","V6"\n' + by_base(COUNTS, ",", '"{}",'),
    "R's console": "  [,1] [,2] [,3] [,4] [,5] [,6]\n" + by_base(COUNTS, "    ", "{}    "),
    "positions about a centre": "base,-3,-2,-1,1,2,3\n" + by_base(COUNTS, ",", "{},"),
    "empty cells around it": ",,,,,\n,A,C,G,T,\n" + by_position(COUNTS, ",", ",", ",") + ",,,,,\n",
    "Markdown": "```\n| A | C | G | T |\n|---|---|---|---|\n"
    + by_position(COUNTS, " | ", "| ", " |")
    + "```",
}


@pytest.mark.parametrize("kind", UNNAMED)
def test_a_table_without_an_id_takes_the_name_of_its_file(kind):
    assert load(write("MA1.2.txt", UNNAMED[kind])) == [("MA1.2", "", COUNTS)]


MEME = MEME_HEAD + "MOTIF X\n" + MEME_MATRIX
WEIGHTS = "log-odds matrix: alength= 4 w= 1\n 100 0 -100 -100\n"

NAMED = {
    "a title": ('"My factor, 2024";;;\n;;;\n' + by_position(COUNTS, ";"), "m", "My factor, 2024"),
    "tabs in a header": (">X\tmy\tfactor\n" + by_base(COUNTS), "X", "my factor"),
    "a padded header": (">X my factor,,,,,\n" + by_base(COUNTS, ","), "X", "my factor"),
    "a header that only looks like HOMER's": (">GATA factor 1\n" + by_position(COUNTS), "GATA", "factor 1"),
    "HOMER with spaces": (">AGTNCR X 4.5 -30\n" + by_position(SHARES, " "), "X", ""),
    "UniPROBE's protein": ("Protein: X  Seed k-mer: AGT\n" + by_base(SHARES, start="{}:\t"), "X", ""),
    "TRANSFAC's name": (
        "AC M1\nID V$X\nNA x y\nDE z\nP0 A C G T\n" + by_position(COUNTS, " ", "{} "),
        "M1",
        "x y",
    ),
    "TRANSFAC without P0": (
        "DE\tX\tbZIP\n" + by_position(COUNTS, start="{}\t", end="\tN") + "XX\n",
        "X",
        "bZIP",
    ),
    "MEME with no settings": ("MOTIF\tX\nletter-probability matrix:\n" + by_position(SHARES), "X", ""),
    "MEME with a comment in the matrix": (MEME.replace("\n 0.05", "\n# the core\n 0.05"), "X", ""),
    "MEME's full output": (
        MEME_HEAD
        + "MOTIF X MEME-1\twidth = 6  sites = 20  llr = 9\n12 8e-08 [+1]_29\n>s1 pos 5\nAGTGCG\n"
        + WEIGHTS
        + "----\n"
        + MEME_MATRIX
        + "----\nTime 1.2 secs.\n",
        "X",
        "MEME-1",
    ),
    "a name like MEME's figures": (
        MEME.replace("MOTIF X", "MOTIF X a width = 1 sites = 2 llr = 3"),
        "X",
        "a width = 1 sites = 2 llr = 3",
    ),
    "old MEME's figures": (MEME.replace("MOTIF X", "MOTIF  1\twidth = 6 sites = 20"), "1", ""),
    "MEME with weights last": (MEME + WEIGHTS + "URL none\n", "X", ""),
    "MEME for RNA": (MEME.replace("ACGT", "ACGU"), "X", ""),
    "MEME with an alphabet block": (
        MEME.replace("= ACGT", ' "RNA" RNA-LIKE\nA "Adenine"\nEND ALPHABET'),
        "X",
        "",
    ),
    "MEME in the order A T G C": (
        "ALPHABET= ATGC\nMOTIF X\nletter-probability matrix:\n" + by_position(SHARES, order="ATGC"),
        "X",
        "",
    ),
}


@pytest.mark.parametrize("kind", NAMED)
def test_a_header_gives_the_id_and_the_name(kind):
    text, identifier, name = NAMED[kind]
    assert load(write("m.csv.gz", text)) == [(identifier, name, COUNTS)]


@pytest.mark.parametrize("start", ["ID {}\nP0 A C G T\n", "DE {}\n"])
def test_transfac_records_need_no_ends(start):
    text = "".join(start.format(name) + by_position(COUNTS, " ", "{} ") for name in "XY")
    assert load(write("m", text)) == [("X", "", COUNTS), ("Y", "", COUNTS)]


def test_several_motifs_without_ids_are_numbered():
    text = ("P0 A C G T\n" + by_position(COUNTS, " ", "{} ")) * 2
    assert load(write("m", text)) == [("m", "", COUNTS), ("m_2", "", COUNTS)]
    text = "".join(f"factor {name}\n" + by_base(COUNTS, start="{} ") for name in ("one", "two"))
    assert [motif[:2] for motif in load(write("my motifs", text))] == [
        ("my_motifs", "factor one"),
        ("my_motifs_2", "factor two"),
    ]


def test_probabilities_count_as_the_stated_sites_or_twenty():
    ((_, _, counts),) = load(write("m", MEME.replace("nsites= 20", "nsites= 12.5")))
    assert counts[0] == [8.75, 1.25, 1.875, 0.625]
    certain = [[1, 0, 0, 0], [0, 0, 1, 0]]
    assert load(write("m", ">AG\tX\t1\n" + by_position(certain)))[0][2] == [[20, 0, 0, 0], [0, 0, 20, 0]]
    assert load(write("m", ">X\n" + by_base(certain)))[0][2] == certain


def test_three_decimals_are_decimals_where_the_table_shows_it():
    matrix = [[1.125, 2.875, 3, 3], [1, 2, 3, 4]]
    assert load(write("m", by_position(matrix, ",")))[0][2] == matrix
    matrix[1][0] = 0.125
    assert load(write("m", commas(by_position(matrix, ";"))))[0][2] == matrix


def test_a_square_is_read_by_its_labels_its_format_or_its_neighbours():
    for text, flags in (
        (by_base(SQUARE, ",", "{},"), []),
        ("A,C,G,T\n" + by_position(SQUARE, ","), []),
        (by_base(SQUARE), ["--motif-format", "jaspar"]),
        (by_position(SQUARE), ["--motif-format", "cluster-buster"]),
        (">X\n" + by_base(COUNTS) + ">Y\n" + by_base(SQUARE), []),
        (">X\n" + by_position(COUNTS) + ">Y\n" + by_position(SQUARE), []),
    ):
        assert load(write("m", text), *flags)[-1][2] == SQUARE
    assert load(write("m", ">AGTN\tX\t1\n" + by_position(SHARES[:4])))[0][2] == COUNTS[:4]


@pytest.mark.parametrize(("lay", "what"), [(by_base, "base"), (by_position, "position")])
def test_a_square_under_a_header_is_read_by_its_sums_with_a_warning(lay, what):
    motifs, (warning,) = read(write("m", ">X\n" + lay(SQUARE)))
    assert motifs == [("X", "", SQUARE)]
    assert f"m:1: motif X: a 4 x 4 table without labels is read with a row for each {what}" in warning


@pytest.mark.parametrize(
    ("weigh", "formula"),
    [
        (lambda share: math.log(4 * share), "background * e^w"),
        (lambda share: math.log2(4 * share), "background * 2^w"),
        (lambda share: math.log10(4 * share), "background * 10^w"),
        (lambda share: 100 * math.log2(4 * share), "background * 2^(w/100)"),
        (math.log, "to e^w"),
        (math.log2, "to 2^w"),
    ],
)
def test_weights_are_converted_with_one_warning_that_says_how(weigh, formula):
    weights = [[f"{weigh(share):.4f}" if share else "-inf" for share in row] for row in SHARES]
    text = ">X\n" + by_position(weights) + ">Y\n" + by_base(weights, start="{} ").replace("-0", "\u22120")
    motifs, (warning,) = read(write("m", text))
    assert "m:1: motif X: log-odds weights" in warning
    assert formula in warning
    assert "closest fit" not in warning
    assert len(motifs) == 2
    for _, _, counts in motifs:
        assert counts == [pytest.approx(row, abs=0.005) for row in COUNTS]


def test_weights_that_fit_no_base_say_so():
    ((_, _, counts),), (warning,) = read(write("m", by_position([[5, -4, -4, -4], [-4, -4, 5, -4]])))
    assert "closest fit" in warning
    assert [row.index(max(row)) for row in counts] == [0, 2]


def test_memes_weights_are_converted_with_its_background():
    background = "Background letter frequencies\nA 0.3 C 0.2\nG 0.1 T 0.4\n"
    weights = "log-odds matrix:\n100 0 0 -200\n"
    motifs, (warning,) = read(write("m", f"{MEME_HEAD}{background}MOTIF X\n{weights}MOTIF Y\n{weights}"))
    assert motifs == [(name, "", [[12, 4, 2, 2]]) for name in "XY"]
    assert warning.endswith("background * 2^(w/100)")


def test_a_repeated_id_draws_one_warning():
    motifs, (warning,) = read(write("m", WORD * 3))
    assert (len(motifs), "m:6: motif M: an earlier motif has this ID" in warning) == (3, True)


def test_an_iupac_word_stands_for_a_file():
    assert load("RUN") == [("RUN", "", [[10, 0, 10, 0], [0, 0, 0, 20], [5, 5, 5, 5]])]
    bases = ["A", "C", "G", "T", "AG", "CT", "CG", "AT", "GT", "AC", "CGT", "AGT", "ACT", "ACG", "ACGT"]
    assert shares(load("ACGTRYSWKMBDHVN")[0][2]) == pytest.approx(
        [(base in some) / len(some) for some in bases for base in "ACGT"]
    )
    hits = rows("scan", "RTGASTCAY", write("a.fa", ">a\nCCATGACTCATCC\n"), "--strand", "forward")
    assert [hit[1:4] for hit in hits] == [["2", "11", "RTGASTCAY"]]


def test_a_file_comes_before_a_word_and_a_doubtful_word_is_said_to_be_one():
    assert load(write("GATA", WORD))[0][0] == "M"
    assert load("GATA", "--motif-format", "iupac")[0][0] == "GATA"
    assert "data: there is no such file, so it is read as an IUPAC word" in read("data")[1][0]
    assert "CTCF: cannot open" in refusal(1, "convert", "CTCF", "--to", "meme")
    assert "is no IUPAC word" in refusal(1, "convert", "CTCF", "--to", "meme", "--motif-format", "iupac")


def test_a_folder_is_one_library_in_the_order_of_its_names():
    os.mkdir("lib")
    write("lib/b.2.pfm.gz", gzip.compress(by_base(COUNTS).encode()))
    write("lib/c", RECORDS["meme"][0])
    write("lib/a.txt", by_position(COUNTS))
    write("lib/b.10.pfm", by_base(COUNTS))
    write("lib/.DS_Store", bytes(9))
    expected = [(name, "", COUNTS) for name in ("a", "b.10", "b.2")] + [("X1.1", "my factor", COUNTS)]
    assert load("lib") == load("lib/") == expected
    assert load("lib", "--motif", "my factor", "--motif", "a") == [expected[0], expected[3]]
    assert "both an input and the output" in refusal(2, "convert", "lib", "--to", "meme", "-o", "lib/c")
    write("lib/d.txt", "Pos\tA\tC\tG\tT\n")
    os.mkdir("lib/more")
    os.mkfifo("lib/pipe")
    motifs, warnings = read("lib")
    assert motifs == expected
    assert ["2 of its entries" in warnings[0], "1 of its files" in warnings[1]] == [True, True]
    assert "lib/more: no motifs in this folder" in refusal(1, "convert", "lib/more", "--to", "meme")
    write("lib/README", "These are our motifs.\n")
    assert "lib/README: no motifs" in refusal(1, "convert", "lib", "--to", "meme")


def test_an_id_is_chosen_before_a_name():
    path = write("m", WORD.replace(">M", ">X Y") + WORD.replace(">M", ">Y Z") + WORD.replace(">M", ">W Z"))
    assert [motif[0] for motif in load(path, "--motif", "Y")] == ["Y"]
    assert [motif[0] for motif in load(path, "--motif", "Z", "--motif", "Z")] == ["Y", "W"]
    assert "no motif has the ID 'V'" in refusal(2, "convert", path, "--to", "meme", "--motif", "V")


@pytest.mark.skipif(not (SHARED / "data/formats").is_dir(), reason="../shared is absent")
def test_real_files_give_the_expected_values():
    folder = SHARED / "data/formats"
    with open(folder / "expected.tsv") as table:
        samples = list(csv.DictReader(table, delimiter="\t"))
    assert len(samples) >= 31
    for sample in samples:
        path = folder / sample["file"]
        if sample["n_motifs"] == "0" or "PROTEIN" in sample["note"]:
            assert call("convert", path, "--to", "meme").returncode == 1, path
            continue
        motifs, warnings = read(path)
        identifier, _, counts = motifs[0]
        assert len(warnings) == (sample["format"] == "hocomoco-pwm"), path
        assert (len(motifs), len(counts)) == (int(sample["n_motifs"]), int(sample["width"])), path
        assert identifier == (Path(path).stem if sample["first_id"] == "-" else sample["first_id"])
        for row, letter in zip(counts, sample["consensus"].replace("U", "T"), strict=True):
            assert row["ACGT".index(letter)] == max(row), path
        tied = [str(k + 1) for k, row in enumerate(counts) if row.count(max(row)) > 1]
        assert (",".join(tied) or "-") == sample["tied_columns"], path
    weights, counts = (read(folder / f"hocomoco11_GABPA.{kind}")[0][0][2] for kind in ("pwm", "pcm"))
    assert shares(weights) == pytest.approx(shares(counts), abs=0.01)
