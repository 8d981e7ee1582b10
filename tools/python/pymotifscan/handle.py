"""Sequences that are loaded once, and the calls that score a population against them."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import (
    DeviceArray,
    address_of,
    describe_rows,
    describe_scores,
    describe_sequences,
    usable,
    vector,
)
from ._calls import PathName, Settings, encode, whole
from ._native import library
from .errors import ArgumentError
from .motifs import Motif
from .populations import Describer, GeneBatch, Genes, Prepared, describe_genes

Sequences = PathName | Iterable[Any]
Out = TypeVar("Out", bound=NDArray[Any] | DeviceArray)


def _free(pointer: ctypes.c_void_p, _settings: Settings) -> None:
    """The settings hold the callback for warnings, which must outlive the handle."""
    library.motifscan_free(pointer)


class Handle:
    """Sequences on the CPU or the GPU.

    `sequences` and `controls` are each a file's path, a list of strings, integer codes (A, C, G, T are 0
    to 3) of shape (count, length), one-hot values of shape (count, length, 4), or a list of such rows.

    Genes have the shape (candidates, width, 4) or (candidates, 4 * width), or are one matrix, a list of
    matrices, a `Population` or a `Prepared`. They are probabilities, or with `logits` any real numbers. A
    candidate with a NaN or a negative probability has no windows, and the worst fitness.

    Threads may share a handle, and take turns. A pickled or forked one loads its sequences again.
    """

    positives: int | None
    """How many of the sequences come before the controls."""

    def __init__(
        self,
        sequences: Sequences | None = None,
        controls: Sequences | None = None,
        *,
        device: str = "auto",
        background: PathName = "uniform",
        strands: int = 2,
        threads: int = 0,
        skip_masked: bool = False,
    ) -> None:
        self._open(Settings(device, background, strands, threads, skip_masked))
        if sequences is not None:
            self.add(sequences)
        if controls is not None:
            self.positives = len(self)
            self.add(controls)

    # ---- Life ----

    def _open(self, settings: Settings) -> None:
        pointer = ctypes.c_void_p()
        settings.call(library.motifscan_create, ctypes.byref(settings.struct), ctypes.byref(pointer))
        self._settings, self._pointer = settings, pointer
        self._finalizer = weakref.finalize(self, _free, pointer, settings)
        self._process = os.getpid()
        self._lock = threading.RLock()
        self._describer = Describer()
        self._forget()

    def _forget(self) -> None:
        self._lengths: NDArray[np.int64] = np.empty(0, "i8")
        self._names: dict[int, str] = {}
        self._own_background: NDArray[np.float64] | None = None
        self._background_is_stale = False
        self.positives = None

    def _held(self) -> Any:
        """The lock that every use of the library's handle holds."""
        if self._process != os.getpid() and self._finalizer.alive:
            self.__setstate__(self._snapshot())
        return self._lock

    def _call(self, function: Callable[..., int], *arguments: object) -> None:
        self._settings.call(function, self._checked(), *arguments)

    def _checked(self) -> ctypes.c_void_p:
        if not self._finalizer.alive:
            raise ArgumentError("the handle is closed")
        return self._pointer

    def close(self) -> None:
        """Frees the sequences and the GPU's memory now, and not when the handle is collected."""
        if self._process != os.getpid():
            self._lock = threading.RLock()
        with self._lock:
            self._finalizer()

    def __enter__(self) -> "Handle":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _snapshot(self) -> dict[str, Any]:
        pointer, codes_of = self._checked(), library.motifscan_sequence_codes
        codes = [ctypes.string_at(codes_of(pointer, i), n) for i, n in enumerate(self._lengths.tolist())]
        kept = ("_lengths", "_names", "_own_background", "_background_is_stale", "positives")
        members = {name: getattr(self, name) for name in kept}
        return {"settings": self._settings.arguments, "codes": b"".join(codes), "members": members}

    def __getstate__(self) -> dict[str, Any]:
        with self._held():
            return self._snapshot()

    def __setstate__(self, state: dict[str, Any]) -> None:
        members = state["members"]
        self._open(Settings(*state["settings"]))
        batch = describe_rows(np.frombuffer(state["codes"], "u1"), members["_lengths"], _native.CODES)
        if members["_background_is_stale"]:
            self._lay_background(np.empty(0))
        self._call(library.motifscan_add_sequences, ctypes.byref(batch.struct))
        self.__dict__.update(members, _lengths=batch.lengths.copy(), _names=dict(members["_names"]))
        if self._own_background is not None and not self._background_is_stale:
            self._lay_background(self._own_background)

    # ---- Sequences ----

    def __len__(self) -> int:
        return len(self._lengths)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self._lengths.copy()

    @property
    def names(self) -> list[str | None]:
        """Only a sequence from a file has one."""
        return [self._names.get(i) for i in range(len(self))]

    @property
    def device(self) -> str:
        """What has done the work so far."""
        with self._held():
            return os.fsdecode(library.motifscan_device_name(self._checked()))

    def _note_change(self, count: int) -> None:
        self._background_is_stale |= count > 0 and self._own_background is not None

    def _note_added(self, lengths: ArrayLike) -> None:
        added = np.asarray(lengths, "i8")
        self._lengths = np.concatenate([self._lengths, added])
        self._note_change(len(added))

    def add(self, sequences: Sequences) -> None:
        with self._held():
            if isinstance(sequences, str | os.PathLike):
                self._add_file(sequences)
            else:
                batch = describe_sequences(sequences)
                self._call(library.motifscan_add_sequences, ctypes.byref(batch.struct))
                self._note_added(batch.lengths)

    def _add_file(self, path: PathName) -> None:
        try:
            self._call(library.motifscan_add_file, encode(path))
        finally:  # a warning may have been raised after the records were added
            added = range(len(self), library.motifscan_sequence_count(self._checked()))
            self._names |= {i: os.fsdecode(library.motifscan_sequence_name(self._pointer, i)) for i in added}
            self._note_added([library.motifscan_sequence_length(self._pointer, i) for i in added])

    def add_shuffles(self, seed: int = 1) -> None:
        """Adds a shuffle of each positive that keeps its dinucleotides, as a control."""
        with self._held():
            positives = len(self) if self.positives is None else whole("positives", self.positives, 64)
            self._call(library.motifscan_add_shuffles, ctypes.byref(_native.Range(0, positives)), seed)
            self._note_added(self._lengths[:positives])
            self.positives = positives

    def replace(self, sequences: Iterable[Any], first: int = 0) -> None:
        """Puts these in the place of as many of the handle's, from `first` on."""
        batch = describe_sequences(sequences)
        with self._held():
            self._call(
                library.motifscan_replace_sequences, whole("first", first, 64), ctypes.byref(batch.struct)
            )
            replaced = range(first, first + len(batch.lengths))
            self._lengths[first : replaced.stop] = batch.lengths
            for index in replaced if self._names else ():
                self._names.pop(index, None)
            self._note_change(len(replaced))

    def clear(self) -> None:
        with self._held():
            library.motifscan_clear(self._checked())
            self._forget()

    def _lay_background(self, values: NDArray[np.float64]) -> None:
        rows = describe_rows(values, self._lengths, _native.CODES)
        self._call(library.motifscan_set_background, rows.struct.rows, rows.struct.type)

    def set_background(self, rows: Iterable[ArrayLike] | None) -> None:
        """A probability for each base of each sequence, or None for the handle's model again.

        It must be set again after the sequences change.
        """
        with self._held():
            if rows is None:
                self._call(library.motifscan_set_background, None, 0)
                self._own_background = None
            else:
                arrays = [usable(row) for row in rows]
                if [array.shape for array in arrays] != [(length,) for length in self._lengths.tolist()]:
                    raise ArgumentError("the background needs one row for each sequence, as long as it is")
                values = np.concatenate([np.empty(0), *arrays])
                self._lay_background(values)
                self._own_background = values
            self._background_is_stale = False

    # ---- Scoring ----

    def prepare(self, motifs: Sequence[Motif], pseudocount: float = 0.1) -> Prepared:
        """Motifs as a population, with theta as the commands would make it under this background."""
        _, background, strands, _, _ = self._settings.arguments
        return Prepared(list(motifs), pseudocount=pseudocount, background=background, strands=strands)

    def _range(self, sequences: slice | None) -> _native.Range:
        chosen = range(len(self))[sequences or slice(None)]
        if chosen.step != 1:
            raise ArgumentError("the sequences to score must be consecutive")
        return _native.Range(chosen.start, len(chosen))

    def _score(self, function: Callable[..., int], batch: GeneBatch, *arguments: object) -> None:
        if batch.lock is None:
            self._settings.call(function, self._checked(), ctypes.byref(batch.struct), *arguments)
        else:
            with batch.lock:
                self._score(function, batch._replace(lock=None), *arguments)

    @overload
    def window_scores(
        self, genes: Genes, *, logits: bool = ..., sequences: slice | None = ..., out: None = ...
    ) -> NDArray[np.float32]: ...

    @overload
    def window_scores(
        self, genes: Genes, *, logits: bool = ..., sequences: slice | None = ..., out: Out
    ) -> Out: ...

    def window_scores(
        self, genes: Genes, *, logits: bool = False, sequences: slice | None = None, out: Any = None
    ) -> Any:
        """Every window's score, as (candidates, strands, positions), with NaN where there is no window.

        Positions run through the sequences, joined. If `out` is on the GPU, the scores stay there; no other
        work on it may be pending.
        """
        batch = describe_genes(genes, logits)
        with self._held():
            chosen = self._range(sequences)
            positions = int(self._lengths[chosen.first : chosen.first + chosen.count].sum())
            shape = (batch.candidates, self._settings.struct.strands, positions)
            out = np.empty(shape, "f4") if out is None else out
            scores = describe_scores(out, shape)
            self._score(library.motifscan_window_scores, batch, ctypes.byref(chosen), ctypes.byref(scores))
        return out

    def best_windows(
        self, genes: Genes, *, logits: bool = False, sequences: slice | None = None
    ) -> NDArray[np.void]:
        """Each candidate's best window in each sequence, with the fields start, score and strand."""
        batch = describe_genes(genes, logits)
        with self._held():
            chosen = self._range(sequences)
            sites = np.empty((batch.candidates, chosen.count), _native.SITE)
            self._score(library.motifscan_best_windows, batch, ctypes.byref(chosen), sites.ctypes.data)
        return sites

    def site_counts(
        self,
        genes: Genes,
        *,
        logits: bool = False,
        sequences: slice | None = None,
        min_score: ArrayLike = -np.inf,
        weights: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """The bases of each candidate's best windows, counted as (candidates, width, 4).

        `min_score` is one number or one for each candidate, and `weights` has one for each sequence.
        """
        batch = describe_genes(genes, logits)
        least = np.full(batch.candidates, min_score) if np.ndim(min_score) == 0 else min_score
        least = vector("min_score", least, batch.candidates)
        values = np.zeros((batch.candidates, batch.widest, 4))
        counts = _native.Counts(
            ctypes.sizeof(_native.Counts),
            values.ctypes.data,
            0,
            min(batch.widest, 1 << 30),
            4 * batch.widest,
            4,
            1,
        )
        counts.min_scores = least.ctypes.data
        with self._held():
            chosen = self._range(sequences)
            if weights is not None:
                weights = vector("weights", weights, chosen.count)
                counts.weights = weights.ctypes.data
            self._score(library.motifscan_site_counts, batch, ctypes.byref(chosen), ctypes.byref(counts))
        return values

    def fitness(
        self, genes: Genes, *, logits: bool = False, positives: int | None = None
    ) -> NDArray[np.float64]:
        """Each candidate's AUROC of the positives against the controls. Higher is better."""
        with self._held():
            positives = self.positives if positives is None else whole("positives", positives, 64)
            if positives is None:
                raise ArgumentError("fitness needs controls: give some, or positives, or call add_shuffles()")
            batch = self._describer.describe(genes, logits)
            values = np.empty(batch.candidates)
            self._score(library.motifscan_fitness, batch, positives, address_of(values))
        return values
