"""Named arrays in HDF5 files, read one at a time so that the download need not fit in memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import Array
from .._reading import reading
from ..errors import FormatError, UnsupportedError


def import_h5py() -> Any:
    try:
        import h5py
    except ImportError:
        raise UnsupportedError("HDF5 files need h5py, which the extra `thor` installs") from None
    return h5py


class ArrayFiles:
    """Keeps the latest `most_open` files open."""

    def __init__(self, most_open: int) -> None:
        self._h5py, self._most_open = import_h5py(), most_open
        self._open: dict[Path, Any] = {}

    def _file(self, path: Path) -> Any:
        file = self._open.pop(path, None)
        if file is None:
            if len(self._open) == self._most_open:
                self._open.pop(next(iter(self._open))).close()
            # Locks fail on many clusters' file systems, and nothing writes these files.
            file = self._h5py.File(path, "r", locking=False)
        self._open[path] = file
        return file

    def names(self, path: Path) -> list[str]:
        with reading(path, "an HDF5 file of numbers"):
            return list(self._file(path))

    def read(self, path: Path, spellings: Sequence[str]) -> Array:
        """The array of the first of these names that the file has."""
        with reading(path, "an HDF5 file of numbers"):
            file = self._file(path)
            found = next((d for d in map(file.get, spellings) if d is not None), None)
            if found is None:
                raise FormatError(f"{path}: has no dataset {spellings[0]!r}")
            array = np.asarray(found[()], np.float32)
        if not np.isfinite(array).all():
            raise FormatError(f"{path}: {spellings[0]!r} holds values that are not finite")
        return array

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
