"""The batch that is checked, and what a single process of motifscan makes of it."""

import csv
import json
import shutil
import subprocess
from collections import Counter
from functools import cache
from pathlib import Path

DATA = Path(__file__).resolve().parents[3] / "data"
LIBRARY = DATA / "jaspar_vertebrates.jaspar"
EXAMPLES = Path("/usr/share/doc")
RAGOUT = EXAMPLES / "ragout/examples"

# With jobs of 8 Mb, the first has three shards, the next four are a group, and so are the last two.
GENOMES = {
    "falciparum": EXAMPLES / "smalt/test/data/genome_1.fa.gz",
    "pylori-G27": RAGOUT / "H.Pylori/references/G27.fasta.gz",
    "corrupt": RAGOUT / "H.Pylori/references/ELS37.fasta.gz",
    "lambda": EXAMPLES / "bowtie2/examples/reference/lambda_virus.fa.gz",
    "pylori-contigs": RAGOUT / "H.Pylori/SJM180_contigs.fasta.gz",
    "cholerae": RAGOUT / "V.Cholerae/references/O395.fasta.gz",
    "aureus": RAGOUT / "S.Aureus/references/N315.fasta.gz",
}
PEAKS = DATA / "ctcf_peaks.fa"
CONFIG = {"samples": "samples.csv", "job_megabases": 8, "scan": {"p_value": 1e-5}, "discover": {"motifs": 1}}
SCAN = ["motifscan", "scan", "--p-value", "1e-5", "-q", "-t", "1", "--device", "cpu", str(LIBRARY)]
DISCOVER = ["motifscan", "discover", "--motifs", "1", "-q", "-t", "1", "--device", "cpu", str(PEAKS)]

# Text that a shell, Snakemake or a browser would act on.
ODD_NAME = 'it\'s "{a}" $(touch ran) <b>.fa.gz'


def repair(folder: Path) -> None:
    shutil.copy(GENOMES["corrupt"], folder / ODD_NAME)


def write_inputs(folder: Path) -> None:
    """The sheet is as a spreadsheet saves it, and the corrupt genome is a download that broke off."""
    for path in GENOMES.values():
        if not path.exists():
            raise SystemExit(f"{path} is missing; does dpkg leave out /usr/share/doc on this machine?")
    (folder / ODD_NAME).write_bytes(GENOMES["corrupt"].read_bytes()[:300_000])
    (folder / "config.yaml").write_text(json.dumps(CONFIG))
    with open(folder / "samples.csv", "w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["sample", "kind", "fasta"])
        sheet.writerows([name, "genome", path] for name, path in {**GENOMES, "corrupt": ODD_NAME}.items())
        sheet.writerow(["ctcf", "peaks", PEAKS])


@cache
def table_of(genome: str) -> bytes:
    return subprocess.run([*SCAN, GENOMES[genome]], check=True, capture_output=True).stdout


@cache
def counts_of(genome: str) -> list[str]:
    hits = Counter(row.split(b"\t", 4)[3].decode() for row in table_of(genome).splitlines()[1:])
    return [genome, *(str(hits[motif]) for motif in motif_ids())]


def motif_ids() -> list[str]:
    return [line[1:].split()[0] for line in LIBRARY.read_text().splitlines() if line.startswith(">")]


def discovered_sites(folder: Path) -> bytes:
    subprocess.run([*DISCOVER, "-o", folder], check=True)
    return (folder / "sites.tsv").read_bytes()
