"""The parts of the benchmark for hits. Every job is a whole process, with its text written to /dev/null."""

import os
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import GENOME_COPIES, JASPAR, Bench, Usage, Word, measure, peer, print_table, version

PEERS = {"lightmotif": "lightmotif", "MOODS": "MOODS-python", "memelite": "memelite"}
PEAKS, PEAK_LENGTH = 200_000, 200


def scan(bench: Bench, fasta: Path, *flags: Word, repeats: int = 1) -> Usage:
    return measure(bench.command("scan", JASPAR, fasta, *flags), repeats)


def without_gaps(fasta: Path) -> Path:
    """lightmotif and memelite score N as 0, and would be slowed by millions of false hits in the gaps."""
    path = fasta.with_suffix(".gapless.fa")
    header, _, body = fasta.read_bytes().partition(b"\n")
    path.write_bytes(header + b"\n" + body.translate(None, b"N\n") + b"\n")
    return path


def peer_rows(bench: Bench) -> Iterator[list[Word]]:
    chrx = without_gaps(bench.chrx)
    # The small jobs come first, which also fills memelite's cache of compiled code.
    jobs = [
        ("879 motifs, phage lambda", JASPAR, bench.phage, 3),
        ("CTCF, chrX", bench.ctcf, chrx, 3),
        ("879 motifs, chrX", JASPAR, chrx, 1),
    ]
    for job, motifs, fasta, repeats in jobs:
        ours = measure(bench.command("scan", motifs, fasta, "--device", "cpu", "-t", 1), 3).seconds
        yield [job, "motifscan", ours, 1]
        for package, distribution in PEERS.items():
            theirs = measure(peer(package, f"{package.lower()}-scan", motifs, fasta), repeats).seconds
            yield [job, version(distribution), theirs, theirs / ours]


def scan_peers(bench: Bench) -> None:
    """Hits at p <= 1e-4 on one core, against other scanners."""
    print_table(["job", "tool", "s", "times motifscan's"], peer_rows(bench))


def scan_kernel(bench: Bench) -> None:
    """The GPU's hit kernel for 879 motifs on chrX, with the hits left on the device."""
    bench.need_gpu()
    figures = bench.timings("scan-kernel", JASPAR, bench.chrx)
    print_table(["scores/s", "hits"], [[figures["scan"], int(figures["hits"])]])


def genome_rows(bench: Bench) -> Iterator[list[Word]]:
    genome = bench.copies(GENOME_COPIES)
    for name, fasta, limit in (
        ("chrX", bench.chrx, "1e-4"),
        ("genome", genome, "1e-4"),
        ("genome", genome, "1e-5"),
    ):
        for device in ("auto", "cpu", "cuda") if bench.gpu else ("cpu",):
            usage = scan(
                bench, fasta, "--p-value", limit, "--device", device, repeats=3 if device == "auto" else 1
            )
            yield [name, limit, device, usage.seconds, usage.megabytes]


def scan_genome(bench: Bench) -> None:
    """879 motifs on all cores. The genome is 44 copies of chrX, 3.1 Gb."""
    print_table(["input", "p", "device", "s", "peak MB"], genome_rows(bench))


def speed_up_of_copies(command: list[Word], cores: int) -> list[Word]:
    """What so many separate processes gain over one, which is all that the machine has to give."""
    one = measure(command).seconds
    with ThreadPoolExecutor(cores) as pool:
        every = max(usage.seconds for usage in pool.map(measure, [command] * cores))
    return [one, every / cores, one * cores / every]


def scan_cores(bench: Bench) -> None:
    """879 motifs on the CPU: all cores against one, beside what separate processes gain."""
    genome, cores = bench.copies(GENOME_COPIES), len(os.sched_getaffinity(0))
    one, every = (scan(bench, genome, "--device", "cpu", "-t", threads).seconds for threads in (1, cores))
    copies: dict[str, list[Word]] = {
        "chrX, a process a core": bench.command("scan", JASPAR, bench.chrx, "--device", "cpu", "-t", 1),
        "an empty loop, a process a core": [sys.executable, "-c", "for _ in range(10**8): pass"],
    }
    print_table(
        ["job", "one core, s", f"{cores} cores, s", "times faster"],
        [
            ["the genome", one, every, one / every],
            *([job, *speed_up_of_copies(command, cores)] for job, command in copies.items()),
        ],
    )


def memory_rows(bench: Bench) -> Iterator[list[Word]]:
    cases: list[tuple[str, Path, list[Word]]] = [
        ("chrX", bench.chrx, ["--p-value", "1e-4"]),
        ("10 copies", bench.copies(10), ["--p-value", "1e-4"]),
        ("2 Mb", bench.random_fasta(2_000_000), ["--p-value", "0.01"]),
        ("phage lambda", bench.phage, ["--p-value", "1"]),
        ("phage lambda", bench.phage, ["--p-value", "1", "--q-values"]),
    ]
    for name, fasta, flags in cases:
        on_cpu = scan(bench, fasta, *flags, "--device", "cpu", "-t", 2).megabytes
        on_gpu = f"{scan(bench, fasta, *flags, '--device', 'cuda').megabytes:.0f}" if bench.gpu else "."
        yield [name, " ".join(map(str, flags)), f"{on_cpu:.0f}", on_gpu]


def scan_memory(bench: Bench) -> None:
    """Peak host memory for 879 motifs."""
    print_table(["input", "flags", "two cores, MB", "GPU and all cores, MB"], memory_rows(bench))


def write_peaks(bench: Bench) -> Path:
    """Random regions of chrX."""
    with open(bench.chrx) as fasta:
        name = fasta.readline()[1:].split()[0]
    starts = sorted(random.Random(1).sample(range(69_000_000), PEAKS))
    path = bench.work / "peaks.bed"
    path.write_text("".join(f"{name}\t{start}\t{start + PEAK_LENGTH}\n" for start in starts))
    return path


def disk_rows(bench: Bench) -> Iterator[list[Word]]:
    regions: list[Word] = ["--regions", write_peaks(bench)]
    jobs: list[tuple[str, str, list[Word]]] = [
        ("the genome's hits", "hits.tsv.gz", ["scan", JASPAR, bench.copies(GENOME_COPIES)]),
        ("chrX's hits, with --index", "hits.tsv.gz", ["scan", JASPAR, bench.chrx, "--index"]),
        *(
            (
                f"200,000 peaks, --reduce {reduction}",
                name,
                ["score", JASPAR, bench.chrx, *regions, "--reduce", reduction],
            )
            for reduction, name in (
                ("best", "m.npy"),
                ("best", "m.matrix"),
                ("occupancy", "m.npy"),
                ("count", "m.npy"),
            )
        ),
    ]
    for job, name, arguments in jobs:
        output = bench.work / name
        seconds = measure(bench.command(*arguments, "-o", output)).seconds
        yield [job, name, seconds, output.stat().st_size / 1e9]
        output.unlink()


def to_disk(bench: Bench) -> None:
    """879 motifs with `auto`, written to files. A peak is 200 bases of chrX."""
    print_table(["job", "output", "s", "GB"], disk_rows(bench))


PARTS = [scan_peers, scan_kernel, scan_genome, scan_cores, scan_memory, to_disk]
