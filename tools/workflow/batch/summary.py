"""The table of counts, the table of states and the index page, from the samples that are finished."""

import os
import sys
from dataclasses import dataclass
from typing import Any

from . import page, results
from .tasks import Member, Task, digest

FILES = (results.COUNTS, results.STATUS, results.INDEX)
MOST_NAMED = 20
NO_REASON = "not finished: its job was stopped, ran out of time or memory, or never started"


@dataclass
class Outcomes:
    genomes: list[tuple[Member, dict[str, Any]]]
    peaks: list[tuple[Member, dict[str, Any]]]
    failures: dict[str, str]


def folder_of_summary(task: Task) -> results.Folder:
    fingerprints = [(member.name, member.fingerprint) for member in task.members]
    return results.Folder(results.ROOT, digest([fingerprints, task.motif_ids]))


def gather(task: Task) -> Outcomes:
    outcomes = Outcomes([], [], {})
    for member in task.members:
        if receipt := member.folder.receipt():
            (outcomes.genomes if member.kind == "genome" else outcomes.peaks).append((member, receipt))
        else:
            outcomes.failures[member.name] = " ".join((member.folder.failure() or NO_REASON).split())
    return outcomes


def write_counts(task: Task, outcomes: Outcomes) -> None:
    with results.whole_file(results.COUNTS, "wb") as table:
        table.write("\t".join(["#genome", *task.motif_ids]).encode() + b"\n")
        for member, _ in outcomes.genomes:
            table.write((member.folder / "counts.tsv").read_bytes().partition(b"\n")[2])


def write_status(task: Task, outcomes: Outcomes) -> None:
    with results.whole_file(results.STATUS) as table:
        table.write("#sample\tkind\tstatus\treason\n")
        for member in task.members:
            reason = outcomes.failures.get(member.name)
            table.write(f"{member.name}\t{member.kind}\t{'failed' if reason else 'done'}\t{reason or '.'}\n")


def summarise(task: Task) -> bool:
    """Returns whether every sample is finished."""
    outcomes = gather(task)
    write_counts(task, outcomes)
    write_status(task, outcomes)
    with results.whole_file(results.INDEX) as file:
        file.write(page.render(outcomes.genomes, outcomes.peaks, outcomes.failures, len(task.motif_ids)))
    if not outcomes.failures:
        folder_of_summary(task).finish([os.path.basename(path) for path in FILES])
    lines = [f"{name} failed: {reason}" for name, reason in list(outcomes.failures.items())[:MOST_NAMED]]
    done = len(task.members) - len(outcomes.failures)
    lines.append(f"Samples done: {done} of {len(task.members)}. See {results.INDEX}")
    print(*lines, sep="\n", file=sys.stderr)
    return not outcomes.failures
