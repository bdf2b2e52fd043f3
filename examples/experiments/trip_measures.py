"""How near a route lies to a trip, and the rival ways of making a route.

The measures use NumPy and SciPy alone, so they share no code with what they judge.
"""

from collections.abc import Callable, Sequence

import numpy as np
from grids import Array
from scipy.spatial import KDTree

import foresim

SPACING = 0.1  # In metres.

#: From a start and a goal to the points of a route, which are none if it finds no route.
Router = Callable[[Array, Array], Array]


def along(line: Array) -> Array:
    """The length of the line up to each point."""
    lengths: Array = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
    return lengths


def resampled(line: Array) -> Array:
    lengths = along(line)
    stations = np.r_[np.arange(0, lengths[-1], SPACING), lengths[-1]]
    return np.stack([np.interp(stations, lengths, axis) for axis in line.T], 1)


def gaps(line: Array, other: Array) -> Array:
    """From each point of one resampled line to the nearest point of another."""
    distances: Array = KDTree(resampled(other)).query(resampled(line))[0]
    return distances


def distance(route: Array, trip: Array) -> float:
    return float(gaps(route, trip).mean() + gaps(trip, route).mean()) / 2


def crossings(route: Array, y: float) -> Array:
    """The x of each place where a route crosses a level line."""
    first = np.flatnonzero(np.diff(route[:, 1] > y))
    before, after = route[first].T, route[first + 1].T
    places: Array = before[0] + (after[0] - before[0]) * (y - before[1]) / (after[1] - before[1])
    return places


def straight_line(start: Array, goal: Array) -> Array:
    return np.array([start, goal])


def smoothed_shortest(grid: foresim.Map, radius: float) -> Router:
    """The shortest path of cells, pulled straight."""
    plan = foresim.Planner.shortest().plan(grid, radius=radius)

    def route(start: Array, goal: Array) -> Array:
        cells = plan.route(start, goal)
        return plan.straighten(cells.points) if cells else np.empty((0, 2))

    return route


def nearest_trip(trips: Sequence[Array]) -> Router:
    """The trip with the nearest ends, shifted by a blend of what its two ends are off by."""
    ends = np.array([trip[[0, -1]] for trip in trips])

    def route(start: Array, goal: Array) -> Array:
        offsets = np.array([start, goal]) - ends
        nearest = np.linalg.norm(offsets, axis=2).sum(1).argmin()
        lengths = along(trips[nearest])[:, None]
        first, last = offsets[nearest]
        shifted: Array = trips[nearest] + first + (last - first) * lengths / lengths[-1]
        return shifted

    return route


def curve(plan: foresim.Plan) -> Router:
    def route(start: Array, goal: Array) -> Array:
        found = plan.route(start, goal, smooth=True)
        return found.points if found else np.empty((0, 2))

    return route
