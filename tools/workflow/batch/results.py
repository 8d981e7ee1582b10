"""Where results go, and what a sample's folder says of its state.

A sample is finished when its folder has a receipt with the sample's fingerprint, and every file that
the receipt lists. The receipt is written last and removed first.
"""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

ROOT = "results"
COUNTS = f"{ROOT}/counts.tsv"
STATUS = f"{ROOT}/status.tsv"
INDEX = f"{ROOT}/index.html"
WORK = f"{ROOT}/work"
TASKS = f"{WORK}/tasks"
SHARDS = f"{WORK}/shards"

RECEIPT, ERROR, LOG = ".receipt.json", "error.txt", "log.txt"
HITS = "hits.tsv.gz"
FILES = {
    "genome": [HITS, f"{HITS}.tbi", f"{HITS}.csi", "counts.tsv"],
    "peaks": ["motifs.meme", "sites.tsv", "generations.tsv", "summary.json", "report.html"],
}


@contextmanager
def whole_file(path: str | Path, mode: str = "w") -> Iterator[IO[Any]]:
    """A file that gets its name once it is complete."""
    draft = Path(f"{path}.{uuid.uuid4().hex}.part")
    try:
        with open(draft, mode, encoding=None if "b" in mode else "utf-8") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class Folder:
    path: str
    fingerprint: str

    def __truediv__(self, name: str) -> Path:
        return Path(self.path, name)

    def receipt(self) -> dict[str, Any] | None:
        try:
            with open(f"{self.path}/{RECEIPT}", "rb") as file:
                receipt: dict[str, Any] = json.load(file)
        except (FileNotFoundError, ValueError):
            return None
        is_valid = receipt["fingerprint"] == self.fingerprint and all(
            os.path.exists(f"{self.path}/{name}") for name in receipt["files"]
        )
        return receipt if is_valid else None

    def failure(self) -> str | None:
        try:
            return (self / ERROR).read_text(encoding="utf-8").strip()
        except FileNotFoundError:
            return None

    def revoke(self) -> None:
        (self / RECEIPT).unlink(missing_ok=True)

    def reset(self) -> None:
        if os.path.isdir(self.path):
            for name in (RECEIPT, ERROR, LOG):
                (self / name).unlink(missing_ok=True)

    def clear(self, files: list[str]) -> None:
        """Removes these results, and the drafts that a killed job left. Other files are the user's."""
        os.makedirs(self.path, exist_ok=True)
        for name in files:
            for path in (self / name, *Path(self.path).glob(f"{name}.*.part")):
                path.unlink(missing_ok=True)

    def fail(self, reason: str) -> None:
        with whole_file(self / ERROR) as file:
            print(reason, file=file)

    def finish(self, files: list[str], **facts: Any) -> None:
        present = [name for name in files if (self / name).exists()]
        with whole_file(self / RECEIPT) as file:
            json.dump({"fingerprint": self.fingerprint, "files": present, **facts}, file)


def folder_of(kind: str, name: str, fingerprint: str) -> Folder:
    return Folder(f"{ROOT}/{'genomes' if kind == 'genome' else 'peaks'}/{name}", fingerprint)
