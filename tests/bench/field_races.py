"""The cost planner against SciPy's Dijkstra, and against itself at ten times the cells."""

import itertools
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from timing import Array, Row, Work, race, require_same

import foresim

SIDE = 1024


def city(side: int) -> Array:
    """Buildings on about a quarter of the ground, as dense at any size."""
    random = np.random.default_rng(0)
    walls = np.zeros((side, side), bool)
    for x, y, width, height in random.integers(
        [0, 0, 8, 8], [side, side, 48, 48], (side**2 // 2600, 4)
    ):
        walls[y : y + height, x : x + width] = True
    return walls


def maps() -> dict[str, Array]:
    found = {"generated": city(SIDE)}
    if data := os.environ.get("FORESIM_DATA"):
        found["Berlin"] = foresim.Map.read(f"{data}/movingai/Berlin_0_1024.map").occupancy != 0
    return found


def keep_right_planner(driver: Path) -> foresim.Planner:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(driver), "demo", "--epochs", "1", "--steps", "1", "--out", folder]
        subprocess.run(command, capture_output=True, check=True)
        return foresim.Planner.load(f"{folder}/costs.safetensors")


def central_goal(walls: Array) -> Array:
    free = np.argwhere(~walls)
    goal: Array = free[np.argmin(((free - len(walls) / 2) ** 2).sum(1)), ::-1]
    return goal


def field_of(plan: foresim.Plan, goal: Array) -> Work:
    def solve() -> Array:
        plan.set_goals(goal + 1)  # Or the plan would have nothing to do.
        plan.set_goals(goal)
        plan.solve()
        return plan.values()

    solve()
    return solve


def reversed_graph(costs: Array) -> csr_matrix:
    """Each edge points from a move's end to its start, so that one search gives costs to go."""
    _, height, width = costs.shape
    move, y, x = np.nonzero(np.isfinite(costs))
    dx, dy = np.array(foresim.MOVES)[move].T
    ends = (((y + dy) * width + x + dx).astype(np.int32), (y * width + x).astype(np.int32))
    return csr_matrix((costs[move, y, x].astype(float), ends), shape=(height * width,) * 2)


def race_field(planner: foresim.Planner, walls: Array, work: str) -> list[Row]:
    """Both sides start from priced moves, and end with an array of every cell's cost to go."""
    plan, goal = planner.plan(walls), central_goal(walls)
    ours = field_of(plan, goal)
    graph = reversed_graph(plan.costs())

    def theirs() -> Array:
        return np.asarray(dijkstra(graph, indices=goal[1] * SIDE + goal[0]))

    mine, expected = (np.nan_to_num(costs, posinf=-1) for costs in (-plan.values(), theirs()))
    require_same(work, mine, expected, 1e-6)
    times = race({"ours": ours, "theirs": theirs})
    return [Row(work, "SciPy, graph given", times["ours"], times["theirs"])]


def race_update(planner: foresim.Planner, work: str) -> list[Row]:
    """A 5x5 obstacle appears and vanishes at random places, against a new map's whole solve."""
    walls = city(SIDE)
    plan, other = planner.plan(walls), planner.plan(walls)
    for each in (plan, other):
        field_of(each, central_goal(walls))
    places = itertools.cycle(np.random.default_rng(0).integers(SIDE - 5, size=(256, 2)))

    def update() -> None:
        x, y = next(places)
        for cells in (np.ones((5, 5), bool), walls[y : y + 5, x : x + 5]):
            plan.set_map(cells, (x, y))
            plan.solve()

    def start_afresh() -> None:
        for cells in (walls[::-1, ::-1] & (np.arange(SIDE) % 512 > 64), walls):
            other.set_map(cells)
            other.solve()

    times = race({"ours": update, "theirs": start_afresh})
    halved = ([seconds / 2 for seconds in times[side]] for side in ("ours", "theirs"))
    return [Row(work, "ours, from a new map", *halved)]


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def report_scaling(planner: foresim.Planner, costs: str) -> str:
    sides = SIDE, round(SIDE * 10**0.5)
    works, sizes = {}, []
    for side in sides:
        walls = city(side)
        before = resident_bytes()
        plan = planner.plan(walls, encoding="binary")
        sizes.append((resident_bytes() - before) / walls.size)
        works[str(side)] = field_of(plan, central_goal(walls))
    small, large = map(statistics.median, race(works).values())
    return (
        f"At ten times the cells, a field with {costs} costs takes {large / small:.1f} times as"
        f" long, and {sizes[1]:.0f} bytes a cell."
    )
