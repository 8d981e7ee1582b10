"""Ask and tell: the library breeds matrices, and the caller judges them."""

import ctypes
import threading
import weakref

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import vector
from ._calls import call, copy_out, whole, widths_of
from ._native import library
from .populations import Genes, Population, describe_genes


class Evolver:
    """A genetic algorithm over matrices of one `width`, or of any from a narrowest to a widest.

    `start` gives the first children; random ones fill the rest. With two `strands`, a matrix and its reverse
    complement count as one motif.
    """

    def __init__(
        self,
        population: int = 100,
        width: int | tuple[int, int] = (6, 30),
        *,
        strands: int = 2,
        seed: int = 1,
        start: Genes | None = None,
    ) -> None:
        options = _native.EvolverOptions(
            ctypes.sizeof(_native.EvolverOptions),
            whole("population", population),
            whole("strands", strands),
            *widths_of(width),
            seed,
        )
        if start is not None:
            batch = describe_genes(start, logits=False)
            options.start = ctypes.pointer(batch.struct)
        self._pointer = ctypes.c_void_p()
        call(library.motifscan_evolver_create, ctypes.byref(options), ctypes.byref(self._pointer))
        weakref.finalize(self, library.motifscan_evolver_free, self._pointer)
        self._shape: tuple[int, int, int] = (population, options.widest, 4)
        self._lock = threading.Lock()

    def __reduce__(self) -> str:
        raise TypeError("an Evolver cannot be pickled or copied; start another from its children")

    def ask(self) -> Population:
        """The children to judge, as probabilities. They are the same until the next `tell`."""
        children = ctypes.POINTER(_native.Population)()
        with self._lock:
            call(library.motifscan_ask, self._pointer, ctypes.byref(children))
            genes, widths = children.contents.genes, children.contents.widths
            return Population(copy_out(genes, self._shape, "f8"), copy_out(widths, self._shape[:1], "i4"))

    def tell(self, fitness: ArrayLike) -> None:
        """One value for each child. Higher is better, and NaN is worst."""
        values = vector("fitness", fitness, self._shape[0])
        with self._lock:
            call(library.motifscan_tell, self._pointer, values.ctypes.data, len(values))

    def best(self) -> tuple[NDArray[np.float64], float]:
        """The best matrix that has been told, and its fitness."""
        theta, width, fitness = np.empty(self._shape[1:]), ctypes.c_int32(), ctypes.c_double()
        with self._lock:
            call(
                library.motifscan_evolver_best,
                self._pointer,
                theta.ctypes.data,
                ctypes.byref(width),
                ctypes.byref(fitness),
            )
        return theta[: width.value], fitness.value
