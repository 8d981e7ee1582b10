"""Crossing into the library and back: failures, warnings, callbacks and text."""

import ctypes
import operator
import os
import signal
import threading
import warnings
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from .errors import ArgumentError, DeviceError, FileError, InputError, MotifscanError, MotifscanWarning

PathName = str | os.PathLike[str]

_EXCEPTIONS = {1: ArgumentError, 2: InputError, 3: FileError, 4: MemoryError, 5: DeviceError}


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last argument is the error record, and raises what it reports."""
    error = _native.Error()
    status = function(*arguments, error)
    if status:
        raise _EXCEPTIONS.get(status, MotifscanError)(error.message.decode(errors="replace"))


def encode(text: PathName) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:
        raise ArgumentError(f"{text!r} holds a zero byte")
    return data


def whole(name: str, value: int, bits: int = 32) -> int:
    """Refuses a number that ctypes would silently cut to size."""
    if not -(1 << bits - 1) <= operator.index(value) < 1 << bits - 1:
        raise ArgumentError(f"{name} is out of range: {value}")
    return value


def widths_of(width: int | tuple[int, int]) -> tuple[int, int]:
    narrowest, widest = width if isinstance(width, tuple | list) else (width, width)
    return whole("width", narrowest), whole("width", widest)


def copy_out(address: int, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """A copy of an array that is the library's."""
    array = np.empty(shape, dtype)
    ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


class Settings:
    """A motifscan_options, and the warnings that have come through it."""

    def __init__(
        self,
        device: str = "auto",
        background: PathName = "uniform",
        strands: int = 2,
        threads: int = 0,
        skip_masked: bool = False,
    ) -> None:
        self.arguments = (device, background, strands, threads, skip_masked)
        messages: list[bytes] = []
        self.messages = messages
        self.struct = _native.Options(
            size=ctypes.sizeof(_native.Options),
            device=encode(device),
            background=encode(background),
            threads=whole("threads", threads),
            strands=whole("strands", strands),
            skip_masked=bool(skip_masked),
            warn=_native.Warn(lambda _, message: messages.append(message)),
        )

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        try:
            call(function, *arguments)
        finally:
            while self.messages:
                warnings.warn(self.messages.pop(0).decode(errors="replace"), MotifscanWarning, stacklevel=3)


class Callbacks:
    """An exception cannot pass through C. One that a callback raises, or Ctrl-C, therefore cancels the call,
    and is raised again once that has returned."""

    def __init__(self) -> None:
        self.raised: BaseException | None = None
        self.catches_interrupt = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )

    def guard(self, function: Callable[..., object]) -> Callable[..., bool]:
        def guarded(_: object, *arguments: object) -> bool:
            try:
                if self.raised is None:
                    function(*arguments)
            except BaseException as exception:
                self.raised = exception
            return self.raised is not None

        return guarded

    def _interrupt(self, _number: int, _frame: FrameType | None) -> None:
        self.raised = KeyboardInterrupt()

    def __enter__(self) -> "Callbacks":
        if self.catches_interrupt:
            signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, _kind: object, _value: object, _trace: TracebackType | None) -> None:
        if self.catches_interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.raised is not None:
            raise self.raised from None
