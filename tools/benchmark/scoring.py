"""The parts of the benchmark for window scores, best windows and the choice of device."""

from collections.abc import Iterator

from harness import JASPAR, Bench, Word, measure, peer, print_table, read_figures, version

DEVICES = ("cpu", "cuda", "auto")
SIZES = (400, 10**4, 10**6, 10**7, 10**8, 10**9)
PROCESS_SLACK = 1e-3


def small_call(bench: Bench) -> None:
    """One call on 400 windows with a background for each position, against a plain C loop."""
    seconds = bench.timings("small-call")
    plain, ours = seconds["plain"], seconds["motifscan"]
    print_table(
        ["plain loop, µs", "motifscan, µs", "times faster"], [[1e6 * plain, 1e6 * ours, plain / ours]]
    )


def one_core(bench: Bench) -> None:
    """Whole calls on one core, against lightmotif's rate for every window."""
    theirs = read_figures(peer("lightmotif", "lightmotif-dense"))["dense"]
    rates = {version("lightmotif"): theirs, **bench.timings("one-core")}
    print_table(
        ["job", "scores/s", "times lightmotif"], ([job, rate, rate / theirs] for job, rate in rates.items())
    )


def gpu_kernels(bench: Bench) -> None:
    """The dense and population kernels, against plain kernels and PyTorch."""
    bench.need_gpu()
    torch = read_figures(peer("torch", "torch-population"))["population"]
    rates = bench.timings("dense-kernels") | bench.timings("population-kernel")
    pairs = [
        ("dense, order 0", rates["order-0"], "filling the array", rates["fill"]),
        ("dense, per position", rates["per-position"], "a log per column", rates["log-per-column"]),
        ("population", rates["population"], version("torch"), torch),
    ]
    print_table(
        ["kernel", "scores/s", "baseline", "its scores/s", "ratio"],
        ([job, ours, name, theirs, ours / theirs] for job, ours, name, theirs in pairs),
    )
    print(f"\nThe whole AUROC call: {1e3 * bench.timings('auroc-call')['call']:.3g} ms")


def choice_row(job: str, windows: int, seconds: list[float], slack: float) -> list[Word]:
    cpu, cuda, auto = seconds
    return [job, f"{windows:.0e}", 1e3 * cpu, 1e3 * cuda, 1e3 * auto, (auto - slack) / min(cpu, cuda)]


def auto_calls(bench: Bench) -> None:
    """Calls on a warm handle: `auto` against the faster of `cpu` and `cuda`."""
    bench.need_gpu()
    seconds = bench.timings("sizes")
    cases = sorted({(job, int(size)) for job, size, _ in map(str.split, seconds)})
    print_table(
        ["call", "windows", "cpu, ms", "cuda, ms", "auto, ms", "auto / faster"],
        (
            choice_row(job, size, [seconds[f"{job} {size} {device}"] for device in DEVICES], 0)
            for job, size in cases
        ),
    )


def process_rows(bench: Bench) -> Iterator[list[Word]]:
    ids = [line[1:].split()[0] for line in JASPAR.read_text().splitlines() if line[0] == ">"]
    jobs: dict[str, list[Word]] = {
        "one motif to .npy": [bench.ctcf, "--format", "npy"],
        "best of 64 motifs": [bench.motifs("some.jaspar", ids[:64]), "--reduce", "best"],
    }
    for size in SIZES:
        fasta = bench.random_fasta(size)
        for job, arguments in jobs.items():
            seconds = []
            for device in DEVICES:
                repeats = 15 if size <= 10**7 and device != "cuda" else 3 if size >= 10**8 else 1
                seconds.append(
                    measure(bench.command("score", *arguments, fasta, "--device", device), repeats).seconds
                )
            yield choice_row(job, size, seconds, PROCESS_SLACK)
        fasta.unlink()


def auto_processes(bench: Bench) -> None:
    """Whole processes: `auto`, less 1 ms, against the faster of `cpu` and `cuda`."""
    bench.need_gpu()
    print_table(["score", "windows", "cpu, ms", "cuda, ms", "auto, ms", "auto / faster"], process_rows(bench))


def score_memory(bench: Bench) -> None:
    """Every window's score for CTCF as .npy, on the CPU."""
    usages = (
        (name, measure(bench.command("score", bench.ctcf, fasta, "--format", "npy", "--device", "cpu")))
        for name, fasta in (("chrX", bench.chrx), ("10 copies", bench.copies(10)))
    )
    print_table(["input", "s", "peak MB"], ([name, usage.seconds, usage.megabytes] for name, usage in usages))


PARTS = [small_call, one_core, gpu_kernels, auto_calls, auto_processes, score_memory]
