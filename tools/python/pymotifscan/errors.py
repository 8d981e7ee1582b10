"""Each exception is also the built-in one that Python code would expect."""


class MotifscanError(Exception):
    """The base of all below. A lack of memory is a plain MemoryError."""


class ArgumentError(MotifscanError, ValueError):
    """The call itself is wrong."""


class InputError(MotifscanError, ValueError):
    """A file's content is wrong."""


class FileError(MotifscanError, OSError):
    """A file cannot be opened, read or written."""


class DeviceError(MotifscanError, RuntimeError):
    """The GPU is absent or failed."""


class MotifscanWarning(UserWarning):
    """Something worth knowing that is no failure."""
