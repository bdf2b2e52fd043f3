"""Demonstrations: the logs of one site, checked against its map and cut into trips."""

import contextlib
import ctypes
import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact
from ._handle import Handle, ask, call, context, expect, locked
from ._library import settings
from ._model import FilePath
from ._planner_base import PlannerBase
from .errors import ArgumentError
from .logs import PoseLog, read_with_warnings
from .maps import Map
from .plan import Plan

Log = PoseLog | FilePath | ArrayLike


@dataclass(frozen=True)
class HeldOut:
    """Mean distances from planned routes to trips that the model was not trained on.

    They are in metres, or in cells on a map with no resolution. Learning helped if `ours` is less
    than `shortest`. With too few trips to hold any out, all three are 0.
    """

    trips: int
    ours: float
    shortest: float  # For the smoothed shortest routes.


def _as_log(log: Log) -> PoseLog:
    if isinstance(log, PoseLog):
        return log
    if isinstance(log, str | os.PathLike):
        return read_with_warnings(log, stacklevel=4)
    positions = exact("a log", log, np.float64, [None, 2])
    return PoseLog(positions, None, np.array([len(positions)]))


def _joined(logs: Sequence[PoseLog]) -> tuple[Array, Array, Array]:
    """Positions, times and run sizes. A log with no times gets zeros, which show no stop or gap."""
    if not logs:
        raise ArgumentError("logs is empty, expected one log or more")
    positions = [exact("positions", log.positions, np.float64, [None, 2]) for log in logs]
    times = [
        np.zeros(len(own)) if log.times is None else exact("times", log.times, float, [len(own)])
        for log, own in zip(logs, positions, strict=True)
    ]
    sizes = [exact("run_sizes", log.run_sizes, np.uintp, [None]) for log in logs]
    return np.concatenate(positions), np.concatenate(times), np.concatenate(sizes)


def _unpriced_plan(grid: Map | ArrayLike, options: dict[str, Any]) -> Plan:
    """A plan that only holds the map, for a planner with no network."""
    features = options.get("features")
    channels = 0 if features is None else len(features) if np.ndim(features) == 3 else 1
    config = settings(abi.foresim_costs_config, hidden=0, reach=0, channels=channels)
    return Plan(PlannerBase()._create("planner_create_costs", context(), config), grid, **options)


class Demos(Handle):
    """The trips of one site, as a sequence of smooth lines, each [points, 2].

    Logs are cut at stops, gaps and jumps, and where the mover turns back. Logs that do not fit the
    map raise an `ArgumentError` that names the likely cause. If they fit as a whole, one that
    would be refused alone is left out, with a warning.

    Args:
        grid: A `Map` or an array, with `options` as `Plan` takes them; or a `Plan`. Its walls,
            grades and `features` are copied.
        logs: One log or several. Each is a `PoseLog`, the path of one, or an array, [poses, 2].
    """

    # The library measures in a buffer of the demos, so a study holds their locks too. They are
    # taken before those of any other kind of handle.
    _kind = "demos"

    def __init__(
        self, grid: Plan | Map | ArrayLike, logs: Log | Iterable[Log], **options: Any
    ) -> None:
        if isinstance(grid, Plan) and options:
            raise ArgumentError(f"a Plan has its own {', '.join(options)}")
        plan = grid if isinstance(grid, Plan) else _unpriced_plan(grid, options)
        is_one = isinstance(logs, PoseLog | str | os.PathLike) or getattr(logs, "ndim", 0) == 2
        given: Any = [logs] if is_one else logs
        named = [
            (str(log) if isinstance(log, str | os.PathLike) else f"log {index}", _as_log(log))
            for index, log in enumerate(given)
        ]
        self._cut(plan, [log for _, log in named])
        if len(named) > 1:
            self._leave_out_faulty(plan, named)

    def _cut(self, plan: Plan, logs: Sequence[PoseLog]) -> "Demos":
        poses, times, sizes = _joined(logs)
        return self._create(
            "demos_create", plan, poses, poses.size, times, times.size, sizes, sizes.size
        )

    def _leave_out_faulty(self, plan: Plan, named: Sequence[tuple[str, PoseLog]]) -> None:
        """One stray log among many passes with the rest, and would still teach nonsense."""
        sound, faults = [], []
        for name, log in named:
            try:
                Demos.__new__(Demos)._cut(plan, [log]).close()
                sound.append(log)
            except ArgumentError as error:
                faults.append((name, error))
        if not sound:
            raise faults[0][1]
        for name, fault in faults:
            warnings.warn(f"{name}: is left out: {fault}", stacklevel=3)
        if faults:
            self._cut(plan, sound)

    def __len__(self) -> int:
        return int(ask("demos_count", self))

    def _index(self, index: int) -> int:
        count = len(self)
        if not -count <= operator.index(index) < count:
            raise IndexError(f"there is no trip {index}: there are {count}")
        return index % count

    def __getitem__(self, index: int) -> Array:
        index, count = self._index(index), ctypes.c_size_t()
        call("demos_trip", self, index, None, 0, count)
        points = np.empty((count.value, 2))
        call("demos_trip", self, index, points, points.size, count)
        return points

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    def measure(self, plan: Plan) -> Array:
        """How far each trip lies from the plan's smooth route between the same ends.

        That is the mean distance from the points of each line to the other line, or NaN if no route
        leaves the trip's start. This replaces the plan's goals.
        """
        expect("plan", plan, Plan)
        distances, distance = np.full(len(self), np.nan), ctypes.c_double()
        for index in range(len(distances)):
            with self._lock:
                status = plan._on_present_costs(call, "demos_measure", self, index, plan, distance)
            if status == abi.FORESIM_OK:
                distances[index] = distance.value
        plan._warn_of_unknown_site()
        return distances

    def __repr__(self) -> str:
        return "<Demos, closed>" if self._pointer is None else f"<Demos: {len(self)} trips>"


def listed(demos: Demos | Iterable[Demos]) -> list[Demos]:
    several = [demos] if isinstance(demos, Demos) else list(demos)
    for each in several:
        expect("demos", each, Demos)
    return several


@contextlib.contextmanager
def pointers_to(demos: Sequence[Demos]) -> Iterator[tuple[Any, int]]:
    """The array of handles that C takes, and its length, under the locks of the demos."""
    with locked(demos):
        array = ctypes.POINTER(abi.foresim_demos) * len(demos)
        yield array(*[each._open_pointer() for each in demos]), len(demos)
