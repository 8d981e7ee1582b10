"""The parts of the benchmark for fimo, enrich and variants. Each job is a whole process on one core,
and all times are CPU times, user and system."""

import importlib.util
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

from harness import JASPAR, Bench, Missing, Usage, Word, measure, print_table, version

E_COLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")
ONE_CORE: list[Word] = ["--device", "cpu", "-t", 1]
SAMPLE_STEP = 44
PEAKS, PEAK_LENGTH = 5000, 100


Result = TypeVar("Result")


def apart(function: Callable[..., Result], *arguments: Path | int) -> Result:
    """Runs in another process, since this one's peak memory counts towards that of the jobs it starts."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def measure_cpu(command: list[Word], repeats: int = 1) -> Usage:
    """As `measure`, with the mean CPU time."""
    before = os.times()
    megabytes = measure(command, repeats).megabytes
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Usage(seconds / repeats, megabytes)


def first_record(fasta: Path) -> tuple[str, str]:
    header, _, body = fasta.read_text().partition("\n")
    return header[1:].split()[0], body.partition(">")[0].replace("\n", "").upper()


def time_fimo(motifs: Path, fasta: Path) -> tuple[float, int, int]:
    """The seconds that FIMO's search takes for a sample of the motifs, their number, and that of all."""
    if importlib.util.find_spec("pymemesuite") is None:
        raise Missing("the Python package pymemesuite is not installed")
    from pymemesuite.common import MotifFile, Sequence
    from pymemesuite.fimo import FIMO

    sequences = [Sequence(first_record(fasta)[1], name=b"genome")]
    with MotifFile(motifs, symmetrical=True) as file:
        every = list(iter(file.read, None))
        sample = every[SAMPLE_STEP // 2 :: SAMPLE_STEP]
        began = time.process_time()
        for motif in sample:
            FIMO().score_motif(motif, sequences, file.background)
        return time.process_time() - began, len(sample), len(every)


def fimo_rows(bench: Bench) -> Iterator[list[Word]]:
    genome, motifs = bench.unpacked(E_COLI, "ecoli.fa", "ragout-examples"), bench.work / "jaspar.meme"
    subprocess.run(list(map(str, bench.command("convert", JASPAR, "--to", "meme", "-o", motifs))), check=True)
    seconds, sampled, every = apart(time_fimo, motifs, genome)
    theirs = seconds * every / sampled
    yield [f"{version('pymemesuite')}, scaled up from {sampled} motifs", f"{theirs:.0f}", ".", 1]
    jobs: list[tuple[str, Path, list[Word]]] = [
        ("fimo --text", genome, ["--text"]),
        ("fimo --oc", genome, ["--oc", bench.work / "fimo_out"]),
        ("fimo --text, on chrX", bench.chrx, ["--text"]),
    ]
    for job, fasta, flags in jobs:
        usage = measure_cpu(
            bench.command("fimo", *flags, motifs, fasta, *ONE_CORE), 3 if fasta == genome else 1
        )
        ratio = f"{theirs / usage.seconds:.0f}" if fasta == genome else "."
        yield [job, usage.seconds, f"{usage.megabytes:.0f}", ratio]


def fimo(bench: Bench) -> None:
    """879 motifs on E. coli, against FIMO's search alone, without its reading and writing."""
    print_table(["job", "CPU s", "peak MB", "times faster"], fimo_rows(bench))


def write_peaks(chrx: Path) -> Path:
    bases, path = first_record(chrx)[1].replace("N", ""), chrx.with_name("peaks.fa")
    starts = random.Random(1).sample(range(len(bases) - PEAK_LENGTH), PEAKS)
    path.write_text("".join(f">p{start}\n{bases[start : start + PEAK_LENGTH]}\n" for start in starts))
    return path


def enrich(bench: Bench) -> None:
    """879 motifs on 5,000 stretches of 100 bases of chrX, against their shuffles."""
    usage = measure_cpu(bench.command("enrich", JASPAR, apart(write_peaks, bench.chrx), *ONE_CORE), 3)
    print_table(["CPU s", "peak MB"], [[usage.seconds, f"{usage.megabytes:.0f}"]])


def write_snvs(chrx: Path, count: int) -> Path:
    """Sorted, at random known bases of chrX."""
    name, bases = first_record(chrx)
    generator, path = random.Random(1), chrx.with_name(f"snvs-{count}.vcf")
    known = [place for place in generator.sample(range(len(bases)), count * 5 // 4) if bases[place] in "ACGT"]
    with open(path, "w") as file:
        file.write("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
        for place in sorted(known[:count]):
            alt = generator.choice("ACGT".replace(bases[place], ""))
            file.write(f"{name}\t{place + 1}\t.\t{bases[place]}\t{alt}\t.\t.\t.\n")
    return path


def variant_rows(bench: Bench) -> Iterator[list[Word]]:
    for count in (100_000, 1_000_000, 3_000_000):
        snvs = apart(write_snvs, bench.chrx, count)
        usage = measure_cpu(bench.command("variants", JASPAR, bench.chrx, snvs, *ONE_CORE))
        yield [f"{count:,}", usage.seconds, f"{usage.megabytes:.0f}"]


def variants(bench: Bench) -> None:
    """879 motifs and random SNVs of chrX, which has no index."""
    print_table(["SNVs", "CPU s", "peak MB"], variant_rows(bench))


PARTS = [fimo, enrich, variants]
