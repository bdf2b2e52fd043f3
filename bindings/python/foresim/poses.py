"""Routes for a body that has a shape, a heading and perhaps a turning radius."""

import ast
import ctypes
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact
from ._handle import ask, call, expect, read
from ._library import settings
from ._map_layers import SLICE
from ._shared_map import Searcher, SharedMap
from .errors import ArgumentError
from .plan import Plan
from .route import STATUSES

_OVER_A_TURN = 6.3  # A heading beyond this is most likely in degrees.


@dataclass(frozen=True, eq=False, repr=False)
class PoseRoute:
    """True if it reaches the goal. If not, it has no poses, and `reason` says why."""

    status: str  # As a Route's.
    reason: str
    poses: Array  # [count, 3], as x, y and heading.
    directions: Array  # How each pose is reached: 1 forward, -1 backward, 0 on the spot.
    length: float
    cost: float
    cusps: int  # Changes between forward and backward.
    stop: int  # Where it failed: 0 is the start, and then come the via points and the goal.

    def __bool__(self) -> bool:
        return self.status == "ok"

    def __repr__(self) -> str:
        if not self:
            return f"<PoseRoute: {self.status}, {self.reason}>"
        return (
            f"<PoseRoute: ok, {len(self.poses)} poses, length {self.length:.6g},"
            f" cost {self.cost:.6g}, {self.cusps} cusps>"
        )


def _points(name: str, points: ArrayLike) -> Array:
    given = np.asarray(points)
    return exact(name, np.atleast_2d(given) if given.size else np.empty((0, 2)), float, [None, 2])


def corners_of(footprint: ArrayLike | str) -> Array:
    """[count, 2], from an array or from the text of Nav2's parameter."""
    if not isinstance(footprint, str):
        return _points("footprint", footprint)
    try:
        return _points("footprint", ast.literal_eval(footprint.strip() or "[]"))
    except (SyntaxError, TypeError, ValueError, ArgumentError):
        raise ArgumentError(
            f"footprint is {footprint!r}, expected corners such as"
            ' "[[0.6, 0.35], [0.6, -0.35], [-0.6, -0.35], [-0.6, 0.35]]"'
        ) from None


class PosePlan(Searcher):
    """One body's search of a terrain. A pose is (x, y, heading), in radians from +x toward +y.

    Args:
        footprint: The corners of a polygon, with x ahead, or Nav2's text for them. Its origin
            is the point that does not slide, such as the middle of a car's rear axle.
        turning_radius: The least of that origin. With 0 the body turns on the spot.
        reverse: Whether it may drive backward.
        config: reverse_factor, margin, spacing and states, as in foresim_pose_plan_config.
    """

    _kind = "pose_plan"
    _has_looked_for_site = False

    def __init__(
        self,
        terrain: SharedMap,
        footprint: ArrayLike | str,
        turning_radius: float = 0,
        reverse: bool = True,
        **config: float,
    ) -> None:
        expect("terrain", terrain, SharedMap)
        corners = corners_of(footprint)
        struct = settings(
            abi.foresim_pose_plan_config, turning_radius=turning_radius, reverses=reverse, **config
        )
        self._create("pose_plan_create", terrain, corners, corners.size, struct, model=terrain)
        self._join(terrain)

    def route(self, start: ArrayLike, goal: ArrayLike, via: ArrayLike = ()) -> PoseRoute:
        """From a pose, through each position of `via`, to a pose or to a position."""
        route = self._on_present_costs(self._route, start, goal, via)
        self._warn_of_unknown_site()
        return route

    def _route(self, start: ArrayLike, goal: ArrayLike, via: ArrayLike) -> PoseRoute:
        self.set_trip(start, goal, via)
        self._solve_to_the_end()
        return self.path()

    def set_trip(self, start: ArrayLike, goal: ArrayLike, via: ArrayLike = ()) -> None:
        """Ask for a `route`, to be found within budgets. Then call `solve`."""
        first, last = exact("start", start, float, [3]), exact("goal", goal, float, [None])
        if len(last) not in (2, 3):
            raise ArgumentError(
                f"goal has {len(last)} numbers, expected x, y and perhaps a heading"
            )
        if headings := [h for h in (first[2], *last[2:]) if _OVER_A_TURN < abs(h) < np.inf]:
            warnings.warn(f"the heading {headings[0]:g} is read as radians", stacklevel=2)
        vias = _points("via", via)
        call("pose_plan_set_trip", self, first, last, last.size, vias, vias.size)

    def solve(self, budget: int | None = None) -> bool:
        """Search, or stop after about `budget` cell updates. Returns whether the search has ended.

        A terrain that has changed is updated too, with half of the budget.
        """
        if budget is None:
            self._on_present_costs(self._solve_to_the_end)
            self._warn_of_unknown_site()
            return True
        budget, _ = self._share_budget(budget)
        return call("pose_plan_solve", self, budget) != abi.FORESIM_IN_PROGRESS

    def _solve_to_the_end(self) -> None:
        """Twice, since a search that began on an earlier map may end first."""
        for _ in range(2):
            while call("pose_plan_solve", self, SLICE) == abi.FORESIM_IN_PROGRESS:
                pass

    def _warn_of_unknown_site(self) -> None:
        terrain = self._terrain
        if terrain and terrain._layout.expects_site and not self._has_looked_for_site:
            self._has_looked_for_site = True
            if not terrain._is_left_to_plans:
                with Plan._on(terrain) as plan:
                    plan._warn_of_unknown_site()

    def path(self) -> PoseRoute:
        """The last search's answer. It is in_progress if the present map forbids that route."""
        with self._lock:
            count = ctypes.c_size_t()
            status = call("pose_plan_path", self, None, 0, count)
            rows = np.empty((count.value, 4))
            summary = read("pose_plan_get_summary", abi.foresim_pose_summary, self)
            reason = ask("pose_plan_explain", self).decode()
            if status == abi.FORESIM_OK:
                call("pose_plan_path", self, rows, rows.size, count)
            elif summary.status == abi.FORESIM_OK:
                reason, summary = "the map now forbids the last route", type(summary)()
        return PoseRoute(
            STATUSES[status],
            reason,
            rows[:, :3].copy(),
            rows[:, 3].astype(np.int8),
            summary.length,
            summary.cost,
            summary.cusps,
            summary.stop,
        )

    def fits(self, poses: ArrayLike) -> Array:
        """Whether the body touches no wall at each of `poses`, [count, 3]."""
        array = exact("poses", poses, float, [None, 3])
        fits = np.empty(len(array), np.uint8)
        call("pose_plan_fits", self, array, array.size, fits, fits.size)
        return fits.view(bool)
