"""Pose logs: where robots or people went, from text files and from ROS bags."""

import itertools
import tempfile
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from . import _bags
from ._arrays import Array
from ._handle import Handle, ask
from ._model import FilePath
from .errors import ArgumentError


class _LogFile(Handle):
    _kind = "pose_log"


@dataclass(frozen=True, eq=False)
class PoseLog:
    """One or more runs, end to end: `positions`, [poses, 2], and `times` in seconds, or None.

    `run_sizes` counts each run's poses. `notices` says what was skipped or assumed in reading.
    """

    positions: Array
    times: Array | None
    run_sizes: Array
    notices: tuple[str, ...] = ()

    @classmethod
    def read(
        cls, path: FilePath, columns: str | None = None, topic: str | None = None
    ) -> "PoseLog":
        """Read a text table, a ROS 1 bag, or a ROS 2 bag's folder, .db3 file or .mcap file.

        A table's `columns` are "X,Y[,T[,RUN]]", by name or by number from 1. A bag's `topic` holds
        poses, odometry or transforms. Either is found if it is left out. Bags need `rosbags`.
        """
        if not _bags.is_bag(Path(path)):
            if topic is not None:
                raise ArgumentError(f"{path}: is not a bag, so it takes no topic")
            return cls._read_table(path, columns)
        if columns is not None:
            raise ArgumentError(f"{path}: is a bag, so it takes a topic and no columns")
        rows, notices = _bags.read_rows(Path(path), topic)
        # Through a table, so that the same code sorts a bag's poses into runs.
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "poses.csv"
            np.savetxt(table, rows, delimiter=",", header="t [s],x,y,run")
            log = cls._read_table(table, "x,y,t,run")
        return replace(log, notices=(*notices, *log.notices))

    @classmethod
    def _read_table(cls, path: FilePath, columns: str | None) -> "PoseLog":
        with _LogFile()._create("pose_log_read_columns", path, columns) as file:

            def copy_of(name: str, *shape: int) -> Array:
                return np.ctypeslib.as_array(ask(f"pose_log_{name}", file), shape).copy()

            count = ask("pose_log_count", file)
            notices = (ask("pose_log_notice", file, index) for index in itertools.count())
            return cls(
                copy_of("positions", count, 2),
                copy_of("times", count) if ask("pose_log_times", file) else None,
                copy_of("run_sizes", ask("pose_log_run_count", file)).astype(np.intp),
                tuple(text.decode(errors="replace") for text in itertools.takewhile(bool, notices)),
            )


def read_with_warnings(path: FilePath, stacklevel: int) -> PoseLog:
    log = PoseLog.read(path)
    for notice in log.notices:
        warnings.warn(f"{path}: {notice}", stacklevel=stacklevel)
    return log


def read_poses(path: FilePath) -> Array:
    """The positions in a log, [poses, 2], as `PoseLog.read` gives them. Notices become warnings."""
    return read_with_warnings(path, stacklevel=3).positions
