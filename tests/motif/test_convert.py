"""What `convert` writes, as other tools and the command itself read it."""

import gzip
import io
import itertools
import math
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from motif_files import COUNTS, MEME_HEAD, MEME_MATRIX, by_base, load, parse_jaspar, shares

from helpers import JASPAR, call, some_motifs, write

FORMATS = ["meme", "jaspar", "homer", "transfac"]
NAMES = ["<script>alert(1)</script>", '"it\'s"', "a;b=c,d;", "%s%n%d", "../../x", "//", "w=3", ">x", "#x"]


def convert(path, form, *flags):
    result = call("convert", path, "--to", form, *flags)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


@pytest.mark.parametrize(
    ("form", "reader"),
    [("meme", "minimal"), ("jaspar", "jaspar"), ("homer", "pfm-four-columns"), ("transfac", "transfac")],
)
def test_biopython_reads_what_is_written(form, reader):
    biopython = pytest.importorskip("Bio.motifs")
    path = some_motifs(40)
    with open(path) as file:
        expected = list(biopython.parse(file, "jaspar"))
    written = list(biopython.parse(io.StringIO(convert(path, form)), reader))
    assert len(written) == len(expected) > 20
    for motif, original in zip(written, expected, strict=True):
        label = motif["AC"] if form == "transfac" else motif.matrix_id if form == "jaspar" else motif.name
        assert original.matrix_id in label.split()
        # Its MEME reader rounds to whole counts.
        slack = 2 / sum(original.counts[base][0] for base in "ACGT") if form == "meme" else 1e-5
        for base in "ACGT":
            assert motif.pwm[base] == pytest.approx(original.pwm[base], abs=slack)


@pytest.mark.parametrize("form", FORMATS)
def test_a_whole_library_comes_back(form):
    expected, again = load(JASPAR), load(write("m", convert(JASPAR, form)))
    assert len(expected) == JASPAR.read_text().count(">")
    assert [motif[:2] for motif in again] == [motif[:2] for motif in expected]
    for (_, _, counts), (_, _, original) in zip(again, expected, strict=True):
        assert max(abs(a - b) for a, b in zip(shares(counts), shares(original), strict=True)) < 2e-6
        assert counts == original or form in ("meme", "homer")


@pytest.mark.parametrize("form", ["jaspar", "transfac"])
def test_tiny_and_huge_counts_come_back(form):
    matrix = [[1e-9, 3e-9, 0, 0], [1e40, 0, 2.5e39, 1]]
    assert load(write("again", convert(write("m", by_base(matrix)), form))) == [("m", "", matrix)]


def test_the_outputs_name_gives_the_format():
    path = write("m", ">X\n" + by_base(COUNTS))
    for name, form in [
        ("a.motif", "homer"),
        ("a.tf", "transfac"),
        *((f"a.{form}", form) for form in FORMATS),
    ]:
        assert call("convert", path, "-o", name + ".gz").returncode == 0
        assert gzip.decompress(Path(name + ".gz").read_bytes()).decode() == convert(path, form)


@pytest.mark.parametrize(
    ("form", "text"),
    [("meme", "= ACGU"), ("jaspar", "\nU  ["), ("homer", ">AUU\t"), ("transfac", "G       U\n")],
)
def test_rna_has_u_for_t(form, text):
    written = convert("ATT", form, "--rna")
    assert text in written
    assert load(write("m", written)) == [("ATT", "", [[20, 0, 0, 0], [0, 0, 0, 20], [0, 0, 0, 20]])]


def test_meme_keeps_a_background_that_all_motifs_share():
    text = MEME_HEAD + "Background letter frequencies\nA 0.3 C 0.2 G 0.1 T 0.4\nMOTIF X\n" + MEME_MATRIX
    os.mkdir("lib")
    assert "A 0.300000 C 0.200000 G 0.100000 T 0.400000" in convert(write("lib/a", text), "meme")
    write("lib/b", by_base(COUNTS))
    assert "A 0.250000 C 0.250000 G 0.250000 T 0.250000" in convert("lib", "meme")


@pytest.mark.parametrize("width", [4, 8])
def test_homers_threshold_admits_one_word_in_ten_thousand_or_else_the_best(width):
    matrix = [[60 + 5 * k, 20 - 2 * k, 15 - k, 5] for k in range(width)]
    header, *lines = convert(write("m", ">X\n" + by_base(matrix, start="{} ")), "homer").splitlines()
    weights = [[math.log(4 * float(word)) for word in line.split("\t")] for line in lines]
    threshold = float(header.split("\t")[2])
    passed = sum(sum(word) >= threshold for word in itertools.product(*weights))
    assert passed == max(1, int(1e-4 * 4**width))


def test_names_stay_text():
    os.mkdir("work")
    os.chdir("work")
    path = write("m", "".join(f">{name} {name} {name}\n" + by_base(COUNTS) for name in NAMES))
    expected = [(name, f"{name} {name}", COUNTS) for name in NAMES]
    assert parse_jaspar(convert(path, "jaspar")) == expected
    for form in FORMATS:
        assert call("convert", path, "-o", f"out.{form}").returncode == 0
        assert load(f"out.{form}") == expected
    logos = ElementTree.fromstring(convert(path, "svg"))
    assert {element.tag.partition("}")[2] for element in logos.iter()} == {"svg", "g", "path", "text"}
    assert [logo[0].text for logo in logos] == [f"{name} {name} {name}" for name in NAMES]
    assert os.listdir("..") == ["work"]
    assert sorted(os.listdir()) == sorted(["m", *(f"out.{form}" for form in FORMATS)])
