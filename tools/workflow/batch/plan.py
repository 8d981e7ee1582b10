"""Divides the samples that are not finished into tasks of about equal size."""

import math
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from . import results
from .settings import Settings
from .sheet import Sample
from .summary import folder_of_summary
from .tasks import Member, Task, digest

# A byte of compressed DNA holds about so many bases, and a byte of 2bit four.
BASES_PER_BYTE = {".gz": 3.3, ".bgz": 3.3, ".2bit": 4.0}
# Starting motifscan twice costs about as much as scanning so many bases.
STARTING_BASES = 500_000
# No sample's name has an @.
SUMMARY = "@summary"


def estimate_bases(genome: Sample) -> int:
    """From the name and size alone. It decides how work is divided, and never a result."""
    name, size, _ = genome.versions["fasta"]
    return int(size * BASES_PER_BYTE.get(os.path.splitext(name)[1].lower(), 1.0))


def make_member(sample: Sample, settings: Settings) -> Member:
    command = settings.scan if sample.kind == "genome" else settings.discover
    flags = [f"--center={settings.center}"] if settings.center and "regions" in sample.files else []
    files = [path if column == "fasta" else f"--{column}={path}" for column, path in sample.files.items()]
    fingerprint = digest([command.identity, flags, sample.versions])
    return Member(sample.name, sample.kind, flags + files, fingerprint)


def fill_groups(genomes: Iterable[tuple[Member, int]], most: int) -> Iterator[tuple[list[Member], int]]:
    group: list[Member] = []
    total = 0
    for member, bases in genomes:
        if group and total + bases > most:
            yield group, total
            group, total = [], 0
        group.append(member)
        total += bases
    if group:
        yield group, total


def make_tasks(pending: Iterable[tuple[Sample, Member]], settings: Settings) -> Iterator[Task]:
    small = []
    for sample, member in pending:
        if sample.kind == "peaks":
            yield Task(member.name, "discover", settings.discover.arguments, [member])
        elif (bases := estimate_bases(sample)) > settings.job_bases and settings.can_shard:
            shards = math.ceil(bases / settings.job_bases)
            # By this name, a later run finds the shards that it can use, and no others.
            name = f"{member.name}@{digest([member.fingerprint, shards])}"
            yield Task(name, "join", settings.scan.arguments, [member], shards, bases // shards)
        else:
            small.append((member, bases + STARTING_BASES))
    for group, bases in fill_groups(small, settings.job_bases):
        name = group[0].name + (f"@and-{len(group) - 1}-more" if len(group) > 1 else "")
        yield Task(name, "group", settings.scan.arguments, group, bases_per_job=bases)


@dataclass(frozen=True)
class Plan:
    tasks: dict[str, Task]
    summary: Task

    @staticmethod
    def make(settings: Settings, sheet: list[Sample], redo: bool = False) -> "Plan":
        samples = [(sample, make_member(sample, settings)) for sample in sheet]
        pending = [(sample, member) for sample, member in samples if redo or not member.folder.receipt()]
        return Plan(
            {task.name: task for task in make_tasks(pending, settings)},
            Task(SUMMARY, "summary", [], [member for _, member in samples], motif_ids=settings.motif_ids),
        )

    @property
    def is_finished(self) -> bool:
        return not self.tasks and folder_of_summary(self.summary).receipt() is not None

    def start(self) -> None:
        """Planning writes nothing, so that a dry run does not. This makes the plan the one in force."""
        folder_of_summary(self.summary).revoke()
        for path in (*Path(results.WORK).glob("run-*"), *Path(results.SHARDS).glob("*")):
            if path.name not in self.tasks:
                shutil.rmtree(path)
        os.makedirs(results.TASKS, exist_ok=True)
        for task in self.tasks.values():
            for member in task.members:
                member.folder.reset()
            task.save()
        self.summary.save()

    def tidy(self) -> None:
        if folder_of_summary(self.summary).receipt():
            shutil.rmtree(results.WORK, ignore_errors=True)
