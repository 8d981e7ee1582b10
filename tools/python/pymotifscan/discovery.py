"""A whole discovery run."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import Callbacks, copy_out, encode, whole, widths_of
from ._native import library
from .handle import Handle, Sequences
from .motifs import Motif, motif_set, motifs_in

_STAGES = ("searching", "searching shuffles", "fitting")


@dataclass(frozen=True, eq=False)
class Generation:
    stage: str
    search: int  # which of the stage's `searches`, from 1
    searches: int
    number: int
    best: float  # fitness, like `mean`
    mean: float
    theta: NDArray[np.float64]  # the best matrix


@dataclass(frozen=True, eq=False)
class Finding:
    motif: Motif
    sequences: int  # positives that have a site
    fitness: float
    p_value: float  # corrected for the number of motifs
    log_p_value: float
    min_score: float  # from which a window is a site, under `background`
    background: tuple[float, ...]

    def _repr_svg_(self) -> str:
        return self.motif._repr_svg_()


def discover(
    sequences: Handle | Sequences,
    *,
    motifs: int = 3,
    width: int | tuple[int, int] = (6, 30),
    population: int = 32,
    generations: int | None = None,
    seed: int = 1,
    fitness: Literal["auto", "discriminative", "likelihood"] = "auto",
    init: Literal["words", "random"] = "words",
    start: Sequence[Motif] | None = None,
    on_generation: Callable[[Generation], object] | None = None,
) -> list[Finding]:
    """The search of `motifscan discover`, with the best motif first.

    Pass a `Handle` to give controls, strands or a device. An exception in `on_generation` ends the run.
    """
    handle = sequences if isinstance(sequences, Handle) else Handle(sequences)
    facts: list[_native.Finding] = []

    def relay(pointer: Any) -> None:
        if on_generation is not None:
            now = pointer.contents
            theta = copy_out(now.theta, (now.width, 4), "f8")
            on_generation(
                Generation(
                    _STAGES[now.stage], now.search, now.searches, now.number, now.best, now.mean, theta
                )
            )

    def keep(pointer: Any) -> None:
        facts.append(_native.Finding.from_buffer_copy(pointer.contents))

    with handle._held(), motif_set(start or ()) as given, motif_set() as found:
        with Callbacks() as callbacks:
            options = _native.DiscoverOptions(
                ctypes.sizeof(_native.DiscoverOptions),
                whole("positives", handle.positives or 0, 64),
                whole("motifs", motifs),
                whole("population", population),
                *widths_of(width),
                -1 if generations is None else whole("generations", generations),
                seed,
                encode(fitness),
                encode(init),
                None if start is None else given,
                _native.OnGeneration(callbacks.guard(relay)),
                _native.OnFinding(callbacks.guard(keep)),
            )
            handle._call(library.motifscan_discover, ctypes.byref(options), found)
        return [
            Finding(motif, f.sequences, f.fitness, f.p_value, f.log_p_value, f.min_score, tuple(f.background))
            for motif, f in zip(motifs_in(found), facts, strict=True)
        ]
