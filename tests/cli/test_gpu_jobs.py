"""fimo, enrich and variants on the GPU give the CPU's bytes."""

from pathlib import Path

import pytest

from helpers import PEAKS, fasta, output, random_records, random_variants, some_motifs, vcf

pytestmark = pytest.mark.usefixtures("gpu")


def assert_same(*call):
    on_cpu = output(*call, "-t", 3, "--device", "cpu")
    assert on_cpu.count(b"\n") > 20
    assert output(*call, "-t", 3, "--device", "cuda") == on_cpu


@pytest.fixture
def records():
    return random_records([20000, 1, 7, 100, 3000])


@pytest.mark.parametrize(
    ("step", "flags"),
    [
        (1, "--text"),
        (1, "--best-site --chunk-size 5000"),
        (7, "--text --max-strand --thresh 0.01 --motif-pseudo 0"),
        (200, "--text --norc --thresh 1 --chunk-size 999"),
    ],
)
def test_fimo_prints_the_same_on_both(records, step, flags):
    assert_same("fimo", *flags.split(), some_motifs(step), fasta(records))


def test_fimo_writes_the_same_folder_on_both(records):
    for device in ("cpu", "cuda"):
        output("fimo", "--oc", device, "--device", device, some_motifs(3), fasta(records))
    for name in ("fimo.tsv", "fimo.gff", "best_site.narrowPeak"):
        on_cpu, on_gpu = (Path(device, name).read_text().split("\n# ")[0] for device in ("cpu", "cuda"))
        assert on_cpu.count("\n") > 20 and on_gpu == on_cpu


@pytest.mark.parametrize(
    ("step", "flags"),
    [(1, ""), (3, "--strand forward --p-value 0.001"), (9, "--background input --order 2")],
)
def test_enrich_is_the_same_on_both(step, flags):
    assert_same("enrich", *flags.split(), some_motifs(step), PEAKS)


@pytest.mark.parametrize(
    ("step", "flags"),
    [(1, ""), (9, "--strand forward --p-value 0.01 --chunk-size 20000"), (30, "--p-value 1")],
)
def test_variants_is_the_same_on_both(records, step, flags):
    variants = vcf(random_variants(records, 2000, 1))
    assert_same("variants", *flags.split(), some_motifs(step), fasta(records), variants)
