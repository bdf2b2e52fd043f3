"""Routes, and reading them from a plan.

A short trip takes the library about a microsecond, and a checked call takes Python several. So the
calls here skip the checks, and pass C values that are made once for each plan.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import abi
from ._arrays import Array, Position
from ._library import check, query, unchecked
from .errors import ArgumentError

STATUSES = (
    "ok",
    "no_route",
    "in_progress",
    "start_blocked",
    "goal_blocked",
    "start_outside",
    "goal_outside",
)

_FIRST_CAPACITY = 256  # In points.
_BATCH_CAPACITY = 1 << 16  # Ctrl-C is heard each time that this many points have been written.
_NO_BUFFER = None, ctypes.c_size_t(0)
_ONE, _TWO, _FOUR = ctypes.c_size_t(1), ctypes.c_size_t(2), ctypes.c_size_t(4)

_plan_routes = unchecked("plan_routes")
_plan_path = unchecked("plan_path")
_plan_smooth_path = unchecked("plan_smooth_path")
_plan_path_cost = unchecked("plan_path_cost")
_plan_sample = unchecked("plan_sample")


@dataclass(frozen=True, eq=False, repr=False)
class Route:
    """True if it reaches a goal. If not, a trip's `points` lead as near to it as can be reached."""

    status: str  # One of STATUSES.
    points: Array  # [count, 2], as x and y.
    _cost: float | None  # None if the planner has no costs.

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    @property
    def cost(self) -> float:
        """A Value Iteration Network has no costs, so its routes cost their length."""
        return self.length if self._cost is None else self._cost

    def __bool__(self) -> bool:
        return self.status == "ok"

    def __repr__(self) -> str:
        return (
            f"<Route: {self.status}, {len(self.points)} points,"
            f" length {self.length:.6g}, cost {self.cost:.6g}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Routes:
    """Many routes, as arrays and as a sequence of `Route`."""

    points: Array  # Those of every route, one after another.
    starts: Array  # [routes + 1]: where each one's points begin.
    lengths: Array
    costs: Array
    _statuses: Array

    @property
    def ok(self) -> Array:
        """Whether each reaches its goal."""
        return np.equal(self._statuses, abi.FORESIM_OK)

    def __len__(self) -> int:
        return len(self.costs)

    def __getitem__(self, index: int) -> Route:
        index = range(len(self))[index]
        points = self.points[self.starts[index] : self.starts[index + 1]]
        return Route(STATUSES[self._statuses[index]], points, float(self.costs[index]))

    def __iter__(self) -> Iterator[Route]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Routes: {self.ok.sum()} of {len(self)} ok>"


def shape_of(smooth: bool, turns: bool) -> int:
    if smooth and turns:
        raise ArgumentError("a route is either smooth or only its turns, and not both")
    if smooth:
        return abi.FORESIM_ROUTE_SMOOTH
    return abi.FORESIM_ROUTE_TURNS if turns else abi.FORESIM_ROUTE_CELLS


def read_routes(plan: Any, trips: Array, shape: int) -> Routes:
    """For `trips`, [count, 4]. The caller holds the plan's lock, and passes its open pointer."""
    outcomes, measures = np.zeros((len(trips), 2), np.int32), np.zeros((len(trips), 2))
    parts, served, done = [np.empty((0, 2))], ctypes.c_size_t(), 0
    while done < len(trips):
        points = np.empty((max(_BATCH_CAPACITY, outcomes[done, 1]), 2))
        given = trips[done:], points, outcomes[done:], measures[done:]
        asked, *answers = [(array, array.size) for array in given]
        check(query("plan_routes", plan, *asked, shape, *sum(answers, ()), served))
        parts.append(points[: outcomes[done : done + served.value, 1].sum()])
        done += served.value
    starts = np.concatenate([[0], np.cumsum(outcomes[:, 1], dtype=np.int64)])
    return Routes(np.concatenate(parts), starts, measures[:, 0], measures[:, 1], outcomes[:, 0])


class RouteReader:
    """One plan's buffers. The caller holds the plan's lock, and passes its open pointer."""

    def __init__(self, has_costs: bool) -> None:
        self._has_costs = has_costs
        self._from_x, self._from_y = ctypes.c_double(), ctypes.c_double()
        self._trip = (ctypes.c_double * 4)()
        self._outcome, self._measures = (ctypes.c_int32 * 2)(), (ctypes.c_double * 2)()
        self._count = ctypes.c_size_t()
        self._count_pointer = ctypes.byref(self._count)
        self._value = (ctypes.c_float * 1)()
        self._sample_outputs = (ctypes.c_double * 2)(), _TWO, self._value, _ONE
        self._cost, self._length = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
        self._reserve(_FIRST_CAPACITY)

    def _reserve(self, count: int) -> None:
        memory = (ctypes.c_double * (2 * count))()
        points = np.ctypeslib.as_array(memory).reshape(count, 2)
        # One assignment, so that Ctrl-C cannot part the buffer from its capacity.
        self._buffer = memory, ctypes.c_size_t(len(memory)), points

    def route(self, plan: Any, start: Position, goal: Position, shape: int) -> Route:
        """A batch of one, which also gives the cost."""
        trip, outcome, measures = self._trip, self._outcome, self._measures
        trip[0], trip[1] = start
        trip[2], trip[3] = goal
        while True:
            memory, capacity, points = self._buffer
            status = _plan_routes(
                plan, trip, _FOUR, shape, memory, capacity, outcome, _TWO, measures, _TWO,
                self._count_pointer,
            )  # fmt: skip
            if status == abi.FORESIM_OK and self._count.value:
                return Route(STATUSES[outcome[0]], points[: outcome[1]].copy(), measures[1])
            if not np.isfinite(start + goal).all():
                raise ArgumentError(f"the route is from {start} to {goal}, expected finite ends")
            check(status)
            self._reserve(2 * outcome[1])

    def path(self, plan: Any, start: Position, smooth: bool) -> Route:
        """Follow a plan that is solved already."""
        self._from_x.value, self._from_y.value = start
        question = plan, self._from_x, self._from_y
        write = _plan_smooth_path if smooth else _plan_path
        memory, capacity, points = self._buffer
        status = write(*question, memory, capacity, self._count_pointer)
        if status < 0:
            # Counting raises every error but that of a buffer that is too small.
            check(write(*question, *_NO_BUFFER, self._count_pointer))
            self._reserve(2 * self._count.value)
            memory, capacity, points = self._buffer
            status = check(write(*question, memory, capacity, self._count_pointer))
        count = self._count.value
        cost = self._price(plan, count, smooth) if count and self._has_costs else None
        return Route(STATUSES[status], points[:count].copy(), cost)

    def _price(self, plan: Any, count: int, smooth: bool) -> float:
        memory = self._buffer[0]
        if smooth:
            length = ctypes.c_size_t(2 * count)
            check(_plan_path_cost(plan, memory, length, self._cost, self._length))
            return self._cost[0]
        check(_plan_sample(plan, memory, _TWO, *self._sample_outputs))
        return abs(self._value[0])
