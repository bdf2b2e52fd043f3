"""One map for many plans."""

import ctypes
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, Position, exact, position_of
from ._handle import call
from ._map_layers import checked_budget
from ._shared_map import SharedMap
from .plan import Plan
from .poses import PosePlan
from .route import STATUSES


@dataclass(frozen=True)
class LineOfSight:
    """True if the body can drive the whole line."""

    status: str  # ok, no_route, start_blocked or start_outside.
    distance: float  # How far along the line the body gets.

    def __bool__(self) -> bool:
        return self.status == "ok"


class Terrain(SharedMap):
    """A map with its clearances and costs, for one planner and one size of body.

    It takes the same arguments as `Plan`. Any number of plans can search it at once, and each holds
    only its own search. A change to the terrain waits for the searches that are under way.
    """

    def plan(self) -> Plan:
        """A plan that searches this terrain. Make one for each thread, or for each set of goals."""
        return Plan._on(self)

    def pose_plan(
        self,
        footprint: ArrayLike | str,
        turning_radius: float = 0,
        reverse: bool = True,
        **config: float,
    ) -> PosePlan:
        """A plan for a body with a shape and a heading. `PosePlan` tells of the arguments."""
        return PosePlan(self, footprint, turning_radius, reverse, **config)

    def set_origin(self, origin: ArrayLike) -> None:
        """Move the map's origin to (x, y), in metres, as a rolling costmap does.

        Cells that stay on the map keep their place in the world. Cells that come onto it are
        unknown until they are set, and so are all cells after a move that is not by whole cells.
        Plans must then be solved again, and a plan with several goals must be given them again.
        """
        x, y = position_of("origin", origin)
        with self._changing_map():
            call("terrain_set_origin", self, x, y)
            self._layout.origin = x, y, self.origin[2]

    def update(self, budget: int | None = None) -> bool:
        """Bring the costs up to date, or stop after about `budget` cell updates.

        Returns whether they are up to date. Calling this is optional, since a plan that is solved
        updates its terrain first. It lets a program choose when that work is done.
        """
        self._open_pointer()
        return self._update(None if budget is None else checked_budget(budget))

    def nearest_free(self, position: ArrayLike, within: float = math.inf) -> Position | None:
        """`position` if the body has room there, or else the nearest cell's centre where it has.

        That place may lie beyond a wall. Returns None if there is none `within` that distance.
        """
        x, y = ctypes.c_double(), ctypes.c_double()
        status = call(
            "terrain_nearest_free", self, *position_of("position", position), within, x, y
        )
        return (x.value, y.value) if status == abi.FORESIM_OK else None

    def line_of_sight(self, start: ArrayLike, end: ArrayLike) -> LineOfSight:
        """Whether the body can drive straight there, keeping its radius and the one-way masks."""
        ends, distance = (*position_of("start", start), *position_of("end", end)), ctypes.c_double()
        status = call("terrain_line_of_sight", self, *ends, distance)
        return LineOfSight(STATUSES[status], distance.value)

    def wall_distances(self, positions: ArrayLike, within: float = math.inf) -> Array:
        """From each of `positions`, [count, 2], to the nearest wall, or `within` if that is less.

        The distance is 0 in a wall and off the map. A wall that is over 16 cells away takes time to
        find, so pass `within` if far walls do not matter.
        """
        array = exact("positions", positions, np.float64, [None, 2])
        distances = np.empty(len(array))
        call("terrain_wall_distances", self, within, array, array.size, distances, len(array))
        return distances
