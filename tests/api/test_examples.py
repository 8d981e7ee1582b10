"""The examples in docs/, which use the shared library."""

import importlib.util
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import JASPAR, PEAKS, PROGRAM, ROOT, fasta, random_records, reverse_complement, rows, write

BUILD = Path(PROGRAM).parent
EXAMPLES = ROOT / "docs/examples"
JNA = Path("/usr/share/java/jna.jar")
WORD = "TTGACGCA"


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def need(present, what):
    if not present:
        pytest.skip(f"{what} is missing")


@pytest.fixture
def planted():
    """The word is in nine sequences of ten, with one base in twenty drawn anew."""
    generator = random.Random(3)
    records = {}
    for i in range(200):
        bases = generator.choices("ACGT", k=40)
        start = generator.randrange(6, 28)
        if i % 10:
            bases[start : start + 8] = [
                b if generator.random() > 0.05 else generator.choice("ACGT") for b in WORD
            ]
        records[f"s{i}"] = "".join(bases)
    return fasta(records)


def holds_the_word(consensus):
    """An optimiser without a shift may leave one end of it outside the matrix."""
    return any(
        part in strand
        for part in (WORD[1:], WORD[:-1])
        for strand in (consensus, reverse_complement(consensus))
    )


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


def test_the_replaced_loop_gets_the_same_numbers_and_the_planted_word():
    difference, consensus = run(BUILD / "example_replace_loop").splitlines()
    assert 0 < float(difference.split()[-1]) < 1e-4
    assert consensus == WORD


def test_a_designed_sequence_holds_every_motif():
    words = ["GATAAGG", "TGACTCAT"]
    rows_of = [
        [f"{base} [{' '.join('20' if b == base else '1' for b in word)}]" for base in "ACGT"]
        for word in words
    ]
    motifs = write(
        "m.jaspar", "".join(f">m{i}\n" + "\n".join(lines) + "\n" for i, lines in enumerate(rows_of))
    )
    sequence = run(BUILD / "example_design_sequence", motifs).strip()
    assert all(word in sequence or reverse_complement(word) in sequence for word in words)


def test_galib_recovers_a_planted_word(planted):
    need(shutil.which("c++") and Path("/usr/include/ga").is_dir(), "GAlib")
    linking = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lmotifscan", "-lga"]
    run("c++", "-w", f"-I{ROOT}/include", EXAMPLES / "with_galib.cpp", *linking, "-o", "example")
    assert holds_the_word(run("./example", planted).strip())


@pytest.mark.parametrize(("name", "module"), [("deap", "deap"), ("pygad", "pygad"), ("pycma", "cma")])
def test_a_python_framework_recovers_a_planted_word(planted, name, module):
    need(importlib.util.find_spec(module), module)
    assert holds_the_word(run(sys.executable, EXAMPLES / f"with_{name}.py", planted).strip())


def test_octave_recovers_a_planted_word(planted):
    need((BUILD / "octave/motifscan.mex").exists(), "the MEX file")
    octave = ["octave-cli", "--no-history", "--path", BUILD / "octave"]
    assert holds_the_word(run(*octave, EXAMPLES / "with_octave.m", planted).strip())


def test_java_recovers_a_planted_word(planted):
    need(shutil.which("javac") and JNA.exists(), "Java with JNA")
    natives = os.pathsep.join(
        map(str, Path("/usr/lib").glob("*/jni"))
    )  # where Debian keeps JNA's own library
    options = [f"-Djna.library.path={BUILD}", f"-Djna.boot.library.path={natives}", "-cp", JNA]
    assert holds_the_word(run("java", *options, EXAMPLES / "WithJna.java", planted).strip())


def test_the_manuals_python_runs(monkeypatch):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/bindings.md").read_text(), re.S)
    monkeypatch.chdir(ROOT)
    auroc, hits = run(sys.executable, "-Wignore", "-c", code + "print(auroc, len(hits))").split()
    assert float(auroc) > 0.6 and int(hits) > 300
