import os
from pathlib import Path

import pytest
from batch import InputError
from batch.sheet import read_sheet

from helpers import write

HEADING = "sample\tkind\tfasta\tregions\n"
PLAIN = HEADING + "a\tgenome\tmy a.fa\t\nb\tpeaks\té.fa\tb.bed\n"


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    for name in ("my a.fa", "é.fa", "b.bed", "x,y.fa"):
        write(name, ">s\nACGT\n")


def read(content, name="sheet"):
    samples = read_sheet(Path(write(name, content)))
    return [(s.name, s.kind, [os.path.relpath(path) for path in s.files.values()]) for s in samples]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        "run,sample,kind,fasta,regions\n#1,a,genome,my a.fa\n# more\n#2,b,peaks,é.fa,b.bed\n",
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\t", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        "sep=;\n" + PLAIN.replace("\t", ";") + ";;;\n",
        PLAIN.encode("utf-16"),
        PLAIN.replace("\t", " , "),
        "My genomes\t\t\t\n\n# a\tb\tc\n#" + PLAIN + "#c\tgenome\tgone.fa\n",
        '"Fasta","Sample","note","Kind","Regions"\n"my a.fa","a","1, 2\n3","Genome"\né.fa,b,,peaks,b.bed\n',
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(content):
    assert read(content) == [("a", "genome", ["my a.fa"]), ("b", "peaks", ["é.fa", "b.bed"])]


def test_paths_start_from_the_sheets_folder():
    os.mkdir("lists")
    assert read('sample,kind,fasta\na,genome,"../x,y.fa"\n', "lists/s.csv") == [("a", "genome", ["x,y.fa"])]


@pytest.mark.parametrize(
    "name", ["../a", "a/b", "..", "-a", "a b", "a'b", 'a"b', "$(a)", "{a}", "<b>", "a" * 101]
)
def test_a_name_that_could_be_a_path_or_syntax_is_refused(name):
    with pytest.raises(InputError, match=r"sheet:2: the name .* cannot be a folder's"):
        read(f"{HEADING}{name}\tgenome\té.fa\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the first row must name the columns"),
        ("a\tgenome\té.fa\n" + PLAIN, "the first row must name the columns"),
        (HEADING, "no samples"),
        (PLAIN.encode("latin-1"), "not UTF-8"),
        (b"PK\3\4\0\0", "not UTF-8"),
        (PLAIN.replace("regions", "region"), "sheet:1: unknown column 'region'; call it 'regions'"),
        (PLAIN.replace("regions", "fasta"), "sheet:1: there are two columns 'fasta'"),
        (PLAIN + "A\tgenome\té.fa\n", "sheet:4: line 2 also has the name 'A'"),
        (PLAIN + "c\tgenome\n", "sheet:4: 'fasta' is empty"),
        (PLAIN + "c\tplasmid\té.fa\n", "sheet:4: the kind is 'plasmid'"),
        (PLAIN + "c\tgenome\té.fa\tb.bed\n", "sheet:4: a genome is scanned whole"),
        (PLAIN + "c\tgenome\t.\nd\tgenome\tgone.fa\n", "sheet:4: there is no file .*\nsheet:5: .*gone.fa"),
        ("sample,kind,fasta\na,genome,x,y.fa\n", "sheet:2: more cells than columns"),
        (
            'sample,kind,fasta,note\na,genome,é.fa,"5 inch\nb,genome,é.fa,\n',
            "sheet:2: .*quotation mark left open",
        ),
    ],
)
def test_a_wrong_sheet_is_refused_with_its_line(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
