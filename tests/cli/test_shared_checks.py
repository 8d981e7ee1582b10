"""The reference checks and sample files in ../shared, where that folder is present."""

import csv
import subprocess
import sys

import pytest

from helpers import PROGRAM, SHARED, fasta, rows, some_motifs, usable_paths, write

pytestmark = pytest.mark.skipif(not (SHARED / "checks").is_dir(), reason="../shared is absent")


@pytest.mark.parametrize(("job", "step"), [("score", 220), ("best", 20), ("scan", 10)])
def test_every_back_end_agrees_with_the_oracle(job, step, monkeypatch):
    lines = (SHARED / "data/fasta/klf1_masked.fa").read_text().splitlines(keepends=True)
    inputs = some_motifs(step), write("some.fa", "".join(lines[:90]))
    for name, flags, env in usable_paths():
        monkeypatch.setenv("MOTIFSCAN_SIMD", env.get("MOTIFSCAN_SIMD", ""))
        check = subprocess.run(
            [sys.executable, "-B", SHARED / "checks/agree.py", PROGRAM, job, *inputs, "-q", *flags],
            check=False,
        )
        assert check.returncode == 0, name


def test_real_meme_and_jaspar_files_load_whole():
    folder = SHARED / "data/formats"
    with open(folder / "expected.tsv") as table:
        samples = [
            row
            for row in csv.DictReader(table, delimiter="\t")
            if row["file"].startswith(("meme", "streme", "dreme", "jaspar"))
        ]
    samples = [sample for sample in samples if "protein" not in sample["file"]]
    assert len(samples) >= 12
    for sample in samples:
        consensus = fasta({"site": sample["consensus"]})
        best = rows("score", folder / sample["file"], consensus, "--reduce", "best")
        assert (len(best), best[0][2]) == (int(sample["n_motifs"]), sample["width"]), sample["file"]
        perfect = rows(
            "scan",
            folder / sample["file"],
            consensus,
            "--relative-score",
            1,
            "--motif",
            best[0][3],
            "--strand",
            "forward",
        )
        assert len(perfect) == 1, sample["file"]
        assert sample["first_id"] in (best[0][3], "-", ".", ""), sample["file"]
