"""The parts of the benchmark for the API's callers: C, Python, DEAP and Octave."""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import HERE, Bench, Missing, Word, print_table, read_figures

ROUNDS = 5


def devices_of(bench: Bench) -> list[str]:
    return ["cpu", "cuda"] if bench.gpu else ["cpu"]


def python_job(bench: Bench, *arguments: Word) -> list[Word]:
    """The command for one of the jobs in callers.py. NumPy's own loops keep to one core."""
    return [
        "env",
        f"MOTIFSCAN_LIBRARY={bench.build / 'libmotifscan.so'}",
        f"PYTHONPATH={HERE.parent / 'python'}{os.pathsep}{os.environ.get('PYTHONPATH', '')}",
        "OPENBLAS_NUM_THREADS=1",
        *(sys.executable, "-B", HERE / "callers.py", *arguments),
    ]


def python_call(bench: Bench) -> None:
    """A fitness call for 256 candidates, from C and from Python: the best of five rounds each."""

    def row(device: str, sequences: int) -> list[Word]:
        rounds = [
            (
                bench.timings("fitness-call", device, sequences)["call"],
                read_figures(python_job(bench, "fitness-call", device, sequences))["call"],
            )
            for _ in range(ROUNDS)
        ]
        c, python = (min(seconds) for seconds in zip(*rounds, strict=True))
        return [device, sequences, 1e3 * c, 1e3 * python, python / c]

    print_table(
        ["device", "sequences", "C, ms", "Python, ms", "ratio"],
        (row(device, sequences) for device in devices_of(bench) for sequences in (2000, 20000)),
    )


def deap_generation(bench: Bench) -> None:
    """One generation of DEAP with 256 individuals, on one core, under three kinds of fitness."""
    if importlib.util.find_spec("deap") is None:
        raise Missing("the Python package deap is not installed")
    seconds = read_figures(python_job(bench, "deap", *devices_of(bench)))
    lookups, product = seconds["NumPy, lookups"], seconds["NumPy, matrix product"]
    print_table(
        ["fitness", "s", "times faster than lookups", "than the product"],
        ([name, value, lookups / value, product / value] for name, value in seconds.items()),
    )


def gpu_megabytes() -> float:
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return float(subprocess.run(query, check=True, stdout=subprocess.PIPE).stdout.split()[0])


def watch(command: Sequence[Word], on_gpu: bool) -> list[Word]:
    """The process prints its time per call after each 10,000 calls, and then waits for a line."""
    blocks = []
    pipes = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdin=pipes, stdout=pipes, text=True) as process:
        assert process.stdin and process.stdout
        for line in process.stdout:
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            blocks.append((float(line), pages * os.sysconf("SC_PAGE_SIZE") / 1e6, on_gpu and gpu_megabytes()))
            print(file=process.stdin, flush=True)
    if process.returncode != 0 or len(blocks) != 10:
        sys.exit(f"{' '.join(map(str, command))} failed")
    (_, host, gpu), (_, last_host, last_gpu) = blocks[0], blocks[-1]
    early, late = (min(block[0] for block in part) for part in (blocks[:3], blocks[-3:]))
    return [1e6 * early, late / early, host, last_host - host, last_gpu - gpu if on_gpu else ""]


def steady_calls(bench: Bench) -> None:
    """100,000 small fitness calls: time in the last 30,000 against the first, and growth after 10,000."""

    def rows() -> Iterator[list[Word]]:
        for device in devices_of(bench):
            for sequences in ("same", "new"):
                callers: dict[str, list[Word]] = {
                    "C": [bench.build / "motifscan_timings", "steady", device, sequences],
                    "Python": python_job(bench, "steady", device, sequences),
                }
                if shutil.which("octave-cli") and (bench.build / "octave").is_dir():
                    octave: list[Word] = ["octave-cli", "--no-history", "--path", bench.build / "octave"]
                    callers["Octave"] = [*octave, HERE / "steady.m", device, sequences]
                for name, command in callers.items():
                    yield [name, device, sequences, *watch(command, device == "cuda")]

    heading = ["caller", "device", "sequences", "µs a call", "late / early", "MB", "growth, MB", "GPU's"]
    print_table(heading, rows())


PARTS = (python_call, deap_generation, steady_calls)
