"""The maps, the bodies and the random trips on which routes over poses are judged."""

import functools
import warnings
from dataclasses import dataclass

import numpy as np
from grids import Array, blocks
from pose_checks import Body, Walls
from table import DATA

import foresim

MAPS = {
    "turtlebot4_depot": "depot.yaml",
    "aws_warehouse_rgb": "map.yaml",
    "mir_maze_rgba": "maze.yaml",
    "bwi_block_list": "doors_map.yaml",
}

# Both are 1.2 x 0.7 m. One turns about its centre, and the other about a rear axle.
SPINNER, CAR = Body(-0.6, 0.6, 0.35, 0), Body(-0.2, 1.0, 0.35, 0.8)
BODIES = {"spot": SPINNER, "car": CAR}


@dataclass(frozen=True)
class Site:
    name: str
    grid: foresim.Map

    @property
    def resolution(self) -> float:
        return self.grid.resolution or 1

    @property
    def origin(self) -> Array:
        return np.array(self.grid.origin[:2])

    @functools.cached_property
    def blocked(self) -> Array:
        """Unknown cells too."""
        blocked: Array = self.grid.occupancy != 0
        return blocked

    @functools.cached_property
    def walls(self) -> Walls:
        return Walls(self.blocked, self.resolution, self.origin)

    @functools.cached_property
    def bounds(self) -> Array:
        """The least and the most corner of the walls, since a map may be mostly empty."""
        cells = np.argwhere(self.blocked)[:, ::-1]
        corners: Array = np.array([cells.min(0), cells.max(0) + 1]) * self.resolution + self.origin
        return corners

    def places(self, body: Body, count: int, seed: int) -> Array:
        """Uniform poses at which the body fits. More of them begin with the same ones."""
        random, (least, most) = np.random.default_rng(seed), self.bounds
        found = np.empty((0, 3))
        while len(found) < count:
            poses = random.uniform([*least, -3.141], [*most, 3.141], (100, 3)).round(3)
            found = np.r_[found, poses[~self.walls.touched(body, poses)]]
        return found[:count]

    def trips(self, body: Body, count: int, seed: int) -> Array:
        """[count, 2, 3]. Some have no route."""
        return self.places(body, 2 * count, seed).reshape(count, 2, 3)


def read_sites() -> list[Site]:
    if not DATA:
        walls = blocks((12, 20), np.random.default_rng(0))
        return [Site("blocks", foresim.Map(100 * walls, resolution=0.25))]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*bwi_block_list")  # Its grey reads as free.
        return [
            Site(name, foresim.Map.read(DATA / "ros" / name / file)) for name, file in MAPS.items()
        ]
