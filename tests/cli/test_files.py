"""Compressed input, motif formats, wrong calls, and output that fails."""

import gzip
import os
import random
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from helpers import (
    JASPAR,
    PROGRAM,
    WORD,
    bgzf_blocks,
    call,
    fasta,
    output,
    random_records,
    refusal,
    rows,
    write,
)

MEME = """MEME version 4

ALPHABET= ACGT

MOTIF X1.1 my factor
letter-probability matrix: alength= 4 w= 2 nsites= 40 E= 0
 0.75 0.25 0 0
 0 0.1 0.2 0.7
MOTIF X2
letter-probability matrix:
 0.5\t0.5\t0\t0"""
COUNTS = ">X1.1 my factor\nA [30 0]\nC [10 4]\nG [0 8]\nT [0 28]\n>X2\n10\n10\n0\n0\n"


@pytest.fixture
def text():
    return Path(fasta(random_records([300000, 50]))).read_bytes()


def hits(path, *flags, **options):
    return call("scan", write("m.jaspar", WORD), path, "--p-value", 0.004, "-q", *flags, **options)


@pytest.mark.parametrize("threads", [1, 3])
def test_compressed_files_and_pipes_read_as_the_plain_file(text, threads):
    expected = hits("seqs.fa").stdout
    assert expected.count(b"\n") > 1000
    for packed in (
        text,
        gzip.compress(text),
        gzip.compress(text[:77]) + gzip.compress(text[77:]),
        b"".join(bgzf_blocks(text)),
    ):
        assert hits(write("any.name", packed), "-t", threads).stdout == expected
        assert hits("-", "-t", threads, stdin=packed).stdout == expected
    padded = hits(write("a.gz", gzip.compress(text) + bytes(700)))
    assert (padded.stdout, b"ignored what follows" in padded.stderr) == (expected, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_kind_of_input_may_be_in_any_marked_encoding(text, encoding):
    texts = {
        "motifs": WORD.replace(">M", ">M \u03b1\U0001f9ec"),
        "sequences": text.decode(),
        "regions": "s0 5 290000\ns1 0 50\n",
        "background": "A 0.24\nC 0.26\nG 0.26\nT 0.24\n",
    }
    line = "scan", "motifs", "sequences", "--regions=regions", "--background=background", "--p-value=0.004"
    for name, content in texts.items():
        write(name, content)
    expected = output(*line)
    assert expected.count("\u03b1\U0001f9ec".encode()) > 1000
    for pack in (bytes, lambda data: gzip.compress(data, 1)):
        for name, content in texts.items():
            write(name, pack(("\ufeff" + content.replace("\n", "\r\n")).encode(encoding)))
        assert output(*line) == expected


@pytest.mark.parametrize("threads", [1, 3])
def test_damaged_compression_is_an_error_that_leaves_no_output(text, threads):
    packed, blocks = gzip.compress(text), bgzf_blocks(text)
    flipped = blocks[5][:900] + bytes([blocks[5][900] ^ 1]) + blocks[5][901:]
    damaged = [
        packed[:2],
        packed[:-1],
        packed[:40000],
        packed[:-8] + bytes(8),
        b"".join(blocks[:-1]),
        b"".join(blocks)[:-900],
        b"".join([*blocks[:5], flipped, *blocks[6:]]),
    ]
    write("old.tsv", "kept")
    for content in damaged:
        result = hits(write("a.gz", content), "-t", threads, "-o", "old.tsv")
        assert result.returncode == 1
        assert b"truncated" in result.stderr or b"corrupt" in result.stderr
        assert Path("old.tsv").read_text() == "kept"
    assert sorted(os.listdir()) == ["a.gz", "m.jaspar", "old.tsv", "seqs.fa"]


def test_meme_and_jaspar_files_of_the_same_counts_score_alike():
    flags = write("a.fa", ">a\nATCGGA\n"), "--p-value", 1
    expected = rows("scan", write("counts.txt", COUNTS), *flags)
    assert {(row[3], row[7]) for row in expected} == {("X1.1", "my factor"), ("X2", "X2")}
    reordered = COUNTS.replace("A [30 0]\nC [10 4]", "C\t10\t4\nA\t30\t0")
    for content in (MEME, MEME.replace("\n", "\r\n"), gzip.compress(MEME.encode()), reordered):
        assert rows("scan", write("other.txt", content), *flags) == expected
    assert {row[3] for row in rows("scan", "counts.txt", *flags, "--motif", "my factor")} == {"X1.1"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "m.txt: no motifs"),
        (">a\nACGTACGT\n", "m.txt:2: this is a sequence"),
        (">X\n>Y\n1\n1\n1\n1\n", "m.txt:1: motif X: no matrix"),
        (COUNTS.replace("[0 8]", "[0 8 1]"), "m.txt:4: motif X1.1: the row for G has 3 counts"),
        (COUNTS.replace("28", "nan"), "m.txt:5: motif X1.1: 'nan' is not a number"),
        (COUNTS.replace("28", "-2.8"), "not log-odds"),
        (">X\n1 0\n1 0\n1 0\n1 0\n", "m.txt:1: motif X: column 2 is all zeros"),
        (">X\n" + ("1 " * 257 + "\n") * 4, "limit of 256 columns"),
        (MEME.replace("w= 2", "w= 3"), "motif X1.1: w= says 3 rows, but there are 2"),
        (MEME.replace("0.75", "75"), "m.txt:7: motif X1.1: a row of probabilities sums to"),
        (MEME + "\nMOTIF X3\n", "m.txt:12: motif X3: no matrix"),
        (MEME.replace("= ACGT", "= ACDEFGHIKLMNPQRSTVWY"), "not protein"),
    ],
)
def test_a_bad_motif_file_is_refused_with_the_place_and_the_cause(content, message):
    assert message in refusal(1, "score", write("m.txt", content), write("a.fa", ">a\nACGT\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A 0.3\nC 0.2\nG 0.5\n", "no frequency for T"),
        ("A 1\nC 0\nG 0\nT 1\n", "between 1e-6 and 1"),
        ("A 1\nC x\n", "b.txt:2: 'x' is not a frequency"),
        ("", "the file is empty"),
        ("A,0,3\n", "b.txt:1: expected a word and its frequency, such as 'AC 0.052', but found more"),
        ("A 1,234\n", "'1,234' is not a frequency"),
        ("A 1\nN 1\n", "b.txt:2: 'N' is not a word"),
        ("A 1\na 1\n", "b.txt:2: 'a' is listed twice"),
    ],
)
def test_a_bad_background_file_is_refused(content, message):
    assert message in refusal(
        1, "score", write("m.txt", WORD), write("a.fa", ">a\nACGT\n"), "--background", write("b.txt", content)
    )


@pytest.mark.parametrize(
    "content",
    [
        "# order 0\nA 4e-1 # the most\nC 0.1\nG 0.2\nU 0.3",
        "base,frequency\nT,30\nG,20\nC,10\nA,40\n,\n",
        'A;0,4\nC;0,1\n"G";"0,2"\nT\t0,3\n',
    ],
)
def test_other_ways_of_writing_a_background_read_alike(content):
    line = "score", write("m.txt", WORD), write("a.fa", ">a\nAACGTT\n"), "--strand", "forward", "--background"
    assert rows(*line, write("b.txt", content)) == rows(*line, ".4,.1,.2,.3")


@pytest.mark.parametrize(
    "line",
    [
        "frobnicate",
        "scan m.txt",
        "scan m.txt a.fa --p-val 0.1",
        "scan m.txt a.fa --p-value 2",
        "scan m.txt a.fa --p-value 0.1 --min-score 3",
        "scan m.txt a.fa --threads many",
        "scan m.txt a.fa --output",
        "scan m.txt a.fa --device gpu",
        "scan m.txt a.fa --motif nobody",
        "scan m.txt a.fa --format npy",
        "scan m.txt a.fa --shard 0/2",
        "scan m.txt a.fa --center 10",
        "scan m.txt a.fa --index -o hits.tsv",
        "scan m.txt a.fa --q-values --format bed",
        "scan m.txt a.fa -o a.fa",
        "scan m.txt a.fa -o m.txt",
        "scan - -",
        "score m.txt a.fa --order 2",
        "score m.txt a.fa --background 1,1,1",
        "score m.txt a.fa --background 1,0,0,1",
        "score m.txt a.fa --p-value 0.1",
        "score m.txt a.fa --format matrix",
        "background a.fa --order 6",
        "score m.txt a.fa --reduce best --index -o a.tsv.gz",
        "scan m.txt /dev/stdin --shard 1/2",
        "discover a.fa -o -",
        "discover - --control -",
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(line):
    write("m.txt", WORD)
    write("a.fa", ">a\nACGT\n")
    assert refusal(2, *line.split()).startswith("motifscan: ")
    assert Path("a.fa").read_text() == ">a\nACGT\n"


def test_every_command_has_help_with_examples():
    listed = call("--help").stdout.decode().partition("Commands:\n")[2].partition("\n\n")[0]
    names = [line.split()[0] for line in listed.splitlines()]
    assert {"discover", "score", "scan", "background", "devices"} <= set(names)
    for name in names:
        assert f"Examples:\n  motifscan {name}".encode() in output(name, "--help")


def test_a_gpu_that_is_asked_for_and_absent_is_an_error():
    inputs = write("m.txt", WORD), write("a.fa", ">a\nACGT\n")
    assert "cannot use the GPU: " in refusal(
        1, "score", *inputs, "--device", "cuda", env={"CUDA_VISIBLE_DEVICES": ""}
    )
    assert "MOTIFSCAN_SIMD" in refusal(2, "score", *inputs, env={"MOTIFSCAN_SIMD": "mmx"})


def test_two_records_of_one_name_are_both_scored_with_one_warning():
    result = hits(write("a.fa", ">a\nAACG\n>a\nAACG\n"), "a.fa")
    assert (result.stdout.count(b"\na\t"), result.stderr.count(b"\n")) == (4, 1)


def test_a_write_error_is_reported_and_leaves_no_file(text):
    assert b"No space left" in hits("seqs.fa", "-o", "/dev/full").stderr
    result = hits(
        "seqs.fa", "-o", "a.tsv", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert (result.returncode, b"a.tsv: cannot write" in result.stderr) == (1, True)
    assert sorted(os.listdir()) == ["m.jaspar", "seqs.fa"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_mid_write_leaves_the_earlier_file_alone(text, number):
    """The pipe holds far less than the text, so most of that has been scored when the signal comes."""
    line = (
        "scan",
        write("m.jaspar", WORD),
        "-",
        "--p-value=1",
        "--chunk-size=1000",
        "-o",
        write("a.tsv", "old"),
    )
    with subprocess.Popen(
        [PROGRAM, *line],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(text * 2)
        process.stdin.flush()
        opened = [path.stat() for path in Path(f"/proc/{process.pid}/fd").iterdir()]
        assert max(facts.st_size for facts in opened) > 1 << 20
        process.send_signal(number)
        assert process.wait() == -number
    assert Path("a.tsv").read_text() == "old"
    assert sorted(os.listdir()) == ["a.tsv", "m.jaspar", "seqs.fa"] or number == signal.SIGKILL


def test_a_signal_removes_a_draft_that_has_a_name(text):
    """Only a file system like NFS makes the command name a draft, so it inherits one here."""

    def open_draft():
        os.set_inheritable(os.open(f"a.tsv.0.{os.getpid()}.part", os.O_WRONLY | os.O_CREAT), True)

    line = PROGRAM, "background", "-", "-o", "a.tsv"
    with subprocess.Popen(line, stdin=subprocess.PIPE, preexec_fn=open_draft, close_fds=False) as process:
        process.stdin.write(text)
        process.stdin.flush()
        assert f"a.tsv.0.{process.pid}.part" in os.listdir()
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert os.listdir() == ["seqs.fa"]


def test_an_output_that_is_standard_input_is_refused():
    with Path(write("a.fa", ">a\nAACG\n")).open() as file:
        result = subprocess.run([PROGRAM, "background", "-", "-o", "a.fa"], stdin=file, capture_output=True)
    assert (result.returncode, b"both an input and the output" in result.stderr) == (2, True)
    assert Path("a.fa").read_text() == ">a\nAACG\n"


@pytest.mark.parametrize("reduction", [[], ["--reduce", "best"]])
@pytest.mark.parametrize("name", ["motifs", "genome", "peaks"])
def test_the_labels_of_an_array_never_replace_an_input(name, reduction):
    files = {"motifs.tsv": WORD, "genome.tsv": ">a\nAACGT\n", "peaks.tsv": "a\t0\t5\n"}
    motifs, genome, peaks = (write(*file) for file in files.items())
    line = "score", motifs, genome, "--regions", peaks, *reduction, "--format", "npy", "-o", name
    assert f"{name}.tsv is both an input and the output" in refusal(2, *line)
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_discover_takes_regions_from_a_pipe(text):
    regions = "".join(f"s0 {start} {start + 50}\n" for start in range(0, 9000, 100))
    line = "discover", "seqs.fa", "--motifs=1", "--generations=1", "--fitness=discriminative", "--known=none"
    output(*line, "--regions", write("a.bed", regions), "-o", "file")
    output(*line, "--regions", "-", "-o", "pipe", stdin=regions.encode())
    assert Path("file/sites.tsv").read_text().count("\ns0\t") > 0
    for name in ("motifs.meme", "sites.tsv"):
        assert Path("pipe", name).read_text() == Path("file", name).read_text()


def test_a_closed_pipe_ends_the_run_quietly(text):
    with subprocess.Popen(
        [PROGRAM, "score", JASPAR, "seqs.fa", "--device", "cpu"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdout.readline().startswith(b"#sequence")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("line", [60, 511, 10**7])
def test_reading_ahead_changes_no_row_and_no_line_number(line):
    """A file of several megabytes on eight threads is encoded in blocks; lines of 512 bytes fit them."""
    generator = random.Random(line)
    text = b">a".ljust(511) + b"\n"
    for length, end in (
        (2_200_000, b";" + b"ACGT" * 300_000 + b"\n"),
        (900_000, b">b\r\n"),
        (1_700_000, b""),
    ):
        bases = generator.randbytes(length).translate(b"ACGTacgt" * 31 + b"AAAAAAN-")
        text += b"".join(bases[i : i + line] + b"\n" for i in range(0, length, line)) + end
    for flags in ([], ["--skip-masked", "--shard", "2/3"]):
        expected = hits(write("a.fa", text), "-t", 1, *flags).stdout
        assert expected.count(b"\n") > 500
        assert hits("a.fa", "-t", 8, *flags).stdout == expected
    assert b"truncated" in hits(write("a.gz", gzip.compress(text, 0)[:-9]), "-t", 8).stderr
    lines = text.count(b"\n")
    assert f"a.fa:{lines + 1}: digit".encode() in hits(write("a.fa", text + b"AC1"), "-t", 8).stderr
