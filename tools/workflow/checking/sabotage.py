"""Cancels jobs at the moment when motifscan has written some of their rows."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil


def bytes_written(process: psutil.Process) -> int:
    """The size of the table that a scan has open for writing. It may have no name yet."""
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        target = os.readlink(link)
        if "/results/" in target and ".tbi" not in target and link.lstat().st_mode & stat.S_IWUSR:
            return link.stat().st_size
    return 0


def kill_job(scan: psutil.Process) -> None:
    """On one machine: the job's step and all that it started."""
    step = scan.parent()
    for process in (step, *step.children()):
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Saboteur:
    """For each target, stops one scan among our descendants that has it in its arguments."""

    def __init__(self, targets: list[str], cancel: Callable[[psutil.Process], None]) -> None:
        self.targets = targets
        self.cancel = cancel
        self.cut_at: dict[str, int] = {}

    @property
    def is_done(self) -> bool:
        return len(self.cut_at) == len(self.targets)

    def try_scan(self, process: psutil.Process) -> None:
        call = process.cmdline()
        if call[:2] != ["motifscan", "scan"] or bytes_written(process) < 10_000:
            return
        for target in self.targets:
            if target not in self.cut_at and any(target in word for word in call):
                # Frozen, it cannot finish before the cancellation arrives.
                process.suspend()
                try:
                    if size := bytes_written(process):
                        self.cut_at[target] = size
                        self.cancel(process)
                        return
                finally:
                    if target not in self.cut_at:
                        process.resume()

    def look(self) -> None:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError):
                self.try_scan(process)
