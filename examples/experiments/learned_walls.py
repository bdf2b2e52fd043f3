"""Walls learned from demonstrations. The planner sees them as a feature, and has no mask."""

import itertools
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from grids import Array, free_places, maze
from safetensors.numpy import load_file
from table import DATA, Row, say

import foresim

SEEDS = 5
UPDATES = 3000
STARTS_A_MAZE = 8

# The order of each set's moves, as indices into foresim.MOVES, and its arrays for each part.
MAZE_SETS = {
    "mazes_032_moore_c8": ([0, 2, 3, 1, 4, 5, 6, 7], 4),
    "bugtrap_forest_032_moore_c8": ([0, 2, 3, 1, 4, 5, 6, 7], 4),
    "m15_4abs-cc_10k": ([0, 3, 1, 2], 3),
}


@dataclass(frozen=True)
class Case:
    """A map with trips on it, [trips, 2, 2], and for training the expert's paths."""

    walls: Array
    trips: Array
    paths: list[Array]


def with_paths(walls: Array, paths: list[Array]) -> Case:
    return Case(walls, np.array([path[[0, -1]] for path in paths]), paths)


def walk(moves: Array, start: Array, goal: Array) -> Array:
    cells = [start]
    while (cells[-1] != goal).any():
        cells.append(cells[-1] + foresim.MOVES[moves[cells[-1][1], cells[-1][0]]])
    return np.array(cells)


def authors_training(path: Path) -> list[Case]:
    """Their samples are whole trajectories, one after another."""
    data = load_file(path)
    reached = data["sample_cell"] + np.array(foresim.MOVES)[data["sample_action"]]
    ends = np.flatnonzero((reached == data["goal"][data["sample_map"]]).all(1))
    paths: list[list[Array]] = [[] for _ in data["goal"]]
    for first, last in zip([0, *ends[:-1] + 1], ends, strict=True):
        paths[data["sample_map"][last]].append(
            np.vstack([data["sample_cell"][first], reached[first : last + 1]])
        )
    return [
        with_paths(walls, own) for walls, own in zip(data["obstacles"], paths, strict=True) if own
    ]


def generated_training(size: int) -> list[Case]:
    problems = foresim.GridWorld(size).generate(range(0, 6000, 2))
    first_move = np.array([(bits & -bits).bit_length() - 1 for bits in range(256)])
    return [
        with_paths(walls, [walk(first_move[sets], start, goal)])
        for walls, goal, start, sets in zip(*problems, strict=True)
    ]


def one_trip_each(obstacles: Array, starts: Array, goals: Array) -> list[Case]:
    return [
        Case(walls, np.array([[start, goal]]), [])
        for walls, start, goal in zip(obstacles, starts, goals, strict=True)
    ]


def gridworld_tests(size: int) -> list[Case]:
    if DATA:
        data = load_file(DATA / f"gridworld/test-{size}.safetensors")
        return one_trip_each(data["obstacles"], data["start"], data["goal"])
    problems = foresim.GridWorld(size).generate(range(1, 2000, 2))
    return one_trip_each(problems.obstacles, problems.starts, problems.goals)


def large_maze() -> tuple[str, list[Case]]:
    if DATA:
        starts, goals, _ = foresim.read_scenario(DATA / "movingai/maze512-1-0.map.scen")
        walls = foresim.Map.read(DATA / "movingai/maze512-1-0.map").occupancy != 0
        return "maze512-1-0", [Case(walls, np.stack([starts, goals], 1), [])]
    random = np.random.default_rng(0)
    walls = maze(255, random)
    return "a 511x511 maze", [Case(walls, free_places(walls, 1000, random).reshape(-1, 2, 2), [])]


def maze_cases(path: Path, part: int) -> Iterator[Case]:
    order, arrays = MAZE_SETS[path.stem]
    file, random = np.load(path), np.random.default_rng(part)
    free, goals, policies = (file[f"arr_{arrays * part + i}"] for i in range(3))
    shortest = foresim.Planner.shortest(len(order), "allow")
    for cells, goal_map, policy in zip(free, goals, policies, strict=True):
        walls, goal = cells == 0, np.argwhere(goal_map.reshape(cells.shape))[0, ::-1]
        plan = shortest.plan(walls)
        plan.set_goals(goal)
        plan.solve()
        moves = np.array(order)[policy.reshape(-1, *cells.shape).argmax(0)]
        if not (cut_off := plan.moves() == 255).all():
            starts = free_places(cut_off, STARTS_A_MAZE, random)
            yield with_paths(walls, [walk(moves, start, goal) for start in starts])


def untrained(moves: int, seed: int) -> foresim.Planner:
    return foresim.Planner.costs(moves=moves, corners="allow", reach=0, channels=1, seed=seed)


def train(cases: list[Case], moves: int, seed: int) -> foresim.Planner:
    planner = untrained(moves, seed)
    trainer = foresim.Trainer.following(planner, caution=0.3, seed=seed)
    plan = planner.plan(np.zeros_like(cases[0].walls), features=cases[0].walls)
    for update, index in enumerate(np.random.default_rng(seed).integers(len(cases), size=UPDATES)):
        plan.set_features(cases[index].walls)
        if trainer.follow(plan, cases[index].paths):
            trainer.apply(foresim.learning_rate(trainer.peak_rate, update, update, UPDATES))
    return planner


def success(planner: foresim.Planner, cases: list[Case]) -> float:
    """The percentage of routes that reach their goal and enter no wall."""
    plan = planner.plan(np.zeros_like(cases[0].walls), features=cases[0].walls)
    arrived = []
    for case in cases:
        plan.set_features(case.walls)
        for start, goal in case.trips:
            route = plan.route(start, goal)
            x, y = route.points.astype(int).T
            arrived.append(bool(route) and not case.walls[y, x].any())
    return 100 * float(np.mean(arrived))


def rows_for(cases: list[Case], moves: int, tests: dict[str, list[Case]]) -> list[Row]:
    started = time.perf_counter()
    planners = [train(cases, moves, seed) for seed in range(SEEDS)]
    seconds = (time.perf_counter() - started) / SEEDS
    rows = []
    for name, own in tests.items():
        say(f"walls, {name}")
        remark = f"{sum(len(case.trips) for case in own)} trips; trained in {seconds:.0f} s"
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            *runs, baseline = pool.map(
                success, [*planners, untrained(moves, 0)], itertools.repeat(own)
            )
        rows.append(Row(f"walls, {name}", runs, baseline, remark))
    return rows


def measure() -> list[Row]:
    cases = (
        authors_training(DATA / "gridworld/train-16.safetensors")
        if DATA
        else generated_training(16)
    )
    tests = {f"{size}x{size}": gridworld_tests(size) for size in (8, 16, 28)} | dict([large_maze()])
    rows = rows_for(cases, 8, tests)
    for path in [DATA / f"mazes/{name}.npz" for name in MAZE_SETS] if DATA else []:
        moves = len(MAZE_SETS[path.stem][0])
        rows += rows_for(list(maze_cases(path, 0)), moves, {path.stem: list(maze_cases(path, 2))})
    return rows
