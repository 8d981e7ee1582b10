"""The forms in which a population of matrices comes."""

import ctypes
import threading
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import REALS, address_of, usable
from ._calls import PathName, Settings, call
from ._native import library
from .errors import ArgumentError
from .motifs import Motif, motif_set

_SIZE = ctypes.sizeof(_native.Population)


@dataclass(frozen=True, eq=False)
class Population:
    """Matrices of different widths: the i-th is genes[i, : widths[i]]."""

    genes: NDArray[Any]
    widths: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.widths)

    def __getitem__(self, index: int) -> NDArray[Any]:
        return self.genes[index, : self.widths[index]]

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[index] for index in range(len(self)))


class Prepared:
    """Matrices that keep their score tables from call to call, for when the sequences are what changes.

    Motifs become theta as in the commands: with a pseudocount, shared out as the background.
    """

    def __init__(
        self,
        genes: "ArrayLike | Population | Sequence[Motif]",
        *,
        logits: bool = False,
        pseudocount: float = 0.1,
        background: PathName = "uniform",
        strands: int = 2,
    ) -> None:
        self._state = {
            "logits": logits,
            "pseudocount": pseudocount,
            "background": background,
            "strands": strands,
        }
        self._pointer = ctypes.c_void_p()
        self._genes: object
        if isinstance(genes, list | tuple) and genes and all(isinstance(each, Motif) for each in genes):
            motifs: list[Any] = list(genes)
            self._genes = [Motif(motif.counts.copy(), motif.id, motif.name) for motif in motifs]
            self._prepare_motifs(motifs, pseudocount, Settings("cpu", background, strands))
            count, widest = len(motifs), max(motif.width for motif in motifs)
        else:
            batch = describe_genes(cast(Genes, genes), logits)
            call(library.motifscan_prepare, ctypes.byref(batch.struct), ctypes.byref(self._pointer))
            array, widths = batch.memory
            self._genes = array.copy() if widths is None else Population(array.copy(), widths.copy())
            count, widest = batch.candidates, batch.widest
        weakref.finalize(self, library.motifscan_prepared_free, self._pointer)
        struct = _native.Population(size=_SIZE, prepared=self._pointer)
        self._batch = GeneBatch(struct, count, widest, None, threading.Lock())

    def _prepare_motifs(self, motifs: Sequence[Motif], pseudocount: float, settings: Settings) -> None:
        handle = ctypes.c_void_p()
        settings.call(library.motifscan_create, ctypes.byref(settings.struct), ctypes.byref(handle))
        try:
            with motif_set(motifs) as pointer:
                call(
                    library.motifscan_prepare_motifs,
                    handle,
                    pointer,
                    pseudocount,
                    ctypes.byref(self._pointer),
                )
        finally:
            library.motifscan_free(handle)

    def __len__(self) -> int:
        return self._batch.candidates

    def __getstate__(self) -> dict[str, Any]:
        return {"genes": self._genes, **self._state}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Prepared.__init__(self, **state)


Genes = ArrayLike | Population | Prepared


class GeneBatch(NamedTuple):
    struct: _native.Population
    candidates: int
    widest: int
    memory: Any  # that the struct points into
    lock: Any = None  # of a Prepared, whose tables a call may build


def _pad(matrices: Sequence[Any]) -> Population:
    arrays = [usable(matrix) for matrix in matrices]
    if any(array.ndim != 2 or array.shape[1] != 4 for array in arrays):
        raise ArgumentError("matrices of different widths must each have the shape (width, 4)")
    genes = np.zeros((len(arrays), max(map(len, arrays)), 4))
    for row, array in zip(genes, arrays, strict=True):
        row[: len(array)] = array
    return Population(genes, np.array([len(array) for array in arrays], "i4"))


def _as_block(genes: Any) -> NDArray[Any]:
    """With the shape (candidates, width, 4)."""
    array = usable(genes)
    if array.shape == (0,):
        return array.reshape(0, 1, 4)
    if array.ndim == 3 and array.shape[2] == 4:
        return array
    if array.ndim == 2 and array.shape[1] == 4:
        return array[None]
    if array.ndim in (1, 2) and array.shape[-1] % 4 == 0:
        return array.reshape(len(array) if array.ndim == 2 else 1, array.shape[-1] // 4, 4)
    raise ArgumentError(
        f"genes have the shape (candidates, width, 4) or (candidates, 4 * width), not {array.shape}"
    )


def _describe_block(array: NDArray[Any], logits: bool, widths: NDArray[np.int32] | None) -> GeneBatch:
    count, widest, _ = array.shape
    (by_candidate, by_column, by_base), size = array.strides, array.itemsize
    struct = _native.Population(
        _SIZE,
        array.ctypes.data,
        REALS[array.dtype],
        bool(logits),
        count,
        by_candidate // size,
        by_column // size,
        by_base // size,
        None if widths is None else widths.ctypes.data,
        min(widest, 1 << 30),
    )
    return GeneBatch(struct, count, widest, (array, widths))


def describe_genes(genes: Genes, logits: bool) -> GeneBatch:
    if isinstance(genes, np.ndarray):
        return _describe_block(_as_block(genes), logits, None)
    if isinstance(genes, Prepared):
        if logits:
            raise ArgumentError("say that genes are logits when they are prepared")
        return genes._batch
    if isinstance(genes, list | tuple) and len({len(g) if hasattr(g, "__len__") else 0 for g in genes}) > 1:
        genes = _pad(genes)
    if not isinstance(genes, Population):
        return _describe_block(_as_block(genes), logits, None)
    array, widths = _as_block(genes.genes), np.ascontiguousarray(genes.widths, "i4")
    if widths.shape != (len(array),) or (widths > array.shape[1]).any():
        raise ArgumentError("a Population needs one width for each candidate, within its genes")
    return _describe_block(array, logits, widths)


class Describer:
    """Keeps a description for the next array of the same layout, since a call on the GPU is short enough to
    feel the making of one. It serves one thread at a time."""

    def __init__(self) -> None:
        self._layout: object = None
        self._batch: GeneBatch

    def describe(self, genes: Genes, logits: bool) -> GeneBatch:
        if not isinstance(genes, np.ndarray) or not genes.flags.aligned:
            return describe_genes(genes, logits)
        layout = (genes.shape, genes.strides, genes.dtype, logits)
        if layout == self._layout:
            self._batch.struct.genes = address_of(genes)
            return self._batch
        batch = describe_genes(genes, logits)
        if genes.size and batch.struct.genes == address_of(genes):  # and not at a copy
            self._layout, self._batch = layout, batch._replace(memory=None)
        return batch
