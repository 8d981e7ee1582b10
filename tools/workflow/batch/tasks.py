"""All that a job needs to know. It travels in a file, so no name or path ever meets a shell."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from . import results


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Member:
    """A sample, with the arguments that say what it is."""

    name: str
    kind: str
    arguments: list[str]
    fingerprint: str

    @property
    def folder(self) -> results.Folder:
        return results.folder_of(self.kind, self.name, self.fingerprint)


@dataclass(frozen=True)
class Task:
    """A group of small genomes, a large one, a peak set, or the summary. `step` is its last job's."""

    name: str
    step: str
    arguments: list[str]
    members: list[Member]
    shards: int = 1
    bases_per_job: int = 0
    motif_ids: list[str] = field(default_factory=list)

    def shard(self, part: int, ending: str) -> Path:
        return Path(results.SHARDS, self.name, f"{part}{ending}")

    def save(self) -> None:
        with results.whole_file(f"{results.TASKS}/{self.name}.json") as file:
            file.write(json.dumps(self, default=vars))

    @staticmethod
    def load(name: str) -> "Task":
        fields = json.loads(Path(results.TASKS, f"{name}.json").read_bytes())
        return Task(**fields | {"members": [Member(**member) for member in fields["members"]]})
