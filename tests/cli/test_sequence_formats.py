"""FASTA, FASTQ and .2bit as people bring them, and what is none of these."""

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
from pathlib import Path

import pytest
from sequence_files import as_fasta, as_fastq, as_twobit

from helpers import SHARED, WORD, bgzf_blocks, call, output, random_records, refusal, rows, some_motifs, write

RECORDS = random_records([3001, 0, 2, 140003, 502]) | {"gaps": "NNNNnnAACGacgtNNaacgTTNN" * 400}
FORMS = {
    "fastq": as_fastq(RECORDS),
    "wrapped fastq": as_fastq(RECORDS, 61),
    "fastq with CR": as_fastq(RECORDS, 7).replace(b"\n", b"\r").rstrip(),
    "fastq in UTF-16": as_fastq(RECORDS).decode().replace("\n", " \r\n").encode("utf-16"),
    "2bit": as_twobit(RECORDS),
    "big-endian 2bit": as_twobit(RECORDS, ">"),
    "long 2bit": as_twobit(RECORDS, "<", 1),
    "long big-endian 2bit": as_twobit(RECORDS, ">", 1),
}
REGIONS = "s3 65530 140003 a 0 -\ngaps 5 9000\ns0 1 2998\ns3 3 70\ns1 0 0\n"


def hits(sequences, *flags):
    """Each hit of AACG, as its sequence, start, end, strand and site."""
    found = rows("scan", write("m", WORD), write("a.fa", sequences), "--p-value", 0.004, *flags)
    return [" ".join([*row[:3], row[5], row[8]]) for row in found]


@pytest.mark.parametrize("form", FORMS)
def test_every_format_reads_as_the_fasta_file(form):
    scan = "scan", some_motifs(400), "--p-value", 0.005
    best = "score", "motifs.jaspar", "--reduce", "best"
    content, plain, bed = FORMS[form], write("a.fa", as_fasta(RECORDS)), write("a.bed", REGIONS)
    for line in (
        scan,
        (*scan, "--skip-masked", "--chunk-size", 997, "--shard", "2/3"),
        (*best, "--regions", bed, "--skip-masked", "--strand", "forward"),
        ("background", "--order", 2),
    ):
        expected = output(*line, plain)
        assert expected.count(b"\n") > 10
        assert output(*line, write("any.name", content)) == expected
    for line in ((*scan, "--q-values"), (*scan, "--regions", bed)):
        expected = output(*line, plain)
        assert output(*line, "-", stdin=content) == expected
        assert output(*line, write("a.gz", b"".join(bgzf_blocks(content))), "-t", 2) == expected


def test_the_other_commands_read_every_format():
    vcf = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    write("a.vcf", vcf + "".join(f"gaps\t{8 + 24 * i}\t.\tA\tC\t.\t.\t.\n" for i in range(20)))
    regions = "--regions", write("a.bed", "".join(f"s3 {i}00 {i}60\n" for i in range(1, 50)))
    quick = "--motifs=1", "--width=5", "--generations=0", "--fitness=discriminative", "--known=none"
    results = []
    for content in (as_fasta(RECORDS), FORMS["fastq in UTF-16"], FORMS["long big-endian 2bit"]):
        motif, sequences = write("m", WORD), write("a", content)
        output("discover", sequences, *regions, *quick, "-o", "out")
        results.append(
            [
                Path("out/motifs.meme").read_bytes(),
                output("enrich", some_motifs(80), sequences, *regions),
                output("variants", motif, sequences, "a.vcf", "--p-value", 0.004),
                call("fimo", "--text", "--thresh", 0.01, motif, sequences).stdout,
            ]
        )
    assert min(result.count(b"\n") for result in results[0]) > 10
    assert results[2] == results[1] == results[0]


def test_a_2bit_record_may_lie_past_4_gb():
    head, rest = as_twobit({"far": "GGAACGT"}, version=1, gap=5 << 30)
    with Path("a.2bit").open("wb") as file:
        file.write(head)
        file.seek(len(head) + (5 << 30))
        file.write(rest)
    assert [row[:3] for row in rows("scan", write("m", WORD), "a.2bit", "--p-value", 0.004)] == [
        ["far", "2", "6"]
    ]
    Path("a.2bit").unlink()


@pytest.mark.parametrize(
    ("sequences", "expected"),
    [
        (">a\naacg\n", ["a 0 4 + AACG"]),
        (">a\nAACGKBNAACG\n>b\nARCG\n", ["a 0 4 + AACG", "a 7 11 + AACG"]),
        (">a\nA A\tCG\n", ["a 0 4 + AACG"]),
        (">e\n>short\nAAC\n>a\nGGAACG", ["a 2 6 + AACG"]),
        (">a\nCGTTGGGGGG\n", ["a 0 4 - AACG"]),
        (">c:4-8\nAACG\n", ["c:4-8 0 4 + AACG"]),
        (">a " + "long " * 60000 + "\nAACG\n", ["a 0 4 + AACG"]),
        ("@a\nAACG\n+\n>>>>\n>b\nAACG\n@c\nAA\nCG\n+c\n@@\n++\n", [f"{n} 0 4 + AACG" for n in "abc"]),
    ],
    ids=range(8),
)
def test_small_inputs_have_the_hits_that_one_finds_by_eye(sequences, expected):
    assert hits(sequences) == expected


def test_a_name_like_a_url_is_a_local_path():
    Path("file:").mkdir()
    write("file:/a.fa", ">a\nAACG\n")
    write("file:/a.fa.fai", "a\t4\t3\t4\t5\n")
    flags = "--p-value", 0.004, "--regions", write("data:,a", "a 0 4\n")
    output("scan", write("m", WORD), "file://a.fa", *flags, "-o", "file://a.bed.gz", "--index")
    assert gzip.decompress(Path("file:/a.bed.gz").read_bytes()).startswith(b"a\t0\t4\t")
    assert Path("file:/a.bed.gz.tbi").exists()


def archive(kind):
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w") as file:
            file.writestr("a.fa", ">a\nACGT\n")
    else:
        with tarfile.open(fileobj=stream, mode="w:gz", format=kind) as file:
            file.addfile(tarfile.TarInfo("a.fa"))
    return stream.getvalue()


FOREIGN = [
    (bz2.compress(b">a\nACGT\n"), "a bzip2 file"),
    (lzma.compress(b">a\nACGT\n"), "an xz file"),
    (b"\x28\xb5\x2f\xfd\x04\x58", "a zstd file"),
    (archive("zip"), "a zip file"),
    (archive(tarfile.GNU_FORMAT), "a tar archive"),
    (archive(tarfile.USTAR_FORMAT), "a tar archive"),
    (gzip.compress(gzip.compress(b">a\nACGT\n")), "gzipped twice"),
    (b"".join(bgzf_blocks(b"BAM\1\0\0\0\0")), "a BAM file"),
    (b"@HD\tVN:1.6\n", "a SAM file"),
    (b"{\\rtf1\\ansi >a", "rich text"),
    (b"\n<!DOCTYPE HTML PUBLIC>\n<title>404</title>", "an HTML page"),
    (">a\nACGT\n".encode("utf-16-le"), "UTF-16 without a byte order mark"),
    (">a\nACGT\n".encode("utf-16")[:-1], "ends inside a character"),
    (b"\xff\xfe>\0\0\xdc\n\0", "starts as UTF-16LE text, but is not"),
]


@pytest.mark.parametrize(("content", "message"), FOREIGN, ids=[message for _, message in FOREIGN])
def test_a_foreign_file_is_named_in_the_place_of_any_input(content, message):
    motifs, sequences, bad = write("m", WORD), write("a.fa", ">a\nACGT\n"), write("bad", content)
    for line in (
        ["scan", motifs, bad],
        ["scan", bad, sequences],
        ["scan", motifs, sequences, "--regions", bad],
        ["score", motifs, sequences, "--background", bad],
        ["discover", bad],
    ):
        assert message in refusal(1, *line)


def patched(offset, number):
    """Two records, at 28 and 62. The first has its length, two blocks of N, and none masked."""
    content = bytearray(as_twobit({"a": "ANNCGNTT", "b": "A"}))
    struct.pack_into("<I", content, offset, number)
    return bytes(content)


PROTEIN = "MEEPQSDPSVEPPLSQETFSDLWKLLPENNVLSPLPSQAMDDLMLSPDDIEQWF"
BROKEN = [
    ("@a\nACGT\n+\nIII", "a:1: 'a' has 4 bases, but not as many qualities"),
    ("@a\nACGT\n+\nIII\n@bb\nAC\n+\nII\n", "a:1: 'a' has 4 bases, but not"),
    ("@a\nACGT\n+\nII\n@b\nAC\n+\nII\n", "a:6: expected a line like '@name'"),
    ("@a\nA\n+\nI\n@b\nACGT\n", "a:5: 'b' has no '+' line"),
    ("@a\nACGT\n@b\nAC\n+\nII\n", "a:3: a new record, but 'a' has had no '+' line"),
    ("@a\nACGT\n+\nII\0\0", "a:4: byte 0x00 among qualities"),
    (">a\nACGT\n>b\0\0\0\0ACGT\n", "a:3: byte 0x00 in a header"),
    (">a\nACGT\0\0\0\0", "a:2: byte 0x00 in a sequence line"),
    (f">a\nACGT\n>p\n{PROTEIN}\n", "a:3: 'p' is a protein"),
    ("LOCUS       AB000001\n", "a:1: text before the first header; is this a GenBank"),
    ("\nACGT\n", "a:2: text before the first header; is a line like '>name' missing?"),
    ("MEME version 4\n", "Motifs come first"),
    ("AC  M00001\nXX\n", "Motifs come first"),
    ("chr1\t0\t9\n", "a table of regions"),
    ("##fileformat=VCFv4.2\n", "this is a VCF file"),
    (gzip.compress(b""), "the file is empty"),
    (as_twobit({}), "the .2bit file is empty"),
    (patched(4, 2), "of version 2"),
    (patched(8, 2**32 - 1), "truncated or corrupt"),
    (patched(28, 2**32 - 1), "truncated or corrupt"),
    (patched(32, 2**32 - 1), "truncated or corrupt"),
    (patched(40, 0), "'a' has blocks out of order"),
    (patched(48, 4), "'a' has blocks out of order or past its end"),
    (patched(24, 28), "'b' overlaps another record"),
]


@pytest.mark.parametrize(("content", "message"), BROKEN, ids=range(len(BROKEN)))
def test_a_broken_file_is_refused_with_the_place_and_the_cause(content, message):
    assert message in refusal(1, "scan", write("m", WORD), write("a", content), "-o", "hits.tsv")
    assert not Path("hits.tsv").exists()


@pytest.mark.parametrize("form", [as_fasta, as_fastq, as_twobit])
def test_motifs_and_sequences_the_wrong_way_round_are_told_so(form):
    sequences = write("a", form({"a": "ACGTACGT"}))
    assert "motifs come first" in refusal(1, "scan", sequences, write("m", WORD))


def test_an_index_does_not_let_a_protein_through():
    write("p.fa", f">p\n{PROTEIN}\n")
    write("p.fa.fai", "p\t54\t3\t54\t55\n")
    assert "protein" in refusal(1, "scan", write("m", WORD), "p.fa", "--regions", write("a.bed", "p 0 9\n"))


def test_a_name_that_a_2bit_file_repeats_draws_the_warning():
    result = call("scan", write("m", WORD), write("a.2bit", as_twobit({"a": "A"})), "a.2bit", "-q")
    assert b"warning: a.2bit: a second record is named 'a'" in result.stderr


def read_by_biopython(path):
    from Bio import SeqIO

    if path.suffix == ".2bit":
        return read_by_biopython(path.parent / "twobit.fa")[: 5 if "long" in path.name else 6]
    content = path.read_bytes()
    text = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode()
    records = SeqIO.parse(io.StringIO(text, newline=None), "fastq" if text[0] == "@" else "fasta")
    return [(record.id or ".", str(record.seq)) for record in records]


@pytest.mark.skipif(not (SHARED / "data/fasta").is_dir(), reason="there is no ../shared")
def test_real_files_have_the_bases_that_biopython_reads():
    pytest.importorskip("Bio")
    endings = {".fa", ".fna", ".fq", ".fastq", ".gz", ".bgz", ".2bit"}
    paths = [path for path in (SHARED / "data/fasta").iterdir() if path.suffix in endings]
    assert len(paths) >= 25
    any_base = write("m", ">N\nA [1]\nC [1]\nG [1]\nT [1]\n")
    for path in paths:
        expected = [
            [name, str(start), base]
            for name, bases in read_by_biopython(path)
            for start, base in enumerate(bases.replace("U", "T"))
            if base in "ACGT"
        ]
        found = rows("scan", any_base, path, "--min-score", -1, "--strand", "forward", "--skip-masked")
        assert [[row[0], row[1], row[8]] for row in found] == expected, path.name
