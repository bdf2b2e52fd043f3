"""One way to report a file that is missing, cut or of another kind."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from .errors import Error, FileError, FormatError


@contextlib.contextmanager
def reading(path: Path, expected: str) -> Iterator[None]:
    """Turn whatever parsing `path` raises into an error that names it."""
    try:
        yield
    except Error:
        raise
    except Exception as error:  # Pickle, h5py and rosbags raise nearly every kind.
        if isinstance(error, OSError) and error.errno:
            reason = "is missing" if isinstance(error, FileNotFoundError) else error.strerror
            raise FileError(f"{path}: {reason}") from None
        reason = f"no {error}" if isinstance(error, KeyError) else str(error)
        raise FormatError(f"{path}: is cut, or is not {expected} ({reason})") from None
