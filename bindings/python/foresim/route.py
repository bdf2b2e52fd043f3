"""Routes, and reading them from a plan.

A short trip takes the library about a microsecond, and a checked call takes Python several. So the
calls here skip the checks, and pass C values that are made once for each plan.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import abi
from ._arrays import Array, Position
from ._library import check, unchecked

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
_NO_BUFFER = None, ctypes.c_size_t(0)
_ONE, _TWO = ctypes.c_size_t(1), ctypes.c_size_t(2)

_plan_route = unchecked("plan_route")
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


class RouteReader:
    """One plan's buffers. The caller holds the plan's lock, and passes its open pointer."""

    def __init__(self, has_costs: bool) -> None:
        self._has_costs = has_costs
        self._from_x, self._from_y, self._to_x, self._to_y = (ctypes.c_double() for _ in range(4))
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

    def route(self, plan: Any, start: Position, goal: Position, smooth: bool) -> Route:
        """Solve a trip, and read it."""
        self._from_x.value, self._from_y.value = start
        self._to_x.value, self._to_y.value = goal
        shape = abi.FORESIM_ROUTE_SMOOTH if smooth else abi.FORESIM_ROUTE_CELLS
        question = plan, self._from_x, self._from_y, self._to_x, self._to_y, shape
        return self._read(_plan_route, question, smooth)

    def path(self, plan: Any, start: Position, smooth: bool) -> Route:
        """Follow a plan that is solved already."""
        self._from_x.value, self._from_y.value = start
        question = plan, self._from_x, self._from_y
        return self._read(_plan_smooth_path if smooth else _plan_path, question, smooth)

    def _read(self, write: Callable[..., int], question: tuple[Any, ...], smooth: bool) -> Route:
        memory, capacity, points = self._buffer
        status = write(*question, memory, capacity, self._count_pointer)
        if status < 0:
            # Counting raises every error but that of a buffer that is too small.
            check(write(*question, *_NO_BUFFER, self._count_pointer))
            self._reserve(2 * self._count.value)
            memory, capacity, points = self._buffer
            status = check(write(*question, memory, capacity, self._count_pointer))
        count = self._count.value
        cost = self._price(question[0], count, smooth) if count and self._has_costs else None
        return Route(STATUSES[status], points[:count].copy(), cost)

    def _price(self, plan: Any, count: int, smooth: bool) -> float:
        """While the map's costs are being updated, lines count as the cells that they replace."""
        memory = self._buffer[0]
        if smooth:
            length = ctypes.c_size_t(2 * count)
            if _plan_path_cost(plan, memory, length, self._cost, self._length) >= 0:
                return self._cost[0]
        check(_plan_sample(plan, memory, _TWO, *self._sample_outputs))
        return abs(self._value[0])
