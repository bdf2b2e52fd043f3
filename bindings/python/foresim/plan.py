"""A map, its goals, and the routes that a planner finds for them."""

import ctypes
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import abi
from ._arrays import Array, choice, exact, flags, pixels
from ._handle import Handle, call
from ._library import settings
from .errors import ArgumentError
from .maps import Map

if TYPE_CHECKING:
    from .planner import Planner

Corners = Literal["forbid", "allow"]
Encoding = Literal["binary", "occupancy", "costmap"]
CORNERS = ("forbid", "allow")
ENCODINGS = ("binary", "occupancy", "costmap")
ROWS = ("auto", "top", "bottom")
STATUSES = (
    "ok",
    "no_route",
    "in_progress",
    "start_blocked",
    "goal_blocked",
    "start_outside",
    "goal_outside",
)

#: How each move changes (column, row).
MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))

# Ctrl-C is heard between slices of a solve, which take about a tenth of a second.
_SLICE = 4_000_000


@dataclass(frozen=True, eq=False)
class Route:
    """True if it reaches a goal. If not, a trip's `points` lead as near to it as can be reached."""

    status: str  # One of STATUSES.
    points: Array  # [count, 2], as x and y.
    length: float
    cost: float

    def __bool__(self) -> bool:
        return self.status == "ok"


class Steering(tuple[Array, Array]):
    """Directions and values. `status` is ok if every agent is on its way to a present goal."""

    status: str


class Plan(Handle):
    """One map for one planner. Arrays are indexed [row, column], and positions are (x, y).

    Args:
        grid: A `Map`, or an array. One that holds more than 0 and 1, a wall, needs an `encoding`.
        encoding: binary, occupancy (ROS's OccupancyGrid) or costmap (Nav2's).
        resolution, origin: The frame of an array, as in `Map`. By default positions are cells.
        radius: The body's. Routes keep this far from walls and from the map's edge.
        corners: Whether a diagonal may pass a wall. By default, the planner's rule.
        rows: Whether row 0 is the top or the bottom, seen from above, which tells learned costs
            left from right. By default it is the bottom if there is a resolution.
        costs, allowed_moves, features: As `set_costs` and the like take them. A plan can change
            only the layers that it was given here.
        config: enter_unknown, occupied_from and graded_weight, as in foresim_plan_config.
    """

    _kind = "plan"

    def __init__(
        self,
        planner: "Planner",
        grid: Map | ArrayLike,
        *,
        encoding: Encoding | None = None,
        resolution: float | None = None,
        origin: tuple[float, float, float] | None = None,
        radius: float = 0,
        corners: Corners | None = None,
        rows: Literal["auto", "top", "bottom"] = "auto",
        costs: ArrayLike | None = None,
        allowed_moves: ArrayLike | None = None,
        features: ArrayLike | None = None,
        **config: float,
    ) -> None:
        if isinstance(grid, str | os.PathLike):
            raise TypeError("grid is a path, expected an array or what Map.read makes of the path")
        if isinstance(grid, Map):
            if any(given is not None for given in (encoding, resolution, origin)):
                raise ArgumentError("a Map has its own encoding, resolution and origin")
            encoding, resolution, origin = "occupancy", grid.resolution, grid.origin
            config.setdefault("occupied_from", grid.occupied_from)
            grid = grid.occupancy
        cells = np.asarray(grid)
        if cells.ndim != 2:
            raise ArgumentError(f"grid has the shape {cells.shape}, expected (height, width)")
        self._named_encoding = encoding
        self.shape: tuple[int, int] = (cells.shape[0], cells.shape[1])
        x, y, yaw = exact("origin", (0, 0, 0) if origin is None else origin, float, [3]).tolist()
        self.resolution, self.origin = resolution, (x, y, yaw)
        self.rows_from_bottom = rows == "bottom" or (rows == "auto" and bool(resolution))
        self._is_vin, network = planner.kind == "vin", planner.config
        self._move_count: int = network["moves"]
        self._channels: int = 0 if self._is_vin else network["channels"]
        per_move = costs is not None and np.ndim(costs) == 3 and np.shape(costs)[0] != 1
        self._cost_planes = self._move_count if per_move else int(costs is not None)
        self._image_shape = planner._image_shape(*self.shape) if planner.front_end else None
        struct = settings(
            abi.foresim_plan_config,
            width=self.shape[1],
            height=self.shape[0],
            encoding=choice("encoding", encoding or "binary", ENCODINGS),
            corners=None if corners is None else choice("corners", corners, CORNERS),
            rows=choice("rows", rows, ROWS),
            cost_planes=self._cost_planes,
            one_way=allowed_moves is not None,
            resolution=resolution,
            origin_x=x,
            origin_y=y,
            origin_yaw=yaw,
            radius=radius,
            **config,
        )
        self._create("plan_create", planner, struct, model=planner)
        if self._image_shape and not self._is_vin:
            self._cost_planes = 1
        self.set_map(cells)
        if costs is not None:
            self.set_costs(costs)
        if allowed_moves is not None:
            self.set_allowed_moves(allowed_moves)
        if features is not None:
            self.set_features(features)

    # ---- Inputs ----

    def _set(
        self, layer: str, values: ArrayLike, dtype: DTypeLike, planes: int, at: ArrayLike | None
    ) -> None:
        given = np.asarray(values)
        size = self.shape if at is None else (None, None)
        array = exact(
            layer,
            given,
            dtype,
            size if given.ndim == 2 and planes <= 1 else (max(planes, 1), *size),
        )
        rectangle = None
        if at is not None:
            column, row = exact("at", at, np.uint32, [2])
            rectangle = np.array([column, row, array.shape[-1], array.shape[-2]], np.uint32)
        call(f"plan_set_{layer}", self, rectangle, array, array.size)

    def set_map(self, cells: ArrayLike, at: ArrayLike | None = None) -> None:
        """Replace the map, or the part of it whose first (column, row) is `at`.

        Either way, the next solve redoes only what the cells that differ can affect.
        """
        if self._named_encoding is None and not np.isin(cells, (0, 1)).all():
            raise ArgumentError("the map holds more than 0 and 1, so the plan needs an encoding")
        if self._named_encoding in (None, "binary"):
            cells = flags("map", cells, [None, None])
        self._set("map", cells, np.int8 if self._named_encoding == "occupancy" else np.uint8, 1, at)

    def set_costs(self, factors: ArrayLike, at: ArrayLike | None = None) -> None:
        """Multiply costs by 0.01 to 1e6: of entering each cell, or, with a plane for each move,
        of leaving it by that move."""
        self._set("costs", factors, np.float32, self._cost_planes, at)

    def set_allowed_moves(self, masks: ArrayLike, at: ArrayLike | None = None) -> None:
        """Bit m of a cell's mask lets `MOVES[m]` leave it."""
        self._set("allowed_moves", masks, np.uint8, 1, at)

    def set_features(self, features: ArrayLike, at: ArrayLike | None = None) -> None:
        """What the planner's network sees besides walls, [channels, height, width]."""
        self._set("features", features, np.float32, self._channels, at)

    def set_image(self, image: ArrayLike) -> None:
        """Find the hazards in an image of the whole map. They replace what `set_costs` gave."""
        array = pixels("image", image, self._image_shape or [None] * np.ndim(image))
        call("plan_set_image", self, array, array.size)

    def set_goals(self, goals: ArrayLike) -> None:
        """Plan from every cell to the cheapest of one position or several. Then call `solve`."""
        array = exact("goals", np.atleast_2d(np.asarray(goals)), np.float64, [None, 2])
        call("plan_set_goals", self, array, array.size)

    def set_trip(self, start: ArrayLike, goal: ArrayLike) -> None:
        """Plan for one start only, which takes less work. Then call `solve`."""
        ends = *exact("start", start, np.float64, [2]), *exact("goal", goal, np.float64, [2])
        call("plan_set_trip", self, *ends)

    def solve(self, budget: int | None = None) -> bool:
        """Bring the plan up to date, or stop after about `budget` cell updates.

        Returns whether it is. Until then, the last finished plan answers.
        """
        if budget is not None:
            return call("plan_solve", self, budget or 1) == abi.FORESIM_OK  # In C, 0 is no limit.
        piece = _SLICE if self.shape[0] * self.shape[1] > _SLICE // 2 else 0
        while call("plan_solve", self, piece) != abi.FORESIM_OK:
            pass
        return True

    @property
    def goal_status(self) -> str:
        """ok if the plan leads to the present goals on the present map; else why not."""
        return STATUSES[call("plan_goal_status", self)]

    # ---- Answers ----

    def route(self, start: ArrayLike, goal: ArrayLike, smooth: bool = False) -> Route:
        """Solve one trip and return its route. This replaces the plan's goals."""
        with self._lock:
            self.set_trip(start, goal)
            self.solve()
            return self.path(start, smooth)

    def path(self, start: ArrayLike, smooth: bool = False) -> Route:
        """Follow the solved plan from `start`, through the centres of cells.

        With `smooth`, in straight lines from exactly the start to exactly the goal.
        """
        x, y = exact("start", start, np.float64, [2])
        function = "plan_smooth_path" if smooth else "plan_path"
        count, value = ctypes.c_size_t(), np.zeros(1, np.float32)
        with self._lock:
            call(function, self, x, y, None, 0, count)
            points = np.empty((count.value, 2))
            status = STATUSES[call(function, self, x, y, points, points.size, count)]
            points = points[: count.value]
            if smooth and count.value:
                return Route(status, points, *self.measure(points))
            if count.value:
                call("plan_sample", self, points[0], 2, np.empty(2), 2, value, 1)
        length = float(np.hypot(*np.diff(points, axis=0).T).sum())
        return Route(status, points, length, length if self._is_vin else abs(float(value[0])))

    def measure(self, points: ArrayLike) -> tuple[float, float]:
        """The length and the cost of a path. The cost is infinite if the path is not allowed."""
        array = exact("points", points, np.float64, [None, 2])
        cost, length = ctypes.c_double(), ctypes.c_double()
        call("plan_path_cost", self, array, array.size, cost, length)
        return length.value, cost.value

    def _read(self, what: str, dtype: DTypeLike, *planes: int) -> Array:
        array = np.empty((*planes, *self.shape), dtype)
        call(f"plan_{what}", self, array, array.size)
        return array

    def values(self) -> Array:
        """Higher is better. A cost planner's is minus the cost to go, or -inf with no route."""
        return self._read("values", np.float32)

    def moves(self) -> Array:
        """Each cell's index into `MOVES`; 255 on a goal and where there is no route."""
        return self._read("moves", np.uint8)

    def logits(self) -> Array:
        """The score of each move, [moves, height, width]."""
        return self._read("logits", np.float32, self._move_count)

    def costs(self) -> Array:
        """The cost of each move, [moves, height, width]; inf where it is not allowed."""
        return self._read("costs", np.float32, self._move_count)

    def hazards(self) -> Array:
        """What the front end made of the latest image. Only `classify` makes them log-odds."""
        return self._read("hazards", np.float32)

    def sample(self, positions: ArrayLike) -> Steering:
        """For a crowd, [agents, 2]: the vector that each should follow, and its value."""
        array = exact("positions", positions, np.float64, [None, 2])
        directions, values = np.empty_like(array), np.empty(len(array), np.float32)
        steering = Steering((directions, values))
        steering.status = STATUSES[
            call("plan_sample", self, array, array.size, directions, array.size, values, len(array))
        ]
        return steering

    def backward(
        self, d_values: ArrayLike | None = None, d_logits: ArrayLike | None = None
    ) -> Array:
        """From a loss's gradient at the values and logits to its gradient at the cost factors."""
        given: list[Any] = []
        for name, d, planes in [
            ("d_values", d_values, ()),
            ("d_logits", d_logits, (self._move_count,)),
        ]:
            array = None if d is None else exact(name, d, np.float32, (*planes, *self.shape))
            given += [array, 0 if array is None else array.size]
        d_factors = np.empty((self._cost_planes, *self.shape), np.float32)
        call("plan_backward", self, *given, d_factors, d_factors.size)
        return d_factors[0] if self._cost_planes == 1 else d_factors

    def to_cells(self, positions: ArrayLike) -> Array:
        """The (column, row) of each position; (-1, -1) off the map."""
        array = exact("positions", positions, np.float64, [None, 2])
        cells = np.empty(array.shape, np.int32)
        call("plan_to_cells", self, array, cells, cells.size)
        return cells

    def to_positions(self, cells: ArrayLike) -> Array:
        """The centre of each (column, row)."""
        array = exact("cells", cells, np.int32, [None, 2])
        positions = np.empty(array.shape)
        call("plan_to_positions", self, array, positions, positions.size)
        return positions
