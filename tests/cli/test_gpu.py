"""Whole commands on the GPU give the CPU's bytes."""

from pathlib import Path

import pytest

from helpers import PEAKS, fasta, output, random_records, some_motifs

pytestmark = pytest.mark.usefixtures("gpu")


@pytest.mark.parametrize(
    ("step", "job"),
    [
        (1, "scan --p-value 1e-8"),
        (1, "scan --chunk-size 5000"),
        (1, "scan --p-value 0.01 --q-values --strand forward"),
        (60, "scan --p-value 1 --chunk-size 999"),
        (3, "score --format npy"),
        (30, "score --background input --order 3 --chunk-size 4000"),
        (1, "score --reduce best"),
        (1, "score --reduce best --background input --order 2 --chunk-size 7000"),
        (9, "score --reduce occupancy"),
        (1, "score --reduce count"),
    ],
)
def test_a_table_is_the_same_on_both(step, job):
    peaks = "".join(PEAKS.read_text().splitlines()[1:80:2])
    call = (
        *job.split(),
        some_motifs(step),
        fasta(random_records([20000, 0, 7, 100, 3000]) | {"peaks": peaks}),
        "-t",
        3,
    )
    on_cpu = output(*call, "--device", "cpu")
    assert len(on_cpu) > 200
    assert output(*call, "--device", "cuda") == on_cpu


def test_one_seed_discovers_the_same_motifs_on_both():
    output("discover", PEAKS, "-o", "cpu", "--device", "cpu", "-t", 1)
    output("discover", PEAKS, "-o", "gpu", "--device", "cuda", "-t", 4)
    assert Path("gpu/motifs.meme").read_text() == Path("cpu/motifs.meme").read_text()
