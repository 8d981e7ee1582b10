"""The part of the benchmark for sizing a batch of genomes: the workflow's own steps, in CPU time."""

import gzip
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import HERE, JASPAR, Bench, Missing, Word, print_table

SNAKEFILE = HERE.parent / "workflow/Snakefile"
BACTERIA = Path("/usr/share/doc/ragout/examples")
PLANNED_GENOMES = 100_000


def cost(command: Sequence[Word], bench: Bench) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a process. GNU time stands between, since a child's
    peak would otherwise start from this interpreter's."""
    if not os.path.exists("/usr/bin/time"):
        raise Missing("GNU time is not installed")
    environment = os.environ | {"PATH": f"{bench.build}:{os.environ['PATH']}"}
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "--format=%U %S %M", f"--output={usage.name}", *map(str, command)]
        result = subprocess.run(
            timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=bench.work, env=environment
        )
        if result.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr.decode()}")
        user, system, kilobytes = map(float, usage.read().split())
    return user + system, kilobytes * 1024 / 1e6


def known_bases(fasta: Path) -> int:
    """Gaps cost next to nothing, so they are left out."""
    with gzip.open(fasta) as lines:
        return sum(len(line.translate(None, b"Nn\r\n")) for line in lines if line[:1] != b">")


def bacteria() -> list[Path]:
    genomes = sorted(BACTERIA.glob("*/references/*.fasta.gz"))
    if not genomes:
        raise Missing(f"{BACTERIA} is missing; it comes with Debian's ragout-examples")
    return genomes


def cost_row(bench: Bench, genomes: list[Path], shards: int, p_value: str) -> list[Word]:
    table = bench.work / "hits.tsv.gz"
    seconds, megabytes, size = [0.0, 0.0, 0.0], 0.0, 0
    for genome, part in itertools.product(genomes, range(1, shards + 1)):
        common: list[Word] = [JASPAR, genome, "--p-value", p_value, "--device", "cpu", "-t", 1]
        common += ["--shard", f"{part}/{shards}"] if shards > 1 else []
        steps: list[list[Word]] = [
            bench.command("scan", *common, "-o", table),
            bench.command("score", *common, "--reduce", "count", "--format", "matrix"),
            ["tabix", "--force", "--preset=bed", table],
        ]
        for step, command in enumerate(steps):
            spent, peak = cost(command, bench)
            seconds[step] += spent
            megabytes = max(megabytes, peak)
        size += table.stat().st_size
    gigabases = sum(map(known_bases, genomes)) / 1e9
    per_gigabase = [round(spent / gigabases) for spent in (*seconds, sum(seconds))]
    return [round(1000 * gigabases), p_value, *per_gigabase, size / 1e9 / gigabases, round(megabytes)]


def cost_rows(bench: Bench) -> Iterator[list[Word]]:
    if not shutil.which("tabix") or not bench.chrx_source.exists():
        raise Missing("it needs Debian's tabix and smalt-examples")
    inputs = [
        ("human chrX, 4 shards", [bench.chrx_source], 4),
        (f"{len(bacteria())} bacteria", bacteria(), 1),
    ]
    for name, genomes, shards in inputs:
        for p_value in ("1e-4", "1e-5"):
            yield [name, *cost_row(bench, genomes, shards, p_value)]


def batch_cost(bench: Bench) -> None:
    """CPU seconds and output for each gigabase of gzipped genomes, with 879 motifs on one thread."""
    heading = ["input", "Mb", "p", "scan, s", "count, s", "index, s", "all, s", "output, GB", "peak MB"]
    print_table(heading, cost_rows(bench))


def batch_plan(bench: Bench) -> None:
    """A dry run of the workflow on a sheet of 100,000 bacterial genomes, which repeats a few files."""
    if not shutil.which("snakemake"):
        raise Missing("snakemake is not on PATH")
    genomes = bacteria()
    with open(bench.work / "samples.tsv", "w") as sheet:
        sheet.write("sample\tkind\tfasta\n")
        sheet.writelines(f"g{i}\tgenome\t{genomes[i % len(genomes)]}\n" for i in range(PLANNED_GENOMES))
    seconds, megabytes = cost(["snakemake", "-s", SNAKEFILE, "--cores", 1, "--dry-run"], bench)
    print_table(["genomes", "CPU s", "peak MB"], [[PLANNED_GENOMES, seconds, round(megabytes)]])


PARTS = [batch_cost, batch_plan]
