"""Maps with logged trips: read from a data folder, which can also be generated."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from grids import Array, blocks, free_places
from PIL import Image
from scipy import ndimage
from trip_measures import along, resampled

import foresim

LABELS = 5  # Pavement, road, structure, grass and tree, numbered from 1.
PAVEMENT, GRASS = 1, 4
MALL = "trips/atc-mall"
DEPOT, DEPOT_MAP = "depot-drives", "ros/turtlebot4_depot/depot.yaml"
DEPOT_RADIUS = 0.3


@dataclass(frozen=True)
class Rule:
    """Trips between these two stretches, each (least x, most x, y), must keep out of an aisle."""

    starts: tuple[float, float, float]
    goals: tuple[float, float, float]
    aisle: tuple[float, float]  # Its least and most x, at AISLES_Y.


AISLES_Y = -4.7
ONE_WAY = Rule((0, 3, -0.55), (1, 3, -6.95), (1, 2.5))
UNUSED = Rule((9, 11, -6.95), (9, 11, -0.55), (9.3, 10.8))


@dataclass(frozen=True)
class Scene:
    grid: foresim.Map
    training: list[Array]  # Runs, each [poses, 3]: t, x and y.
    scored: list[Array]  # Runs, each [poses, 2].
    features: Array | None = None
    radius: float = 0

    def demos(self) -> foresim.Demos:
        logs = [foresim.PoseLog(r[:, 1:], r[:, 0], np.array([len(r)])) for r in self.training]
        return foresim.Demos(self.grid, logs, features=self.features)

    def plan(self, planner: foresim.Planner) -> foresim.Plan:
        return planner.plan(self.grid, radius=self.radius, features=self.features)


def read_runs(path: Path) -> list[Array]:
    rows = np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(4))
    return np.split(rows[:, 1:], np.flatnonzero(np.diff(rows[:, 0])) + 1)


def read_labels(path: Path, height: int, width: int) -> Array:
    """Each label's share of each cell, from a picture with two pixels to a cell's side."""
    with Image.open(path) as picture:
        pixels = np.asarray(picture)[::-1].reshape(height, 2, width, 2)
    return np.array([(pixels == label).mean((1, 3)) for label in range(1, LABELS + 1)])


def read_scene(
    folder: Path, validate: bool, *, training: str | None = None, labelled: bool = False
) -> Scene:
    """By default it trains on every file but test.csv and the one that is scored."""
    grid = foresim.Map.read(folder / "map.yaml")
    names = [training] if training else ["train"] if validate else ["train", "val"]
    return Scene(
        grid,
        [run for name in names for run in read_runs(folder / f"{name}.csv")],
        [run[:, 1:] for run in read_runs(folder / ("val.csv" if validate else "test.csv"))],
        read_labels(folder / "labels.png", *grid.occupancy.shape) if labelled else None,
    )


def read_depot(data: Path, validate: bool) -> Scene:
    """It has no val.csv, so validation takes the last fifth of the training drives."""
    runs = read_runs(data / DEPOT / "train.csv")
    kept = len(runs) * 4 // 5 if validate else len(runs)
    scored = runs[kept:] if validate else read_runs(data / DEPOT / "test.csv")
    grid = foresim.Map.read(data / DEPOT_MAP)
    return Scene(grid, runs[:kept], [run[:, 1:] for run in scored], radius=DEPOT_RADIUS)


def write_trips(
    folder: Path, mover: foresim.Plan, places: Array, counts: dict[str, int], seed: int
) -> None:
    """For each file, so many noisy logs of the mover's routes between places, at 1 m/s."""
    random = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for name, count in counts.items():
        runs: list[Array] = []
        while len(runs) < count:
            start, goal = random.choice(places, 2)
            route = mover.route(start, goal, smooth=True)
            if route and route.length > 5:
                poses = resampled(route.points)
                noisy = random.normal(poses, 0.02)
                runs.append(np.c_[np.full(len(poses), len(runs)), along(poses), noisy])
        header = "run,t,x,y"
        np.savetxt(folder / f"{name}.csv", np.vstack(runs), "%.3f", ",", header=header, comments="")


def write_park(folder: Path, seed: int, counts: dict[str, int]) -> None:
    """Blocks among patches of grass, which the walkers avoid."""
    random = np.random.default_rng(seed)
    walls = blocks((12, 20), random)
    grass = ndimage.gaussian_filter(random.normal(size=walls.shape), 4) > 0.02
    grid = foresim.Map(100 * walls, resolution=0.25)
    walker = foresim.Planner.shortest().plan(grid, costs=1 + 3 * grass)
    gates = walker.to_positions(free_places(walls | grass, 12, random))
    write_trips(folder, walker, gates, counts, seed)
    grid.write(folder / "map.yaml")
    labels = np.where(grass, GRASS, PAVEMENT).astype(np.uint8)
    Image.fromarray(labels[::-1].repeat(2, 0).repeat(2, 1)).save(folder / "labels.png")


def write_depot(data: Path) -> None:
    """A row of shelves with four aisles, of which two have the rules."""
    x, y = np.meshgrid(np.arange(-1.95, 14, 0.1), np.arange(-8.95, 2, 0.1))
    row = abs(y - AISLES_Y) < 1
    one_way, unused, *others = (
        row & (least < x) & (x < most)
        for least, most in (ONE_WAY.aisle, UNUSED.aisle, (3.5, 5), (7, 8.5))
    )
    walls = row & ~np.any([one_way, unused, *others], 0)
    grid = foresim.Map(100 * walls, resolution=0.1, origin=(-2, -9, 0))
    costs = [1 + 50 * (unused | (one_way & (dy < 0))) for _, dy in foresim.MOVES]
    robot = foresim.Planner.shortest().plan(grid, radius=DEPOT_RADIUS, costs=costs)
    stations = np.array([(u, v) for u in (1, 2.5, 6, 9.5, 11) for v in (-6.95, -0.55)])
    write_trips(data / DEPOT, robot, stations, {"train": 100, "test": 20}, seed=0)
    (data / DEPOT_MAP).parent.mkdir(parents=True, exist_ok=True)
    grid.write(data / DEPOT_MAP)


def generate(data: Path) -> Path:
    """Fill a folder with made-up scenes, laid out as the real ones are."""
    counts = {"train": 30, "val": 10, "test": 15}
    write_park(data / MALL, 0, counts | {"train-all": 300})
    for seed, name in enumerate(["north_0", "north_1", "south_0"], 1):
        write_park(data / f"trips/sdd-{name}", seed, counts)
    write_depot(data)
    return data
