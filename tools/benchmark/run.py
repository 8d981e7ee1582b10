#!/usr/bin/env python3
"""Runs motifscan and its baselines side by side, and prints their ratios as Markdown."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

import batches  # noqa: E402
import bindings  # noqa: E402
import discovering  # noqa: E402
import everyday  # noqa: E402
import scanning  # noqa: E402
import scoring  # noqa: E402
from harness import HERE, Bench, Missing  # noqa: E402

MODULES = (scoring, bindings, scanning, discovering, everyday, batches)
PARTS = {part.__name__.replace("_", "-"): part for module in MODULES for part in module.PARTS}
EXAMPLES = Path("/usr/share/doc")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:16}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build", help="the build folder")
    parser.add_argument("--work", type=Path, help="where to put up to 16 GB for a while (default: TMPDIR)")
    parser.add_argument(
        "--chrx",
        type=Path,
        default=EXAMPLES / "smalt/test/data/hs37chrXtrunc.fa.gz",
        help="70 Mb of human chrX, gzipped",
    )
    parser.add_argument(
        "--phage",
        type=Path,
        default=EXAMPLES / "bowtie2/examples/reference/lambda_virus.fa.gz",
        help="phage lambda, gzipped",
    )
    arguments = parser.parse_args()
    for name in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part '{name}'; --help lists them")
    return arguments


def describe_machine(bench: Bench) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "CPU")
    path = next(row[1] for row in bench.devices if row[3].startswith("in use"))
    return f"{model}, {len(os.sched_getaffinity(0))} cores, {path}; {bench.gpu or 'no GPU'}"


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(dir=arguments.work) as work:
        bench = Bench(arguments.build.resolve(), Path(work), arguments.chrx, arguments.phage)
        print(describe_machine(bench))
        for name in arguments.parts or PARTS:
            print(f"\n## {name}\n\n{PARTS[name].__doc__}", flush=True)
            try:
                PARTS[name](bench)
            except Missing as reason:
                print(f"\nSkipped: {reason}.")


if __name__ == "__main__":
    main()
