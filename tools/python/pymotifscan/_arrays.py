"""NumPy arrays as the library's descriptions of them. An array is copied only if it has to be."""

import ctypes
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import ArgumentError

REALS = {dtype: number for dtype, number in _native.TYPES.items() if dtype.kind == "f"}


class DeviceArray(Protocol):
    """An array of CuPy, PyTorch, Numba or the like, on the GPU."""

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...


def usable(values: ArrayLike, types: dict[Any, int] = REALS) -> NDArray[Any]:
    """The array itself if the library can read it where it is, and otherwise a copy in doubles."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ArgumentError(f"this is no rectangular array: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"an array of numbers was expected, not one of {array.dtype}")
    if array.itemsize == 1 and np.dtype("u1") in types:
        return array.view("u1")
    return array if array.dtype in types and array.flags.aligned else array.astype("f8")


def address_of(array: NDArray[Any]) -> int:
    try:  # several times as fast, where it works
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    except (TypeError, ValueError):
        return array.ctypes.data


def element_strides(array: NDArray[Any]) -> list[int]:
    return [stride // array.itemsize for stride in array.strides]


def vector(name: str, values: ArrayLike, length: int) -> NDArray[np.float64]:
    array = np.ascontiguousarray(usable(values), "f8")
    if array.shape not in ((length,), (length, 1)):
        raise ArgumentError(f"{name} must have {length} values, but its shape is {array.shape}")
    return array


class SequenceBatch(NamedTuple):
    struct: _native.Sequences
    lengths: NDArray[np.int64]
    memory: object  # that the struct points into


def describe_rows(data: NDArray[Any], lengths: NDArray[np.int64], encoding: int) -> SequenceBatch:
    """Sequences that lie one after another in a contiguous array."""
    rows = data.ctypes.data + (np.cumsum(lengths) - lengths) * data.strides[0]
    struct = _native.Sequences(
        size=ctypes.sizeof(_native.Sequences),
        rows=rows.ctypes.data,
        encoding=encoding,
        type=_native.TYPES[data.dtype],
        count=len(lengths),
        lengths=lengths.ctypes.data,
        position_stride=4 if encoding == _native.ONE_HOT else 1,
        base_stride=1,
    )
    return SequenceBatch(struct, lengths, (data, rows))


def _describe_block(array: NDArray[Any]) -> SequenceBatch:
    if array.ndim != 2 and (array.ndim != 3 or array.shape[2] != 4):
        raise ArgumentError(
            f"sequences have the shape (count, length), or (count, length, 4) if one-hot, not {array.shape}"
        )
    struct = _native.Sequences(
        ctypes.sizeof(_native.Sequences),
        array.ctypes.data,
        None,
        _native.ONE_HOT if array.ndim == 3 else _native.CODES,
        _native.TYPES[array.dtype],
        *array.shape[:2],
        None,
        *element_strides(array),
    )
    return SequenceBatch(struct, np.full(len(array), array.shape[1], "i8"), array)


def describe_sequences(sequences: Iterable[Any]) -> SequenceBatch:
    if isinstance(sequences, str | bytes):
        raise ArgumentError("give a list of sequences, even for one")
    if isinstance(sequences, np.ndarray) and sequences.dtype.kind in "biuf":
        return _describe_block(usable(sequences, _native.TYPES))
    items = list(sequences)
    if all(isinstance(item, str | bytes) for item in items):
        texts = [item.encode() if isinstance(item, str) else item for item in items]
        lengths = np.fromiter(map(len, texts), "i8", len(texts))
        return describe_rows(np.frombuffer(b"".join(texts), "u1"), lengths, _native.TEXT)
    arrays = [usable(item, _native.TYPES) for item in items]
    shapes = {array.shape[1:] if array.ndim else None for array in arrays}
    if shapes not in ({()}, {(4,)}):
        raise ArgumentError("each sequence must be a string, a row of codes, or a (length, 4) one-hot array")
    data = np.ascontiguousarray(np.concatenate(arrays))
    lengths = np.fromiter(map(len, arrays), "i8", len(arrays))
    return describe_rows(data, lengths, _native.CODES if data.ndim == 1 else _native.ONE_HOT)


def describe_scores(out: NDArray[Any] | DeviceArray, shape: tuple[int, int, int]) -> _native.Scores:
    on_device = not isinstance(out, np.ndarray)
    facts = getattr(out, "__cuda_array_interface__" if on_device else "__array_interface__", None)
    if facts is None:
        raise ArgumentError("out must be a NumPy array, or a GPU array with __cuda_array_interface__")
    dtype, (address, read_only) = np.dtype(facts["typestr"]), facts["data"]
    size = dtype.itemsize
    strides = facts.get("strides") or (shape[1] * shape[2] * size, shape[2] * size, size)
    aligned = not any(offset % size for offset in (address, *strides))
    if tuple(facts["shape"]) != shape or dtype not in REALS or read_only or not aligned:
        raise ArgumentError(f"out must be a writable, aligned float32 or float64 array of shape {shape}")
    return _native.Scores(
        ctypes.sizeof(_native.Scores),
        address,
        REALS[dtype],
        on_device,
        *(s // size for s in strides),
        *shape[1:],
    )
