"""Drives as pose logs, which `foresim train costs` and `Demos` read."""

import itertools
import os
import time
from io import FileIO
from pathlib import Path

from ..errors import FileError
from .routing import Pose


class Recorder:
    """Writes one new file in `folder`. Rows are not buffered, so a killed node loses none."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot record in {folder}: {error.strerror}") from None
        if not os.access(folder, os.W_OK | os.X_OK):
            raise FileError(f"cannot record in {folder}: it is not writable")
        self.folder = folder
        self.count = 0
        self._file: FileIO | None = None  # Made for the first pose, as training refuses empty logs.

    def add(self, seconds: float, pose: Pose) -> None:
        heading = "" if pose.heading is None else f"{pose.heading:.4f}"
        header = "" if self.count else "t [s],x,y,yaw\n"
        row = f"{header}{seconds:.6f},{pose.x:.4f},{pose.y:.4f},{heading}\n".encode()
        try:
            self._file = self._file or self._create()
            _append_whole(self._file, row)
        except OSError as error:
            raise FileError(f"cannot write in {self.folder}: {error.strerror or error}") from None
        self.count += 1

    def _create(self) -> FileIO:
        stem = time.strftime("%Y-%m-%d_%H-%M-%S")
        suffixes = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        while True:
            try:
                return FileIO(self.folder / f"{stem}{next(suffixes)}.csv", "x")
            except FileExistsError:
                pass

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


def _append_whole(file: FileIO, row: bytes) -> None:
    """Half a row, left by a full disk, would run into the next one."""
    end = file.tell()
    if file.write(row) != len(row):
        file.seek(end)
        file.truncate()
        raise OSError("there is no room for more")
