"""bedtools, tabix and bgzip read our output, and we read theirs."""

import gzip
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import WORD, fasta, output, random_records, refusal, rows, some_motifs, write

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["bedtools", "tabix", "bgzip"])), reason="needs bedtools and tabix"
)


def tool(*command):
    return [
        line.split("\t")
        for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    ]


@pytest.fixture
def inputs():
    return [some_motifs(100), fasta(random_records([90000, 0, 50000])), "--p-value", 0.003]


@pytest.mark.parametrize("name", ["hits.tsv", "hits.bed", "hits.gff3"])
def test_bedtools_cuts_out_the_sites_that_we_report(inputs, name):
    output("scan", *inputs, "-o", name)
    cut = tool("bedtools", "getfasta", "-s", "-tab", "-fi", inputs[1], "-bed", name)
    assert [row[1].upper() for row in cut] == [row[8] for row in rows("scan", *inputs)]


@pytest.mark.parametrize(
    ("name", "start", "base"), [("hits.tsv", 1, 0), ("hits.bed", 1, 0), ("hits.gff3", 3, 1)]
)
def test_tabix_finds_the_rows_of_an_interval(inputs, name, start, base):
    output("scan", *inputs, "-o", name)
    output("scan", *inputs, "-o", name + ".gz", "--index", "-t", 3, "--chunk-size", 9000)
    assert gzip.decompress(Path(name + ".gz").read_bytes()) == Path(name).read_bytes()
    table = [line.split("\t") for line in Path(name).read_text().splitlines()]
    expected = [
        row
        for row in table
        if row[0] == "s2" and int(row[start]) - base < 31000 and int(row[start + 1]) > 20000
    ]
    assert len(expected) > 100
    assert tool("tabix", name + ".gz", "s2:20001-31000") == expected


@pytest.mark.parametrize(
    ("kind", "preset", "limit"), [("tsv", "bed", 0.003), ("gff3", "gff", 0.003), ("tsv", "bed", 1e-30)]
)
@pytest.mark.parametrize("threads", [1, 3])
def test_the_index_is_the_one_that_tabix_makes(kind, preset, limit, threads):
    records = fasta(random_records([90000, 0, 300, 50000] + [200] * 40))
    table = f"hits.{kind}.gz"
    output("scan", some_motifs(100), records, "--p-value", limit, "-o", table, "--index", "-t", threads)
    ours = gzip.decompress(Path(table + ".tbi").read_bytes())
    tool("tabix", "--force", "--preset", preset, table)
    assert ours == gzip.decompress(Path(table + ".tbi").read_bytes())


def test_a_new_table_takes_the_old_index_away(inputs):
    output("scan", *inputs, "-o", "hits.tsv.gz", "--index")
    output("scan", *inputs[:2], "-o", "hits.tsv.gz")
    assert not Path("hits.tsv.gz.tbi").exists()


def test_repeated_names_cannot_be_indexed(inputs):
    assert "share a name" in refusal(1, "scan", *inputs, inputs[1], "-o", "hits.tsv.gz", "--index")


def test_a_long_chromosome_gets_a_csi_index():
    """The genome is a sparse file: only the ends and the region hold bases."""
    length, start = 600_000_000, 590_000_000
    with open("long.fa", "wb") as file:
        file.write(b">long\nA")
        file.seek(6 + start - 10)
        file.write(b"GGGGGGGGGGGGAACGGG")
        file.seek(6 + length - 1)
        file.write(b"A\n")
    write("long.fa.fai", f"long\t{length}\t6\t{length}\t{length + 1}\n")
    regions = write("a.bed", f"long\t{start}\t{start + 8}\n")
    output(
        "scan",
        write("m.jaspar", WORD),
        "long.fa",
        "--p-value",
        0.004,
        "--regions",
        regions,
        "-o",
        "hits.bed.gz",
        "--index",
    )
    assert Path("hits.bed.gz.csi").exists()
    assert tool("tabix", "hits.bed.gz", f"long:{start}") == [
        ["long", str(start + 2), str(start + 6), "M", "24", "+"]
    ]


def test_regions_come_from_an_indexed_bgzf_genome():
    records = random_records([200000, 90000])
    flags = "--p-value", 0.004, "--regions", write("a.bed", "s0\t150000\t153000\ns1\t0\t2000\n")
    expected = rows("scan", write("m.jaspar", WORD), fasta(records), *flags)
    # Streaming would stop at this digit.
    fasta(records | {"s0": records["s0"][:999] + "7" + records["s0"][1000:]})
    tool("bedtools", "getfasta", "-fi", "seqs.fa", "-bed", "a.bed")
    tool("bgzip", "--index", "seqs.fa")
    shutil.copy("seqs.fa.fai", "seqs.fa.gz.fai")
    assert rows("scan", "m.jaspar", "seqs.fa.gz", *flags) == expected != []
