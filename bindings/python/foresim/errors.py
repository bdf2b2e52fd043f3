"""The library's errors. Each is also the built-in exception that a caller would expect."""

from . import abi


class Error(Exception):
    """The base of them all. The text is the C library's own message."""


class ArgumentError(Error, ValueError):
    """A wrong shape, NaN, or a value out of range."""


class OutOfMemoryError(Error, MemoryError):
    """The system refused memory or a thread."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error, ValueError):
    """A file is cut, altered, too large or of another kind."""


class StateError(Error, RuntimeError):
    """Calls came in the wrong order, or a handle is closed."""


class NumericError(Error, ArithmeticError):
    """A computation overflowed, and its result was dropped."""


class UnsolvableError(Error, ValueError):
    """No sequence of actions wins the episode."""


class UnsupportedError(Error, NotImplementedError):
    """This build, CPU or kind of model lacks what was asked for."""


BY_STATUS: dict[int, type[Error]] = {
    abi.FORESIM_ERROR_ARGUMENT: ArgumentError,
    abi.FORESIM_ERROR_MEMORY: OutOfMemoryError,
    abi.FORESIM_ERROR_IO: FileError,
    abi.FORESIM_ERROR_FORMAT: FormatError,
    abi.FORESIM_ERROR_STATE: StateError,
    abi.FORESIM_ERROR_NUMERIC: NumericError,
    abi.FORESIM_ERROR_UNSOLVABLE: UnsolvableError,
    abi.FORESIM_ERROR_UNSUPPORTED: UnsupportedError,
}
