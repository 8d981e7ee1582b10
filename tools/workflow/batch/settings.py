"""Checks the config, and turns it into motifscan's flags."""

import hashlib
import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import InputError
from .tasks import digest

HOME = Path(__file__).resolve().parent.parent
LIBRARY = "jaspar_vertebrates.jaspar"


@dataclass(frozen=True)
class Command:
    """What every sample of one kind is run with. `identity` changes when the results would."""

    arguments: list[str]
    identity: str


@dataclass(frozen=True)
class Settings:
    sheet: Path
    job_bases: int
    scan: Command
    discover: Command
    center: int | None
    motif_ids: list[str]

    @property
    def can_shard(self) -> bool:
        return "--background=input" not in self.scan.arguments


def check_schema(config: Mapping[str, Any]) -> None:
    import jsonschema  # slow to load, and a cluster's jobs do not need it

    schema = json.loads((HOME / "config.schema.json").read_text())
    for error in jsonschema.Draft202012Validator(schema).iter_errors(config):
        place = "".join(f"{key}: " for key in error.absolute_path)
        keys = error.schema["properties"] if error.validator == "additionalProperties" else []
        raise InputError(f"config: {place}{error.message}" + (f"; use {', '.join(keys)}" if keys else ""))


def default_library() -> str:
    """Beside the installed workflow, or in the source tree."""
    for folder in (HOME.parent, HOME.parent.parent / "data"):
        if (folder / LIBRARY).is_file():
            return str(folder / LIBRARY)
    raise InputError(f"config: {LIBRARY} is not in {HOME.parent}; name a motif file under 'motifs'")


def content_of(source: str) -> object:
    """That of a file or a folder of files. Anything else, such as an IUPAC word, stands for itself."""
    if os.path.isdir(source):
        return {path.name: content_of(str(path)) for path in sorted(Path(source).iterdir()) if path.is_file()}
    return hashlib.sha256(Path(source).read_bytes()).hexdigest() if os.path.isfile(source) else source


def as_operand(source: str) -> str:
    return "./" + source if source.startswith("-") else source


def make_command(options: Mapping[str, Any], *operands: str) -> Command:
    """Files count by their content, so a copy or a fresh checkout does not make results stale."""
    flags = []
    for key, value in sorted(options.items()):
        flag = "--" + key.replace("_", "-")
        if isinstance(value, bool):
            flags += [flag] * value
        else:
            flags += [f"{flag}={item}" for item in (value if isinstance(value, list) else [value])]
    sources = (*operands, options.get("background", ""), options.get("known", ""))
    identity = digest([flags, *map(content_of, sources)])
    return Command([*flags, *map(as_operand, operands)], identity)


def rehearse(section: str, arguments: list[str]) -> str:
    """Lets motifscan itself judge the flags and the files that they name, before any job is made."""
    result = subprocess.run(
        ["motifscan", *arguments], input=">test\nACGT\n", capture_output=True, text=True, errors="replace"
    )
    if result.returncode != 0:
        raise InputError(f"config: {section}: {result.stderr.strip()}")
    return result.stdout


def read_settings(config: Mapping[str, Any]) -> Settings:
    check_schema(config)
    for program in ("motifscan", "tabix"):
        if not shutil.which(program):
            raise InputError(f"{program} is not on PATH")
    scan = make_command(config.get("scan") or {}, config.get("motifs") or default_library())
    matrix = rehearse(
        "motifs and scan",
        ["score", "--reduce=count", "--format=matrix", "--device=cpu", "-q", *scan.arguments, "-"],
    )
    options = dict(config.get("discover") or {})
    center = options.pop("center", None)
    discover = make_command(options)
    rehearse("discover", ["discover", *discover.arguments, "--help"])
    if options.get("known", "none") != "none":
        rehearse("discover: known", ["convert", "--to=meme", as_operand(options["known"])])
    return Settings(
        sheet=Path(config.get("samples", "samples.tsv")),
        job_bases=int(1e6 * config.get("job_megabases", 1000)),
        scan=scan,
        discover=discover,
        center=center,
        motif_ids=matrix.partition("\n")[0].split("\t")[1:],
    )
