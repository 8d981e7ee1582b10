"""The parts of the benchmark for `discover`. Every job is a whole process."""

import json
import random
import statistics
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from harness import DATA, Bench, Usage, Word, measure, print_table

PEAKS = DATA / "ctcf_peaks.fa"
PLANTED = {"TGAGTCAGCA": 0.5, "GGGACTTTCC": 0.35, "CCAATCAGCG": 0.2}
COMPLEMENT = str.maketrans("ACGT", "TGCA")
SHUFFLED_INPUTS = 100
STEADY_RUNS = 9


def discover(bench: Bench, fasta: Path, *flags: Word, repeats: int = 1) -> tuple[Usage, dict[str, Any]]:
    folder = bench.work / "discovered"
    usage = measure(bench.command("discover", fasta, "-o", folder, *flags), repeats)
    return usage, json.loads((folder / "summary.json").read_text())


def devices_of(bench: Bench) -> tuple[str, ...]:
    return ("auto", "cpu", "cuda") if bench.gpu else ("cpu",)


def planted_fasta(bench: Bench, count: int, length: int) -> Path:
    """Random sequences with each word in its share of them, and one base in ten of a site left random."""
    rng = random.Random(1)
    path = bench.work / f"planted-{count}.fa"
    with open(path, "w") as file:
        for number in range(count):
            bases = rng.choices("ACGT", k=length)
            for word, share in PLANTED.items():
                if rng.random() < share:
                    site = rng.choice([word, word[::-1].translate(COMPLEMENT)])
                    for place, base in enumerate(site, rng.randrange(length - len(site) + 1)):
                        if rng.random() >= 0.1:
                            bases[place] = base
            file.write(f">{number}\n{''.join(bases)}\n")
    return path


def count_found(summary: dict[str, Any]) -> int:
    found = " ".join(motif["consensus"] for motif in summary["motifs"] if motif["significant"])
    return sum(word in found or word[::-1].translate(COMPLEMENT) in found for word in PLANTED)


def size_rows(bench: Bench) -> Iterator[list[Word]]:
    for count in (12_500, 25_000, 50_000, 100_000):
        fasta = planted_fasta(bench, count, 200)
        for device in devices_of(bench):
            usage, summary = discover(bench, fasta, "--device", device, repeats=3 if device == "auto" else 1)
            yield [count, device, usage.seconds, usage.megabytes, count_found(summary)]


def discover_sizes(bench: Bench) -> None:
    """Three motifs from sequences of 200 bases, on all cores."""
    print_table(["sequences", "device", "s", "peak MB", "planted motifs found"], size_rows(bench))


def generation_rows(bench: Bench) -> Iterator[list[Word]]:
    for device in devices_of(bench)[-2:]:
        flags: list[Word] = ["--device", device, "--motifs", 1, "--width", 16, "--generations"]
        short = discover(bench, PEAKS, *flags, 15)[0]
        # One seed repeats the same work, so a generation's least time is the one that nothing disturbed.
        runs = []
        for _ in range(STEADY_RUNS):
            long = discover(bench, PEAKS, *flags, 1005)[0]
            lines = (bench.work / "discovered/generations.tsv").read_text().splitlines()[1:]
            runs.append([float(line.split("\t")[4]) for line in lines])
        seconds = [min(times) for times in zip(*runs, strict=True)]
        early, late = (statistics.median(seconds[middle - 5 : middle + 6]) for middle in (10, 1000))
        yield [device, 1e3 * early, 1e3 * late, late / early, short.megabytes, long.megabytes]


def discover_steady(bench: Bench) -> None:
    """Generation 1,000 against generation 10 at width 16, each the median of 11, and the best of 9 runs."""
    heading = ["device", "10th, ms", "1,000th, ms", "ratio", "peak MB to the 10th", "to the 1,000th"]
    print_table(heading, generation_rows(bench))


def shuffle(sequence: str, rng: random.Random) -> str:
    """Keeps the dinucleotides: takes each base's exits in random order, until a walk uses them all."""
    while True:
        exits: dict[str, list[str]] = {base: [] for base in sequence}
        for base, following in pairwise(sequence):
            exits[base].append(following)
        for bases in exits.values():
            rng.shuffle(bases)
        walk = [sequence[0]]
        while exits[walk[-1]]:
            walk.append(exits[walk[-1]].pop())
        if len(walk) == len(sequence):
            return "".join(walk)


def chance_rows(bench: Bench) -> Iterator[list[Word]]:
    rng = random.Random(1)
    peaks = ["".join(record.split("\n")[1:]).upper()[50:150] for record in PEAKS.read_text().split(">")[1:]]
    path = bench.work / "shuffled.fa"
    for count in (20, 100, 500):
        alarms = 0
        for seed in range(SHUFFLED_INPUTS):
            path.write_text("".join(f">{i}\n{shuffle(peak, rng)}\n" for i, peak in enumerate(peaks[:count])))
            _, summary = discover(bench, path, "--seed", seed)
            alarms += summary["significant_motifs"] > 0
        test = "held out" if summary["input"]["held_out"] else "shuffled searches"
        yield [count, summary["settings"]["fitness"], test, alarms]


def discover_chance(bench: Bench) -> None:
    """How many of 100 shuffles of the example peaks' middle 100 bases yield a significant motif."""
    print_table(["sequences", "fitness", "test", "inputs with a significant motif"], chance_rows(bench))


PARTS = (discover_sizes, discover_steady, discover_chance)
