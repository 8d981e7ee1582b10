"""Named motifs: reading, writing and drawing them."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import usable
from ._calls import PathName, Settings, call, copy_out, encode
from ._native import library
from .errors import ArgumentError


class Motif:
    """Counts of shape (width, 4), in the order A, C, G, T. A notebook shows it as a logo."""

    def __init__(self, counts: ArrayLike, id: str = "motif", name: str | None = None) -> None:
        self.counts: NDArray[np.float64] = np.ascontiguousarray(usable(counts), "f8")
        self.id = id
        self.name = name or id
        if self.counts.ndim != 2 or self.counts.shape[1] != 4:
            raise ArgumentError(f"a motif's counts have the shape (width, 4), not {self.counts.shape}")

    @classmethod
    def from_theta(cls, theta: ArrayLike, id: str = "motif", sites: float = 20) -> "Motif":
        """From probabilities, as if they had been counted in so many sites."""
        return cls(sites * cls(theta).theta, id)

    @property
    def width(self) -> int:
        return len(self.counts)

    @property
    def theta(self) -> NDArray[np.float64]:
        """Each column's shares, without a pseudocount."""
        shares: NDArray[np.float64] = self.counts / self.counts.sum(axis=1, keepdims=True)
        return shares

    @property
    def consensus(self) -> str:
        """The likeliest base of each column."""
        return "".join("ACGT"[base] for base in self.counts.argmax(axis=1))

    def _repr_svg_(self) -> str:
        text = format_motifs([self], "svg")
        return text[text.index("<svg") :]

    def __repr__(self) -> str:
        return f"<Motif {self.id} {self.consensus}>"


@contextmanager
def motif_set(motifs: Iterable[Motif] = ()) -> Iterator[ctypes.c_void_p]:
    """The motifs as a motifscan_motifs."""
    pointer = ctypes.c_void_p()
    call(library.motifscan_motifs_create, ctypes.byref(pointer))
    try:
        for motif in motifs:
            checked = Motif(motif.counts)
            names = encode(motif.id), encode(motif.name)
            call(library.motifscan_motifs_add_counts, pointer, *names, checked.counts.ctypes, checked.width)
        yield pointer
    finally:
        library.motifscan_motifs_free(pointer)


def motifs_in(pointer: ctypes.c_void_p) -> list[Motif]:
    return [
        Motif(
            copy_out(
                library.motifscan_motif_counts(pointer, i),
                (library.motifscan_motif_width(pointer, i), 4),
                "f8",
            ),
            os.fsdecode(library.motifscan_motif_id(pointer, i)),
            os.fsdecode(library.motifscan_motif_name(pointer, i)),
        )
        for i in range(library.motifscan_motif_count(pointer))
    ]


def read_motifs(path: PathName, format: str | None = None) -> list[Motif]:
    """The motifs of a file, of a folder of files, or of an IUPAC word. The content tells the format."""
    settings = Settings()
    with motif_set() as pointer:
        named = None if format is None else encode(format)
        settings.call(
            library.motifscan_motifs_add_file, pointer, encode(path), named, ctypes.byref(settings.struct)
        )
        return motifs_in(pointer)


def default_motifs() -> list[Motif]:
    """JASPAR's CORE vertebrate motifs, which are built in."""
    with motif_set() as pointer:
        call(library.motifscan_motifs_add_default, pointer)
        return motifs_in(pointer)


def format_motifs(motifs: Iterable[Motif], format: str = "meme") -> str:
    """The text of a "meme", "jaspar", "homer", "transfac" or "svg" file."""
    length = ctypes.c_int64()
    with motif_set(motifs) as pointer:
        call(library.motifscan_motifs_format, pointer, encode(format), None, 0, ctypes.byref(length))
        text = ctypes.create_string_buffer(length.value + 1)
        call(library.motifscan_motifs_format, pointer, encode(format), text, len(text), ctypes.byref(length))
    return os.fsdecode(text.value)
