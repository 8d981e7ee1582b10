"""The examples in docs/, which are linked to the shared library."""

import subprocess
from pathlib import Path

from helpers import JASPAR, PEAKS, PROGRAM, fasta, random_records, rows

BUILD = Path(PROGRAM).parent


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_fitness_example_finds_a_planted_word():
    positives = {name: bases + "GATC" for name, bases in random_records([30] * 200).items()}
    word, auroc = run(
        BUILD / "example_fitness", fasta(positives), fasta(random_records([34] * 200, 2), "controls.fa")
    ).split()
    assert word == "GATC" and float(auroc) > 0.9


def test_the_hits_example_prints_the_commands_hits():
    expected = [[row[0], row[1], row[3], row[6]] for row in rows("scan", JASPAR, PEAKS, "--p-value", 1e-6)]
    assert len(expected) > 100
    assert [line.split("\t") for line in run(BUILD / "example_hits", JASPAR, PEAKS).splitlines()] == expected
