"""From maps that come and go, a pose and a goal, to poses that a controller can follow."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .._arrays import Array
from ..errors import ArgumentError, Error
from ..maps import Map
from ..planner import Planner
from ..poses import PoseRoute
from ..terrain import Terrain
from .parameters import Parameters, check_tolerance

_SUBSTITUTE_SLICES = 200  # Of work, in the search for a place near a goal that cannot be reached.
_SUBSTITUTE_SLICE = 500_000  # In cell updates.
_RING_GROWTH = 1.1
_RING_POINTS = 64
_TRIAL_HEADINGS = 16

_DISC_REASONS = {
    "no_route": "no way there is as wide as the body",
    "start_blocked": "the start is in a wall, or has no way clear of one",
    "goal_blocked": "the goal is in a wall, or too near one",
    "start_outside": "the start is off the map",
    "goal_outside": "the goal is off the map",
}


class Pose(NamedTuple):
    x: float
    y: float
    heading: float | None  # None if it is not known, or if any will do.

    @property
    def position(self) -> tuple[float, float]:
        return self.x, self.y


class NoRouteError(Error):
    """The text says why."""


def _nav2_costs(cells: Array) -> Array:
    """Undo Nav2's squeezing of a costmap into the range of an OccupancyGrid."""
    costs = np.full(256, 255, np.uint8)  # Negative cells are unknown.
    costs[0] = 0
    costs[1:99] = np.linspace(1, 252, 98).round()
    costs[99] = 253
    costs[100:128] = 254
    return np.asarray(costs[cells.view(np.uint8)])


def _poses_along(points: Array, spacing: float, last_heading: float) -> Array:
    """A curve's points may lie far apart, but a controller sees only the poses near the robot."""
    steps = np.diff(points, axis=0)
    poses = []
    for point, step in zip(points, steps, strict=False):
        heading, count = math.atan2(step[1], step[0]), math.ceil(math.hypot(*step) / spacing)
        poses += [(*(point + step * index / count), heading) for index in range(count)]
    return np.array([*poses, (*points[-1], last_heading)])


def _rings(centre: tuple[float, float], step: float, reach: float) -> Array:
    """Points within `reach`, the nearest first. Far from the centre they are further apart."""
    radii = [min(step, reach)]
    while radii[-1] < reach:
        radii.append(min(max(radii[-1] + step, radii[-1] * _RING_GROWTH), reach))
    angles = np.linspace(0, math.tau, _RING_POINTS, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(centre + np.multiply.outer(radii, circle).reshape(-1, 2))


def _target(position: Iterable[float], heading: float | None) -> list[float]:
    return [*position] if heading is None else [*position, heading]


class _DiscSearch:
    def __init__(self, terrain: Terrain, parameters: Parameters) -> None:
        self._plan, self._terrain, self._spacing = terrain.plan(), terrain, parameters.spacing

    def route(self, start: Pose, goal: Pose, tolerance: float) -> Array:
        route = self._plan.route(start.position, goal.position, smooth=True)
        points = route.points
        if route.status == "goal_outside" and (
            nearest := self._terrain.nearest_free(goal.position, tolerance)
        ):
            points = self._plan.route(start.position, nearest, smooth=True).points
        # A route that fails leads as near to its goal as it can.
        if not route and (len(points) == 0 or math.dist(points[-1], goal.position) > tolerance):
            raise NoRouteError(_DISC_REASONS[route.status])
        poses = _poses_along(points, self._spacing, goal.heading or 0)
        if goal.heading is None:
            poses[-1, 2] = poses[-2, 2] if len(poses) > 1 else start.heading or 0
        return poses


class _PoseSearch:
    def __init__(self, terrain: Terrain, parameters: Parameters) -> None:
        self._plan = terrain.pose_plan(
            parameters.corners,
            parameters.turning_radius,
            parameters.reverse,
            reverse_factor=parameters.reverse_factor,
            margin=parameters.margin,
            spacing=parameters.spacing,
            states=parameters.states,
        )
        self._resolution = terrain.resolution or 1
        self._map_diagonal = math.hypot(*terrain.shape) * self._resolution
        self._body_width = float(np.ptp(parameters.corners, axis=0).min())

    def route(self, start: Pose, goal: Pose, tolerance: float) -> Array:
        if start.heading is None:
            raise NoRouteError("the start has no heading, since its quaternion is all zeros")
        route = self._plan.route(np.array(start), _target(goal.position, goal.heading))
        if not route and route.stop > 0 and tolerance > 0:
            route = self._route_near(start, goal, tolerance) or route
        if not route:
            raise NoRouteError(route.reason)
        return route.poses

    def _route_near(self, start: Pose, goal: Pose, tolerance: float) -> PoseRoute | None:
        """Try the nearest places in turn. A failing search can be slow, so all share one budget."""
        places, slices = self._places_with_room(goal, tolerance), iter(range(_SUBSTITUTE_SLICES))
        while len(places) > 0:
            self._plan.set_trip(np.array(start), _target(places[0], goal.heading))
            if not any(self._plan.solve(_SUBSTITUTE_SLICE) for _ in slices):
                break
            if route := self._plan.path():
                return route
            # Its neighbours would most likely fail too.
            places = places[np.linalg.norm(places - places[0], axis=1) > self._body_width / 2]
        return None

    def _places_with_room(self, goal: Pose, tolerance: float) -> Array:
        places = _rings(goal.position, self._resolution, min(tolerance, self._map_diagonal))
        any_heading = np.linspace(0, math.tau, _TRIAL_HEADINGS, endpoint=False)
        headings = any_heading if goal.heading is None else [goal.heading]
        fits = [self._plan.fits(np.insert(places, 2, heading, axis=1)) for heading in headings]
        return np.asarray(places[np.any(fits, axis=0)])


class Router:
    """Plans for one body on the latest map."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._planner = Planner.load(parameters.model) if parameters.model else Planner.shortest()
        if self._planner.kind == "vin":
            raise ArgumentError(f"{parameters.model}: is a VIN, expected learned costs")
        self._terrain: Terrain | None = None
        self._search: _DiscSearch | _PoseSearch | None = None
        # An empty hall shows a footprint or a rule that no map could take, before any map comes.
        self.set_map(Map(np.zeros((128, 128), np.int8), resolution=0.5))
        self.drop_map()

    def set_map(self, grid: Map) -> None:
        """A map that differs only in its cells and position keeps the costs of what remains."""
        cells = _nav2_costs(grid.occupancy) if self._parameters.costmap else grid.occupancy
        terrain = self._terrain
        layout = cells.shape, grid.resolution, grid.origin[2]
        if terrain is not None and layout == (terrain.shape, terrain.resolution, terrain.origin[2]):
            terrain.set_origin(grid.origin[:2])
            terrain.set_map(cells)
        else:
            self.drop_map()
            self._create(cells, grid)

    def _create(self, cells: Array, grid: Map) -> None:
        given = self._parameters
        has_footprint = given.corners.size > 0
        terrain = self._planner.terrain(
            cells,
            encoding="costmap" if given.costmap else "occupancy",
            resolution=grid.resolution,
            origin=grid.origin,
            radius=0 if has_footprint or given.costmap else given.radius,
            occupied_from=given.occupied_from,
            enter_unknown=given.enter_unknown,
            graded_weight=given.graded_weight,
        )
        self._search = (_PoseSearch if has_footprint else _DiscSearch)(terrain, given)
        self._terrain = terrain

    def drop_map(self) -> None:
        self._search = self._terrain = None

    def route(self, start: Pose, goal: Pose, tolerance: float = 0) -> Array:
        """[count, 3]. If the goal cannot be reached, a place within `tolerance` of it will do."""
        check_tolerance(tolerance)
        if self._search is None:
            raise NoRouteError("there is no map")
        return self._search.route(start, goal, tolerance)
