"""Goals on a map, and the routes and flow fields that a planner finds for them."""

import ctypes
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import abi
from ._arrays import Array, Position, exact, position_of
from ._handle import ask, call
from ._map_layers import SLICE, Layout, MapLayers
from ._shared_map import Searcher, SharedMap
from .route import STATUSES, Route, RouteReader, Routes, read_routes, shape_of


class Steering(tuple[Array, Array]):
    """Directions and values. `status` is ok if every agent is on its way to a present goal."""

    status: str


class Plan(MapLayers, Searcher):
    """Goals on a map, and their search. Arrays are indexed [row, column]; positions are (x, y).

    `Planner.plan` makes a plan with a map of its own, from the arguments below. `Terrain.plan`
    makes one that shares a map, whose layers are then set on the terrain.

    Args:
        grid: A `Map`, or an array. One that holds more than 0 and 1, a wall, needs an `encoding`.
        encoding: binary, occupancy (ROS's OccupancyGrid) or costmap (Nav2's).
        resolution, origin: The frame of an array, as in `Map`. By default positions are cells.
        radius: The body's. Routes keep this far from walls and from the map's edge.
        corners: Whether a diagonal may pass a wall. By default, the planner's rule.
        rows: Whether row 0 is the top or the bottom, seen from above, which tells learned costs
            left from right. By default it is the bottom if there is a resolution.
        costs, allowed_moves, features: As `set_costs` and the like take them. Only the layers
            that are given here can be changed later.
        config: enter_unknown, occupied_from and graded_weight, as in foresim_plan_config.
    """

    _kind = "plan"
    _owes_solve = False  # Whether the latest trip is a route's, which C leaves unsolved.

    @classmethod
    def _on(cls, terrain: SharedMap) -> "Plan":
        self = cls.__new__(cls)._create("plan_create_on_terrain", terrain, model=terrain)
        self._set_up(terrain._layout)
        self._join(terrain)
        return self

    def _set_up(self, layout: Layout) -> None:
        super()._set_up(layout)
        self._routes = RouteReader(has_costs=not layout.is_vin)
        # A solve that can be stopped takes more work, so only a large map's is cut into slices.
        self._slice = SLICE if layout.shape[0] * layout.shape[1] > SLICE // 2 else 0

    # ---- Goals, and solving ----

    def set_goals(self, goals: ArrayLike) -> None:
        """Plan from every cell to the cheapest of one position or several. Then call `solve`."""
        array = exact("goals", np.atleast_2d(np.asarray(goals)), np.float64, [None, 2])
        call("plan_set_goals", self, array, array.size)
        self._owes_solve = False

    def set_trip(self, start: ArrayLike, goal: ArrayLike) -> None:
        """Plan for one start only, which takes less work. Then call `solve`."""
        call("plan_set_trip", self, *position_of("start", start), *position_of("goal", goal))
        self._owes_solve = False

    def solve(self, budget: int | None = None) -> bool:
        """Bring the plan up to date, or stop after about `budget` cell updates.

        Returns whether it is up to date. Until then, the last finished plan answers. A shared
        terrain that has changed is updated too, with half of the budget.
        """
        self._owes_solve = False
        if budget is None:
            self._on_present_costs(self._solve_to_the_end)
            self._warn_of_unknown_site()
            return True
        budget, terrain_is_current = self._share_budget(budget)
        is_solved = call("plan_solve", self, budget) == abi.FORESIM_OK
        self._warn_of_unknown_site()
        return is_solved and terrain_is_current

    def _solve_to_the_end(self) -> None:
        while call("plan_solve", self, self._slice) != abi.FORESIM_OK:
            pass

    def _solve_if_owed(self) -> None:
        if self._owes_solve:
            self.solve()

    @property
    def goal_status(self) -> str:
        """ok if the plan leads to the present goals on the present map; else why not."""
        self._solve_if_owed()
        return STATUSES[call("plan_goal_status", self)]

    @property
    def site(self) -> int | None:
        """After a solve: the index of the planner's site that the map shows, or None."""
        site = ctypes.c_int32()
        self._on_present_costs(call, "plan_site", self, site)
        return None if site.value == abi.FORESIM_NO_SITE else site.value

    def _warn_of_unknown_site(self) -> None:
        """Once for each map. Until the costs are up to date, the library writes no site."""
        if not self._layout.expects_site:
            return
        site = ctypes.c_int32(0)
        ask("plan_site", self, site)
        if site.value == abi.FORESIM_NO_SITE:
            self._layout.expects_site = False
            warnings.warn(
                "the map shows none of the sites that the planner learned, so only what it learned"
                " from the look of the ground applies",
                stacklevel=3,
            )

    # ---- Answers ----

    def route(
        self, start: ArrayLike, goal: ArrayLike, smooth: bool = False, *, turns: bool = False
    ) -> Route:
        """A cheapest route on the present map. Its trip replaces the goals.

        The points are the centres of its cells; or with `turns`, only of those where it begins,
        turns and ends; or with `smooth`, a curve from exactly the start to exactly the goal.
        """
        ends = position_of("start", start), position_of("goal", goal)
        route = self._on_present_costs(self._route, *ends, shape_of(smooth, turns))
        if self._layout.expects_site:
            self._warn_of_unknown_site()
        return route

    def _route(self, start: Position, goal: Position, shape: int) -> Route:
        route = self._routes.route(self._open_pointer(), start, goal, shape)
        self._owes_solve = not self._layout.is_vin
        return route

    def routes(
        self, starts: ArrayLike, goals: ArrayLike, smooth: bool = False, *, turns: bool = False
    ) -> Routes:
        """A `route` for each row of `starts` and `goals`, [count, 2], in far less time."""
        first = exact("starts", starts, np.float64, [None, 2])
        trips = np.hstack([first, exact("goals", goals, np.float64, first.shape)])
        routes = self._on_present_costs(self._read_routes, trips, shape_of(smooth, turns))
        self._warn_of_unknown_site()
        return routes

    def _read_routes(self, trips: Array, shape: int) -> Routes:
        routes = read_routes(self._open_pointer(), trips, shape)
        self._owes_solve |= len(trips) > 0 and not self._layout.is_vin
        return routes

    def path(self, start: ArrayLike, smooth: bool = False) -> Route:
        """Follow the solved plan from `start`, through the centres of cells.

        With `smooth`, as a curve from exactly the start to exactly the goal.
        """
        self._solve_if_owed()
        with self._lock:
            return self._routes.path(self._open_pointer(), position_of("start", start), smooth)

    def measure(self, points: ArrayLike) -> tuple[float, float]:
        """The length and the cost of a path. The cost is infinite if the path is not allowed."""
        array = exact("points", points, np.float64, [None, 2])
        cost, length = ctypes.c_double(), ctypes.c_double()
        self._on_present_costs(call, "plan_path_cost", self, array, array.size, cost, length)
        return length.value, cost.value

    def straighten(self, points: ArrayLike) -> Array:
        """A path with straight lines in place of each stretch where they cost no more.

        A path that is not allowed comes back as it is.
        """
        array, count = exact("points", points, np.float64, [None, 2]).copy(), ctypes.c_size_t()
        status = self._on_present_costs(call, "plan_smooth", self, array, array.size, count)
        return array[: count.value] if status == abi.FORESIM_OK else array

    def _read(self, what: str, dtype: DTypeLike, *planes: int) -> Array:
        if what not in ("costs", "hazards"):
            self._solve_if_owed()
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
        return self._read("logits", np.float32, self._layout.moves)

    def costs(self) -> Array:
        """The cost of each move, [moves, height, width]; inf where it is not allowed."""
        return self._on_present_costs(self._read, "costs", np.float32, self._layout.moves)

    def hazards(self) -> Array:
        """What the front end made of the latest image. Only `classify` makes them log-odds."""
        return self._read("hazards", np.float32)

    def sample(self, positions: ArrayLike) -> Steering:
        """For a crowd, [agents, 2]: the vector that each should follow, and its value."""
        array = exact("positions", positions, np.float64, [None, 2])
        directions, values = np.empty_like(array), np.empty(len(array), np.float32)
        self._solve_if_owed()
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
            ("d_logits", d_logits, (self._layout.moves,)),
        ]:
            array = None if d is None else exact(name, d, np.float32, (*planes, *self.shape))
            given += [array, 0 if array is None else array.size]
        d_factors = np.empty((self._layout.cost_planes, *self.shape), np.float32)
        self._solve_if_owed()
        call("plan_backward", self, *given, d_factors, d_factors.size)
        return d_factors[0] if self._layout.cost_planes == 1 else d_factors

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
