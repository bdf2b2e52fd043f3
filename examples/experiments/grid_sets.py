"""Grid problems to train and test on: the VIN authors' maps, and SymVIN's mazes."""

import functools
from dataclasses import dataclass

import numpy as np
from grids import Array, free_places, maze
from safetensors.numpy import load_file
from table import DATA

import foresim

MAZES = 15
PARTS = ("train", "val", "test")
GENERATED = {"train": 20_000, "val": 1000, "test": 1000}


@dataclass(frozen=True)
class Domain:
    size: int

    @property
    def name(self) -> str:
        return f"{self.size}x{self.size}" + " mazes" * (self.size == MAZES)

    @property
    def moves(self) -> int:
        return 4 if self.size == MAZES else 8

    def world(self) -> foresim.GridWorld:
        return foresim.GridWorld(self.size, moves=self.moves)


def labelled(domain: Domain, obstacles: Array, goals: Array, seed: int) -> foresim.Problems:
    """With the expert's moves, and a start from which it has one."""
    world, random = domain.world(), np.random.default_rng(seed)
    move_sets = np.array([world.expert(*pair) for pair in zip(obstacles, goals, strict=True)])
    kept = move_sets.any((1, 2))
    starts = np.array([free_places(sets == 0, 1, random)[0] for sets in move_sets[kept]])
    return foresim.Problems(obstacles[kept], goals[kept], starts, move_sets[kept])


def mazes(part: str) -> foresim.Problems:
    number = PARTS.index(part)
    if DATA:
        file = np.load(DATA / "mazes/m15_4abs-cc_10k.npz")
        walls = file[f"arr_{3 * number}"] == 0
        goals = np.argwhere(file[f"arr_{3 * number + 1}"].reshape(walls.shape))[:, :0:-1]
    else:
        random = np.random.default_rng(number)
        walls = np.array([maze(MAZES // 2, random) for _ in range(GENERATED[part])])
        walls[:, 1:-1, 1:-1] &= random.random(walls[:, 1:-1, 1:-1].shape) > 0.2
        goals = np.array([free_places(own, 1, random)[0] for own in walls])
    return labelled(Domain(MAZES), walls, goals, number)


@functools.cache
def problems(domain: Domain, part: str) -> foresim.Problems:
    """The authors have test maps of each size, and training maps below 28. The rest are drawn."""
    if domain.size == MAZES:
        return mazes(part)
    path = DATA / f"gridworld/{part}-{domain.size}.safetensors" if DATA else None
    if path is None or part == "val" or (part, domain.size) == ("train", 28):
        return domain.world().generate(range(PARTS.index(part), 3 * GENERATED[part], 3))
    data = load_file(path)
    own = labelled(domain, data["obstacles"], data["goal"], 0)
    return own._replace(starts=data["start"]) if part == "test" else own


def success(domain: Domain, cases: foresim.Problems, moves: Array) -> float:
    """In percent, for a move in each cell of each map."""
    world = domain.world()
    trips = zip(cases.obstacles, cases.starts, cases.goals, moves, strict=True)
    return 100 * float(np.mean([world.succeeds(*trip) for trip in trips]))
