"""Other tools on the benchmark's jobs, each as its own documentation would have it used, on one thread.

peers.py lightmotif-scan|moods-scan|memelite-scan MOTIFS FASTA   hits at p <= 1e-4, as text
peers.py lightmotif-dense|torch-population                       a rate, in scores a second
"""

import contextlib
import math
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

P_VALUE = 1e-4
PSEUDOCOUNT = 0.1
WIDTH = 16

Rows = list[list[float]]


def read_thetas(path: str) -> Iterator[tuple[str, Rows]]:
    """Each motif of a JASPAR file, as a row of probabilities for each base."""
    for record in Path(path).read_text().split(">")[1:]:
        header, *lines = record.strip().splitlines()
        counts = [[float(word) for word in line[1:].strip(" []").split()] for line in lines]
        totals = [sum(column) + PSEUDOCOUNT for column in zip(*counts, strict=True)]
        yield (
            header.split()[0],
            [[(n + PSEUDOCOUNT / 4) / t for n, t in zip(row, totals, strict=True)] for row in counts],
        )


def log_odds(theta: Rows, base: float) -> Rows:
    return [[math.log(4 * p, base) for p in row] for row in theta]


def read_fasta(path: str) -> Iterator[tuple[str, str]]:
    for record in Path(path).read_text().split(">")[1:]:
        header, _, body = record.partition("\n")
        yield header.split()[0], body.replace("\n", "").upper()


def lightmotif_scan(motifs: str, fasta: str) -> None:
    import lightmotif

    sequences = [(name, lightmotif.stripe(bases)) for name, bases in read_fasta(fasta)]
    for motif, theta in read_thetas(motifs):
        forward = lightmotif.ScoringMatrix(dict(zip("ACGT", log_odds(theta, 2), strict=True)))
        threshold, width = forward.score(P_VALUE), len(forward)
        for strand, matrix in (("+", forward), ("-", forward.reverse_complement())):
            for name, striped in sequences:
                sys.stdout.writelines(
                    f"{name}\t{hit.position}\t{hit.position + width}\t{motif}\t{hit.score:.4f}\t{strand}\n"
                    for hit in lightmotif.scan(matrix, striped, threshold=threshold)
                )


def moods_scan(motifs: str, fasta: str) -> None:
    import MOODS.scan
    import MOODS.tools

    background = MOODS.tools.flat_bg(4)
    ids, thetas = zip(*read_thetas(motifs), strict=True)
    forward = [log_odds(theta, math.e) for theta in thetas]
    thresholds = [MOODS.tools.threshold_from_p(matrix, background, P_VALUE) for matrix in forward]
    # MOODS's own lookahead is 7. A longer one costs seconds to set up, which only a large job repays.
    scanner = MOODS.scan.Scanner(9 if len(ids) * os.path.getsize(fasta) > 1e10 else 7)
    scanner.set_motifs(
        forward + [MOODS.tools.reverse_complement(m) for m in forward], background, 2 * thresholds
    )
    for name, bases in read_fasta(fasta):
        for number, hits in enumerate(scanner.scan(bases)):
            strand, index = divmod(number, len(ids))
            width = len(forward[index][0])
            sys.stdout.writelines(
                f"{name}\t{hit.pos}\t{hit.pos + width}\t{ids[index]}\t{hit.score:.4f}\t{'+-'[strand]}\n"
                for hit in hits
            )


def memelite_scan(motifs: str, fasta: str) -> None:
    os.environ["NUMBA_NUM_THREADS"] = "1"
    import memelite
    import numpy

    thetas = {motif: numpy.array(theta) for motif, theta in read_thetas(motifs)}
    # Plain formatting is faster than the tables' own to_csv.
    for table in memelite.fimo(thetas, fasta, threshold=P_VALUE):
        columns = (
            table[key].tolist() for key in ("sequence_name", "start", "end", "motif_name", "score", "strand")
        )
        sys.stdout.writelines(
            f"{name}\t{start}\t{end}\t{motif}\t{score:.4f}\t{strand}\n"
            for name, start, end, motif, score, strand in zip(*columns, strict=True)
        )


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return sorted(times)[repeats // 2]


def lightmotif_dense() -> None:
    import lightmotif

    bases = 1_000_000
    striped = lightmotif.stripe("".join(random.choices("ACGT", k=bases)))
    matrix = lightmotif.ScoringMatrix({base: [random.random() for _ in range(WIDTH)] for base in "ACGT"})
    print(f"dense\t{(bases - WIDTH + 1) / median_seconds(lambda: matrix.calculate(striped), 301)}")


def torch_population() -> None:
    """A half-precision product of one-hot windows and matrices, which beats conv1d here. The windows are
    laid out beforehand, and only the best score is found, not its place."""
    import torch

    sequences, length, matrices = 20_000, 100, 2048
    bases = torch.nn.functional.one_hot(torch.randint(4, (sequences, length), device="cuda")).half()
    windows = bases.flatten(1).unfold(1, 4 * WIDTH, 4).contiguous()
    weights = torch.randn(4 * WIDTH, matrices, device="cuda").half()

    def work() -> None:
        for batch in windows.split(5000):
            (batch @ weights).amax(dim=1)
        torch.cuda.synchronize()

    print(f"population\t{sequences * windows.shape[1] * matrices / median_seconds(work, 21)}")


if __name__ == "__main__":
    jobs: list[Callable[..., None]] = [
        lightmotif_scan,
        moods_scan,
        memelite_scan,
        lightmotif_dense,
        torch_population,
    ]
    by_name = {job.__name__.replace("_", "-"): job for job in jobs}
    if len(sys.argv) < 2 or sys.argv[1] not in by_name:
        sys.exit(__doc__)
    # Output is buffered, whatever PYTHONUNBUFFERED says.
    with open(sys.stdout.fileno(), "w", 1 << 16, closefd=False) as text, contextlib.redirect_stdout(text):
        by_name[sys.argv[1]](*sys.argv[2:])
