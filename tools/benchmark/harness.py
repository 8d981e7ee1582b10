"""What every part of the benchmark needs: its inputs, a stopwatch for processes, and tables."""

import gzip
import importlib.metadata
import importlib.util
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = HERE.parent.parent / "data"
JASPAR = DATA / "jaspar_vertebrates.jaspar"
GENOME_COPIES = 44

Word = str | int | float | Path


@dataclass
class Usage:
    seconds: float
    megabytes: float


class Missing(Exception):
    """A part of the benchmark cannot run on this machine."""


def measure(command: Sequence[Word], repeats: int = 1) -> Usage:
    """The median wall time and the peak memory of a process whose output goes to /dev/null."""
    usages = []
    for _ in range(repeats):
        # A child's peak memory starts from this process's, so that is first set back to its present size.
        Path("/proc/self/clear_refs").write_text("5")
        with tempfile.TemporaryFile() as log:
            began = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
            _, status, resources = os.wait4(process.pid, 0)
            usages.append(Usage(time.perf_counter() - began, resources.ru_maxrss * 1024 / 1e6))
            process.returncode = status
            if status != 0:
                log.seek(0)
                sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read().decode()}")
    return Usage(statistics.median(u.seconds for u in usages), max(u.megabytes for u in usages))


def read_figures(command: Sequence[Word]) -> dict[str, float]:
    """Runs a program that prints a name and a number on each line."""
    text = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: float(value) for name, value in (line.split("\t") for line in text.splitlines())}


def peer(package: str, job: str, *arguments: Word) -> list[Word]:
    """The command for one of the jobs in peers.py."""
    if importlib.util.find_spec(package) is None:
        raise Missing(f"the Python package {package} is not installed")
    return [sys.executable, HERE / "peers.py", job, *arguments]


def version(distribution: str) -> str:
    return f"{distribution} {importlib.metadata.version(distribution)}"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[Word]]) -> None:
    """In Markdown, a row at a time, so that a long run shows its progress."""
    print("\n| " + " | ".join(heading) + " |\n|" + "---|" * len(heading))
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)


@dataclass
class Bench:
    build: Path
    work: Path
    chrx_source: Path
    lambda_source: Path

    def command(self, *arguments: Word) -> list[Word]:
        return [self.build / "motifscan", *arguments]

    def timings(self, *arguments: Word) -> dict[str, float]:
        return read_figures([self.build / "motifscan_timings", *arguments])

    @cached_property
    def devices(self) -> list[list[str]]:
        text = subprocess.run(
            [self.build / "motifscan", "devices"], check=True, stdout=subprocess.PIPE, text=True
        ).stdout
        return [line.split("\t") for line in text.splitlines()[1:]]

    @property
    def gpu(self) -> str | None:
        return next((row[1] for row in self.devices if row[0] != "cpu" and row[2] == "yes"), None)

    def need_gpu(self) -> None:
        if self.gpu is None:
            raise Missing("there is no usable GPU")

    def unpacked(self, source: Path, name: str, package: str) -> Path:
        if not source.exists():
            raise Missing(f"{source} is missing; it comes with Debian's {package}")
        with gzip.open(source) as packed, open(self.work / name, "wb") as plain:
            shutil.copyfileobj(packed, plain)
        return self.work / name

    @cached_property
    def chrx(self) -> Path:
        return self.unpacked(self.chrx_source, "chrX.fa", "smalt-examples")

    @cached_property
    def phage(self) -> Path:
        return self.unpacked(self.lambda_source, "lambda.fa", "bowtie2-examples")

    def copies(self, count: int) -> Path:
        """So many renamed copies of chrX, in one file."""
        path = self.work / f"chrX-{count}.fa"
        if not path.exists():
            with open(path, "wb") as genome, open(self.chrx, "rb") as chrx:
                for number in range(count):
                    chrx.seek(0)
                    chrx.readline()
                    genome.write(b">chr%d\n" % (number + 1))
                    shutil.copyfileobj(chrx, genome)
        return path

    def random_fasta(self, bases: int) -> Path:
        """One record. A long one repeats a megabase."""
        path = self.work / f"random-{bases}.fa"
        line = "".join(random.Random(1).choices("ACGT", k=min(bases, 1_000_000))).encode()
        with open(path, "wb") as file:
            file.write(b">random\n")
            for done in range(0, bases, len(line)):
                file.write(line[: bases - done] + b"\n")
        return path

    def motifs(self, name: str, ids: Sequence[str]) -> Path:
        """Some of JASPAR's motifs, in a file of their own."""
        records = [">" + record for record in JASPAR.read_text().split(">")[1:]]
        (self.work / name).write_text("".join(r for r in records if r[1:].split()[0] in ids))
        return self.work / name

    @cached_property
    def ctcf(self) -> Path:
        return self.motifs("ctcf.jaspar", ["MA0139.2"])
