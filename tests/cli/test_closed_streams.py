"""A run that starts with a standard stream closed, as some daemons and schedulers leave them."""

import os
from pathlib import Path

from helpers import WORD, call, fasta, output, refusal, write


def closed(stream):
    return {"preexec_fn": lambda: os.close(stream)}


def test_warnings_stay_out_of_the_results_without_standard_error():
    line = "scan", write("m", WORD), fasta({"a": "AACGAACG"})
    assert b"warning" in call(*line).stderr  # no window of 4 bases reaches the default p-value
    assert call(*line, "-o", "a.tsv", **closed(2)).returncode == 0
    assert Path("a.tsv").read_bytes() == output(*line)


def test_a_closed_standard_input_is_not_taken_for_another_file():
    line = "variants", write("m", WORD), fasta({"a": "AACGAACG"}), "-", "-o", "a.tsv"
    assert "standard input: cannot" in refusal(1, *line, **closed(0))


def test_a_closed_standard_output_is_an_error():
    line = "scan", write("m", WORD), fasta({"a": "AACGAACG"})
    assert "standard output: cannot write" in refusal(1, *line, **closed(1))
    assert "/dev/stdout: cannot write" in refusal(1, *line, "-o", "/dev/stdout", **closed(1))
