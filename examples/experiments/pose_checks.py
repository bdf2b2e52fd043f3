"""What is wrong with a route over poses, by NumPy and Shapely, which share no code with it."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from grids import Array

FAULTS = ("contact", "sliding", "tight turn", "spacing", "ends")
FINEST_STEP = 0.001  # Near a wall, no point of the body moves further between checks. In metres.
MOST_TURN = 0.1  # Between poses, in radians.
ROUNDING = 1e-6


@dataclass(frozen=True)
class Body:
    """A rectangle about the point that does not slide."""

    back: float
    front: float
    half_width: float
    turning_radius: float

    @property
    def footprint(self) -> Array:
        side = self.half_width
        return np.array(
            [(self.back, -side), (self.front, -side), (self.front, side), (self.back, side)]
        )

    @property
    def reach(self) -> float:
        return float(np.hypot(*self.footprint.T).max())

    def corners(self, poses: Array) -> Array:
        """[poses, 4, 2]"""
        x, y, heading = poses.T[..., None]
        ahead, left = self.footprint.T
        cos, sin = np.cos(heading), np.sin(heading)
        return np.stack([x + ahead * cos - left * sin, y + ahead * sin + left * cos], -1)


def wrapped(angles: Array) -> Array:
    within: Array = (angles + math.pi) % math.tau - math.pi
    return within


def steps_of(poses: Array) -> tuple[Array, Array]:
    """Each step's turn; and its chord, as ahead + i left of the heading halfway through it."""
    turns = wrapped(np.diff(poses[:, 2]))
    chords = np.diff(poses[:, 0] + 1j * poses[:, 1])
    return turns, chords * np.exp(-1j * (poses[:-1, 2] + turns / 2))


def between(first: Array, last: Array, count: int) -> Array:
    """Poses on the arc from one to the other, and then on the straight line."""
    shares, turn = np.linspace(0, 1, count), wrapped(last[2] - first[2])
    arc = shares * np.sinc(shares * turn / math.tau) / np.sinc(turn / math.tau)
    chords = np.r_[arc * np.exp(0.5j * turn * (shares - 1)), shares] * complex(*(last - first)[:2])
    offsets: Array = np.c_[chords.real, chords.imag, np.tile(shares * turn, 2)]
    return offsets + first


class Walls:
    """The squares of a grid's blocked cells, [height, width], and all that lies off the grid."""

    def __init__(self, blocked: Array, resolution: float, origin: Array) -> None:
        edges = np.diff(np.pad(blocked, ((0, 0), (1, 1))).astype(np.int8))
        (rows, firsts), (_, lasts) = np.nonzero(edges > 0), np.nonzero(edges < 0)
        runs = np.c_[firsts, rows, lasts, rows + 1] * resolution + np.tile(origin, 2)
        self._map = shapely.box(*origin, *(origin + resolution * np.array(blocked.shape[::-1])))
        self._tree = shapely.STRtree([*shapely.box(*runs.T), self._map.exterior])

    def touched(self, body: Body, poses: Array) -> Array:
        touched: Array = ~shapely.contains_xy(self._map, poses[:, :2])
        touched[self._tree.query(shapely.polygons(body.corners(poses)), "intersects")[0]] = True
        return touched

    def are_swept(self, body: Body, poses: Array) -> bool:
        """Whether the body touches one at the poses or between them, on arcs or straight lines."""
        turns, chords = steps_of(poses)
        sweeps = abs(chords) / np.sinc(turns / math.tau) + body.reach * abs(turns)
        corners = body.corners(poses)
        hulls = shapely.convex_hull(shapely.linestrings(np.hstack([corners[:-1], corners[1:]])))
        # No point strays from its chord by more than an eighth of its path times its turn.
        near = self._tree.query(hulls, "dwithin", sweeps * abs(turns) / 8 + ROUNDING)[0]
        close = (
            between(poses[i], poses[i + 1], math.ceil(sweeps[i] / FINEST_STEP) + 2)
            for i in np.unique(near)
        )
        return bool(self.touched(body, poses[:1])[0]) or any(
            self.touched(body, some).any() for some in close
        )


def faults(
    walls: Walls, body: Body, trip: Array, poses: Array, directions: Array, spacing: float = 0.1
) -> set[str]:
    """Those of FAULTS that a route has. A `trip` is its two poses.

    A step slides unless it is an arc along the heading, driven in its stated direction.
    """
    turns, chords = steps_of(poses)
    ahead, lengths, way = chords.real, abs(chords), directions[1:]
    misses = poses[[0, -1]] - trip
    errors = {
        "sliding": np.r_[abs(chords.imag), np.where(way == 0, lengths, -way * ahead)],
        "tight turn": 2 * body.turning_radius * np.sin(abs(turns) / 2) - lengths,
        "spacing": np.r_[lengths - spacing, abs(turns) - MOST_TURN],
        "ends": abs(np.c_[misses[:, :2], wrapped(misses[:, 2])]),
    }
    found = {name for name, error in errors.items() if not (error <= ROUNDING).all()}
    return found | {"contact"} if walls.are_swept(body, poses) else found
