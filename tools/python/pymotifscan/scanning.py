"""Hits in files of any size."""

import ctypes
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import Callbacks, PathName, Settings, copy_out, encode, whole
from ._native import library
from .errors import ArgumentError
from .motifs import Motif, motif_set, read_motifs

ROW = np.dtype(
    [
        ("sequence", "i8"),
        ("start", "i8"),
        ("end", "i8"),
        ("motif", "i4"),
        ("score", "f4"),
        ("strand", "i1"),
        ("p_value", "f8"),
        ("q_value", "f8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Hits:
    """`rows` is a structured array, which pandas.DataFrame takes as it is. A row's `sequence` and `motif` are
    places in `sequences` and `motifs`; its strand is 0 forward and 1 reverse."""

    rows: NDArray[np.void]
    sequences: list[str]  # the names of those that have had a hit
    motifs: list[Motif]

    def __len__(self) -> int:
        return len(self.rows)


class _Collector:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.places: dict[bytes, int] = {}

    def place_of(self, address: int) -> int:
        name = ctypes.string_at(address)
        if name not in self.places:
            self.places[name] = len(self.names)
            self.names.append(os.fsdecode(name))
        return self.places[name]

    def convert(self, address: int, count: int) -> NDArray[np.void]:
        hits = copy_out(address, (count,), _native.HIT)
        rows = np.empty(count, ROW)
        for field in ("start", "motif", "score", "strand", "p_value", "q_value"):
            rows[field] = hits[field]
        rows["end"] = hits["start"] + hits["width"]
        firsts = np.flatnonzero(np.diff(hits["sequence"].view("i8"), prepend=0))
        places = [self.place_of(name) for name in hits["sequence"][firsts].tolist()]
        rows["sequence"] = np.repeat(places, np.diff(firsts, append=count))
        return rows


@contextmanager
def _paths_of(sequences: PathName | Sequence[PathName] | Mapping[str, str]) -> Iterator[list[bytes]]:
    if isinstance(sequences, str | os.PathLike):
        yield [encode(sequences)]
    elif isinstance(sequences, Mapping):
        with tempfile.NamedTemporaryFile("w", suffix=".fa", encoding="utf-8") as file:
            for name, bases in sequences.items():
                if name.split() != [name] or ">" in bases or ";" in bases:
                    raise ArgumentError(f"{name!r}: a name must be one word, and its sequence only letters")
                file.write(f">{name}\n{bases}\n")
            file.flush()
            yield [encode(file.name)]
    else:
        yield [encode(path) for path in sequences]


def _threshold_of(*thresholds: float | None) -> tuple[int, float]:
    given = [(kind, value) for kind, value in enumerate(thresholds) if value is not None]
    if len(given) > 1:
        raise ArgumentError("give only one of p_value, min_score and relative_score")
    return given[0] if given else (0, 1e-4)


def scan(
    motifs: PathName | Motif | Sequence[Motif],
    sequences: PathName | Sequence[PathName] | Mapping[str, str],
    *,
    p_value: float | None = None,
    min_score: float | None = None,
    relative_score: float | None = None,
    q_values: bool = False,
    pseudocount: float = 0.1,
    regions: PathName | None = None,
    center: int = 0,
    background: PathName = "uniform",
    strands: int = 2,
    skip_masked: bool = False,
    device: str = "auto",
    threads: int = 0,
    on_hits: Callable[[Hits], object] | None = None,
) -> Hits:
    """The hits of `motifscan scan`, in some files or in a dict of names and bases; by default at p <= 1e-4.

    With `on_hits`, they are handed over in batches, perhaps on another thread, and not kept.
    """
    if isinstance(motifs, str | os.PathLike):
        motifs = read_motifs(motifs)
    listed = [motifs] if isinstance(motifs, Motif) else list(motifs)
    settings = Settings(device, background, strands, threads, skip_masked)
    kind, threshold = _threshold_of(p_value, min_score, relative_score)
    collector = _Collector()
    kept: list[NDArray[Any]] = [np.empty(0, ROW)]

    def take(address: int, count: int) -> None:
        rows = collector.convert(address, count)
        if on_hits is None:
            kept.append(rows)
        else:
            on_hits(Hits(rows, collector.names, listed))

    with motif_set(listed) as pointer, _paths_of(sequences) as paths, Callbacks() as callbacks:
        options = _native.ScanOptions(
            size=ctypes.sizeof(_native.ScanOptions),
            threshold_kind=kind,
            q_values=bool(q_values),
            threshold=threshold,
            pseudocount=pseudocount,
            regions=None if regions is None else encode(regions),
            center=whole("center", center, 64),
            on_hits=_native.OnHits(callbacks.guard(take)),
            on_progress=_native.OnProgress(callbacks.guard(lambda _: None)),
        )
        array = (ctypes.c_char_p * len(paths))(*paths)
        settings.call(
            library.motifscan_scan,
            pointer,
            array,
            len(paths),
            ctypes.byref(settings.struct),
            ctypes.byref(options),
        )
    return Hits(np.concatenate(kept), collector.names, listed)
