"""The jobs. Each returns whether it succeeded, and leaves the reason of a failure with the sample."""

import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from operator import add
from pathlib import Path
from typing import IO, Any

from . import bgzf
from .results import ERROR, FILES, HITS, LOG, whole_file
from .tasks import Member, Task

Counts = tuple[list[str], list[int]]


class Failure(Exception):
    """A program failed on a sample."""


@dataclass(frozen=True)
class Share:
    """What the scheduler gave the job."""

    threads: int
    gpus: int

    @property
    def flags(self) -> list[str]:
        return [f"--threads={self.threads}", f"--device={'auto' if self.gpus else 'cpu'}"]


@contextmanager
def running(member: Member, command: list[str]) -> Iterator[IO[str]]:
    """Gives a program's output, and adds the call and its messages to the sample's log."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=messages, encoding="utf-8", errors="replace"
        ) as process:
            assert process.stdout
            yield process.stdout
        messages.seek(0)
        text = messages.read()
    with open(member.folder / LOG, "a", encoding="utf-8", errors="replace") as log:
        log.write(f"$ {shlex.join(command)}\n{text}")
    if process.returncode < 0:
        raise Failure(f"{command[0]} was killed by signal {-process.returncode}")
    if process.returncode > 0:
        raise Failure(text.strip().rpartition("\n")[2] or f"{command[0]} failed")


def run(member: Member, command: list[str]) -> None:
    with running(member, command) as output:
        output.read()


def attempt(member: Member, work: Callable[[], None]) -> bool:
    """A job that is tried again passes over the samples that it had finished."""
    if member.folder.receipt():
        return True
    try:
        member.folder.clear(FILES[member.kind])
        work()
    except (Failure, bgzf.Damaged, OSError) as error:
        sys.stderr.write(f"{member.name} failed: {error}\n")
        member.folder.clear(FILES[member.kind])
        member.folder.fail(str(error))
        return False
    if member.folder.receipt():
        (member.folder / ERROR).unlink(missing_ok=True)
    return True


def sum_matrix(lines: Iterable[str]) -> Counts:
    """The motifs and column sums of a labelled matrix. A line cut short comes from a program that
    failed, and its status tells that."""
    rows = (line[:-1].split("\t")[1:] for line in lines if line.endswith("\n"))
    motifs = next(rows, [])
    totals = [0] * len(motifs)
    for row in rows:
        totals = list(map(add, totals, map(int, row)))
    return motifs, totals


def write_counts(path: Path, member: Member, counts: Counts) -> None:
    with whole_file(path) as file:
        print("#genome", *counts[0], sep="\t", file=file)
        print(member.name, *counts[1], sep="\t", file=file)


def scan_and_count(member: Member, arguments: list[str], output: list[str]) -> Counts:
    """Counting again takes a fraction of the time that reading the rows back would."""
    run(member, ["motifscan", "scan", *output, *arguments, *member.arguments])
    count = ["motifscan", "score", "--reduce=count", "--format=matrix", "--quiet"]
    with running(member, [*count, *arguments, *member.arguments]) as matrix:
        return sum_matrix(matrix)


def finish_genome(member: Member, counts: Counts) -> None:
    write_counts(member.folder / "counts.tsv", member, counts)
    member.folder.finish(FILES["genome"], hits=sum(counts[1]))


def scan_group(task: Task, share: Share) -> bool:
    """Genomes run side by side, since much of a small one's time goes to steps that use one thread."""
    at_once = 1 if share.gpus else min(share.threads, len(task.members))
    arguments = [*Share(share.threads // at_once, share.gpus).flags, *task.arguments]

    def scan(member: Member) -> bool:
        output = [f"--output={member.folder / HITS}", "--index"]
        return attempt(member, lambda: finish_genome(member, scan_and_count(member, arguments, output)))

    with ThreadPoolExecutor(at_once) as pool:
        return all(list(pool.map(scan, task.members)))


def scan_shard(task: Task, part: int, share: Share) -> bool:
    (member,) = task.members

    def scan() -> None:
        arguments = [f"--shard={part}/{task.shards}", *share.flags, *task.arguments]
        counts = scan_and_count(member, arguments, [f"--output={task.shard(part, '.tsv.gz')}"])
        write_counts(task.shard(part, ".counts.tsv"), member, counts)

    return attempt(member, scan)


def index_hits(member: Member) -> None:
    command = ["tabix", "--force", "--preset=bed", str(member.folder / HITS)]
    try:
        run(member, command)
    except Failure:  # a .tbi ends at 2^29 bases
        run(member, [*command, "--csi"])


def join_shards(task: Task) -> bool:
    (member,) = task.members
    parts = range(1, task.shards + 1)

    def join() -> None:
        with whole_file(member.folder / HITS, "wb") as file:
            bgzf.join_tables([task.shard(part, ".tsv.gz") for part in parts], file)
        index_hits(member)
        tables = [task.shard(part, ".counts.tsv").read_bytes().decode().split("\n") for part in parts]
        lines = [tables[0][0], *(table[1] for table in tables)]
        finish_genome(member, sum_matrix(line + "\n" for line in lines))

    return attempt(member, join)


def discover(task: Task, share: Share) -> bool:
    (member,) = task.members

    def search() -> None:
        arguments = [f"--output={member.folder.path}", *share.flags, *task.arguments, *member.arguments]
        run(member, ["motifscan", "discover", *arguments])
        found = json.loads((member.folder / "summary.json").read_bytes())
        best: dict[str, Any] = next((motif for motif in found["motifs"] if motif["significant"]), {})
        member.folder.finish(
            FILES["peaks"],
            sequences=found["input"]["sequences"],
            significant=found["significant_motifs"],
            consensus=best.get("consensus", ""),
            known=next((match["name"] for match in best.get("known") or [] if match["close"]), ""),
        )

    return attempt(member, search)
