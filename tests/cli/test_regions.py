import gzip
import itertools
import os
import shutil
import struct
from pathlib import Path

import pytest

from helpers import (
    WORD,
    bgzf_blocks,
    call,
    fasta,
    output,
    random_records,
    refusal,
    reverse_complement,
    rows,
    some_motifs,
    write,
)

GENOME = random_records([3000, 500, 90000])
BED = "s2\t70000\t70400\tfar\t0\t-\ns0\t900\t1500\tb\t0\t+\ns0\t100\t1000\ta\t0\t-\n"
BED += "s0\t1500\t1600\t.\ns2\t89900\t90000\tlast\n"
MERGED = [("s0", 100, 1600), ("s2", 70000, 70400), ("s2", 89900, 90000)]
LINES = [line.split("\t") for line in BED.splitlines()]
LOOSE = "--p-value", 0.01


@pytest.fixture
def inputs():
    return [some_motifs(200), fasta(GENOME)]


def inside(row, intervals):
    return any(
        row[0] == name and int(row[1]) >= int(start) and int(row[2]) <= int(end)
        for name, start, end in intervals
    )


def write_index(path, line=60):
    """A .fai as samtools would write it for helpers.fasta."""
    entries, offset = [], 0
    for record in Path(path).read_text().split(">")[1:]:
        header, _, body = record.partition("\n")
        length = len(body.replace("\n", ""))
        entries.append(f"{header.split()[0]}\t{length}\t{offset + len(header) + 2}\t{line}\t{line + 1}\n")
        offset += len(record) + 1
    write(path + ".fai", "".join(entries))


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(
    "job", [["scan", *LOOSE], ["score", "--motif", "MA0002.3", "--background", "markov.bg"]]
)
def test_merged_regions_have_the_whole_genomes_rows_once(inputs, job, indexed):
    output("background", inputs[1], "--order", 5, "-o", "markov.bg")
    expected = [row for row in rows(*job, *inputs) if inside(row, MERGED)]
    if indexed:
        write_index(inputs[1])
    assert len(expected) > 100
    assert rows(*job, *inputs, "--regions", write("a.bed", BED)) == expected
    shards = [
        rows(*job, *inputs, "--regions", "a.bed", "--shard", f"{i}/3", "--chunk-size", 99) for i in (1, 2, 3)
    ]
    assert [row for shard in shards for row in shard] == expected


@pytest.mark.parametrize("strand", ["both", "forward"])
def test_each_line_is_a_sequence_of_a_reduction(inputs, strand):
    flags = "--reduce", "best", "--strand", strand, "--motif", "MA0002.3", "--background", ".4,.1,.2,.3"
    found = rows("score", *inputs, *flags, "--regions", write("a.bed", BED), "--chunk-size", 250)
    assert [row[6] for row in found] == ["far", "b", "a", "s0:1500-1600", "last"]
    for row, (name, start, end, *rest) in zip(found, LINES, strict=True):
        bases, flipped = GENOME[name][int(start) : int(end)], strand == "forward" and "-" in rest
        [alone] = rows(
            "score",
            inputs[0],
            fasta({name: reverse_complement(bases) if flipped else bases}, "cut.fa"),
            *flags,
        )
        first = int(end) - int(alone[2]) if flipped else int(start) + int(alone[1])
        assert row[:6] == [name, str(first), str(first + 9), *alone[3:5], "-" if flipped else alone[5]]


@pytest.mark.parametrize("job", [["scan", *LOOSE], ["score", "--motif", "MA0002.3"]])
def test_forward_means_a_regions_own_strand(inputs, job):
    allowed = {"-": [("s0", 100, 1000), ("s2", 70000, 70400)], "+": [("s0", 900, 1600), ("s2", 89900, 90000)]}
    expected = [row for row in rows(*job, *inputs) if inside(row, allowed[row[5]])]
    assert rows(*job, *inputs, "--regions", write("a.bed", BED), "--strand", "forward") == expected


def test_q_values_count_only_the_windows_on_a_regions_own_strand():
    inputs = (
        write("m.jaspar", WORD),
        write("a.fa", ">a\nCGTTGGGGGGGG\n"),
        "--regions",
        write("a.bed", "a 0 8 x 0 -\na 6 12 y 0 +\n"),
    )
    [row] = rows("scan", *inputs, "--p-value", 0.004, "--strand", "forward", "--q-values")
    assert row[9] == f"{(5 + 3) / 256:.3g}"


def test_center_takes_the_summit_or_the_middle_and_stops_at_the_ends(inputs):
    peaks = "s0\t1000\t1400\tp\t0\t.\t1\t1\t1\t30\ns0\t1000\t1401\tq\t0\t.\t1\t1\t1\t-1\n"
    peaks += "s1\t0\t20\ns1\t480\t500\n"
    found = rows(
        "score",
        *inputs,
        "--motif",
        "MA0002.3",
        "--reduce",
        "count",
        *LOOSE,
        "--regions",
        write("a.bed", peaks),
        "--center",
        101,
    )
    assert [row[1:3] for row in found] == [["980", "1081"], ["1150", "1251"], ["0", "61"], ["440", "500"]]


@pytest.mark.parametrize(
    "text",
    [
        "track name=x\nbrowser hide all\n# a note\n" + BED,
        "chrom\tstart\tend\n" + BED,
        BED.replace("\t", "  "),
        "\ufeff" + BED.replace("\n", "\r\n"),
        gzip.compress(BED.encode()),
        BED.replace("\t", ",") + ",,,\n",
        BED.replace("\t", " ; "),
        "End,x,Start,chr,name,score,strand\n"
        + "".join(",".join([end, "0", start, name, *rest]) + "\n" for name, start, end, *rest in LINES),
        "".join(" ".join(f'"{field}"' for field in line) + "\n" for line in LINES),
        BED.replace("70000", "7e4").replace("1500", "1500.0").replace("90000", "9.0000E+04"),
    ],
)
def test_other_ways_of_writing_regions_read_alike(inputs, text):
    line = "score", *inputs, "--reduce", "best", "--regions"
    assert rows(*line, write("other.bed", text)) == rows(*line, write("a.bed", BED))


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("s0\t9\t5", "a.bed:2: 9 to 5 is no interval: the start is after the end"),
        ("s0\t-1\t5", "a.bed:2: -1 to 5 is no interval: the start is negative"),
        ("s0\t1.2E+03\t2000", "a.bed:2: the start, '1.2E+03', may have been rounded"),
        ("s2\t0\t1.234e+04", "a.bed:2: the end, '1.234e+04', may have been rounded"),
        ("s0\t1,000\t2,000", "a.bed:2: expected the start in column 2, as a whole number, but found '1,000'"),
        ("s0 1,000 2,000", "but found '1,000'"),
        ("s0\t0\t2.5", "expected the end in column 3"),
        ("s0:5-9", "a.bed:2: expected a sequence name, a start and an end, but found only 's0:5-9'"),
        ("s0\t0\t2000000000000000000", "the end is past the limit of 2^60"),
        ("s1\t400\t501", "a.bed:2: the region ends at 501, but 's1' has 500 bases"),
        ("chrS1\t0\t5", "a.bed:2: no sequence is named 'chrS1'; the genome spells it 's1'"),
    ],
)
def test_a_bad_region_is_refused_by_its_line(inputs, line, message, indexed):
    if indexed:
        write_index(inputs[1])
    assert message in refusal(1, "scan", *inputs, "--regions", write("a.bed", f"s0\t0\t9\n{line}\n"))


def test_quoted_names_keep_their_separators_and_lose_their_tabs(inputs):
    lines = [
        "s0,0,50,my best peak",
        's0,0,50,"a, ""b"" c"',
        's0\t0\t50\t"a\tb"\t0',
        's0\t0\t50\t5" end',
        's0\t0\t50\t"a"b, c;d',
    ]
    flags = "--motif", "MA0002.3", "--reduce", "best", "--regions", write("a.bed", "\n".join(lines))
    assert [row[6] for row in rows("score", *inputs, *flags)] == [
        "my best peak",
        'a, "b" c',
        "a b",
        '5" end',
        '"a"b, c;d',
    ]


def test_a_heading_in_another_order_must_name_its_columns(inputs):
    table = write("a.tsv", "start end contig\n0 9 s0\n")
    assert "must name the columns 'chrom'" in refusal(1, "scan", *inputs, "--regions", table)


def test_a_heading_places_the_strand_and_warns_of_counting_from_one():
    table = write("a.csv", "seqnames,start,end,width,strand\na,0,8,9,-\n")
    inputs = write("m", WORD), write("a.fa", ">a\nAACGCGTT\n"), "--regions", table
    result = call("scan", *inputs, "--p-value", 0.004, "--strand", "forward", "--format", "bed")
    assert result.stdout == b"a\t4\t8\tM\t24\t-\n"
    assert b"a.csv:1: tables with a 'width' often count from 1" in result.stderr


def test_a_summit_outside_its_peak_is_refused(inputs):
    peak = write("a.bed", "s0 1000 1400 p 0 . 1 1 1 1030\n")
    assert "a.bed:1: the summit, 1030" in refusal(1, "scan", *inputs, "--regions", peak, "--center", 9)


def test_both_spellings_of_the_mitochondrion_are_shown():
    line = "scan", "ACGT", write("a.fa", ">1\nA\n>MT\nA\n"), "--regions", write("a.bed", "chrM 0 1\n")
    assert "named 'chrM'; the genome spells it 'MT'" in refusal(1, *line)


def test_a_region_on_a_repeated_name_is_refused(inputs):
    assert "second record is named 's1'" in refusal(
        1, "scan", *inputs, fasta({"s1": "ACGT"}, "b.fa"), "--regions", write("a.bed", "s1\t0\t4\n")
    )


@pytest.mark.parametrize(
    ("records", "line"),
    [
        (GENOME, 70),
        (GENOME | {"s0": GENOME["s0"][:2000]}, 60),
        (GENOME | {"s2": GENOME["s2"] + "ACGT"}, 60),
        ({"s0": GENOME["s0"], "s9": GENOME["s1"], "s2": GENOME["s2"], "s1": "ACGT"}, 60),
    ],
)
def test_a_stale_index_is_not_believed(inputs, records, line):
    write_index(inputs[1])
    fasta(records, line=line)
    os.utime(inputs[1] + ".fai")
    shutil.copy(inputs[1], "copy.fa")
    for flags in (["--regions", write("a.bed", BED + "s1\t0\t4\n")], ["--shard", "2/2"]):
        assert rows("scan", *inputs, *LOOSE, *flags) == rows("scan", inputs[0], "copy.fa", *LOOSE, *flags)


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-8"), ("\n", "utf-16")]
)
def test_an_index_that_was_saved_another_way_gives_the_right_bases(inputs, line_end, encoding):
    line = "scan", *inputs, *LOOSE, "--regions", write("a.bed", BED)
    expected = rows(*line)
    write_index(inputs[1])
    index = Path(inputs[1] + ".fai")
    index.write_bytes(index.read_text().replace("\n", line_end).encode(encoding))
    assert rows(*line) == expected


@pytest.mark.parametrize("region", ["a 7 14", "a 0 14", "a 4 5", "a 9 10"])
def test_ragged_lines_behind_an_index_that_fits_both_ends_are_not_misread(region):
    write("a.fa", ">a\r\nACGT\r\na\r\nACGT\r\nacgNT")
    write("a.fa.fai", "a\t14\t4\t4\t6\n")
    assert "is not as the index says" in refusal(1, "score", "A", "a.fa", "--regions", write("a.bed", region))


@pytest.mark.parametrize("fault", [None, "longer record", "fewer blocks", "other blocks", "cut", "empty"])
def test_bgzf_is_read_through_its_indexes_only_if_both_fit(inputs, fault):
    """Only streaming meets the digit, which lies outside every region."""
    line = "scan", *inputs, *LOOSE, "--regions", write("a.bed", BED)
    expected = rows(*line)
    write_index(fasta(GENOME | {"s2": GENOME["s2"] + "A" * 600 * (fault == "longer record")}))
    fasta(GENOME | {"s2": GENOME["s2"][:500] + "7" + GENOME["s2"][501:]})
    blocks = bgzf_blocks(Path(inputs[1]).read_bytes(), 997)
    write(inputs[1], b"".join(blocks))
    starts = list(itertools.accumulate(map(len, blocks[: 9 if fault == "fewer blocks" else -2])))
    step = 700 if fault == "other blocks" else 997
    pairs = b"".join(struct.pack("<2Q", start, step * (i + 1)) for i, start in enumerate(starts))
    write(inputs[1] + ".gzi", (struct.pack("<Q", len(starts)) + pairs)[: {"cut": -1, "empty": 0}.get(fault)])
    os.utime(inputs[1] + ".fai")
    if fault:
        assert "digit" in refusal(1, *line)
    else:
        assert rows(*line) == expected


def test_an_index_that_points_past_any_file_is_passed_over():
    """The seek fails, after which the address sanitizer must find no leak."""
    write("a.fa", ">a\nACGT\nAC\n")
    write("a.fa.fai", f"a\t{2**47}\t3\t4\t5\n")
    assert len(rows("score", "A", "a.fa", "--regions", write("a.bed", "a 0 6\n"))) == 12


def test_a_sound_index_spares_reading_the_rest(inputs):
    """The damage lies outside every region, where only streaming would meet it."""
    expected = rows("scan", *inputs, *LOOSE, "--regions", write("a.bed", BED))
    fasta(GENOME | {"s2": GENOME["s2"][:500] + "7" + GENOME["s2"][501:]})
    assert "digit" in refusal(1, "scan", *inputs, *LOOSE, "--regions", "a.bed")
    write_index(inputs[1])
    assert rows("scan", *inputs, *LOOSE, "--regions", "a.bed") == expected


def test_regions_are_found_in_gzip_in_a_pipe_and_across_files(inputs):
    flags = *LOOSE, "--regions", write("a.bed", BED)
    expected = rows("scan", *inputs, *flags)
    packed = gzip.compress(Path(inputs[1]).read_bytes())
    assert rows("scan", inputs[0], "-", *flags, stdin=packed) == expected
    write_index(fasta({"s2": GENOME["s2"]}, "second.fa"))
    assert rows("scan", inputs[0], fasta({"s0": GENOME["s0"]}, "first.fa"), "second.fa", *flags) == expected
    assert not Path("first.fa.fai").exists()


def test_a_background_can_come_from_regions_alone(inputs):
    cut = fasta({f"{name}-{start}": GENOME[name][start:end] for name, start, end in MERGED}, "cut.fa")
    assert output("background", inputs[1], "--order", 1, "--regions", write("a.bed", BED)) == output(
        "background", cut, "--order", 1
    )
