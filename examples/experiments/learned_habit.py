"""A habit learned by `foresim train costs` from noisy logs on one map, and planned on others.

The logs follow hidden costs. The score is the share of the shortest routes' excess hidden cost that
a planner removes: 100 for the driver's own routes, and below 0 for worse than the shortest.
"""

import statistics
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from grids import Array, blocks, free_places, largest_room
from scipy import ndimage
from table import DATA, Bench, Row, say

import foresim

SEEDS = 5
LOGS = 100
TRIPS = 100
NOISE = 0.3  # In cells.
SIGHT = 6  # How many cells the driver looks to each side.
POSES_A_CELL = 3

# Each ROS map is coarsened by a factor, which makes its corridors a few cells wide.
TRAINING_MAP = ("ros/mir_maze_rgba/maze.yaml", 4)
TEST_MAPS = {
    "turtlebot3": ("ros/turtlebot3/map.yaml", 1),
    "depot": ("ros/turtlebot4_depot/depot.yaml", 4),
    "race track": ("ros/f1tenth_columbia_p2/columbia.yaml", 4),
    "office": ("ros/bwi_block_list/doors_map.yaml", 4),
    "warehouse, aisles of 1": ("movingai/warehouse-10-20-10-2-1.map", 1),
    "warehouse, aisles of 2": ("movingai/warehouse-20-40-10-2-2.map", 1),
    "brc202d": ("movingai/brc202d.map", 1),
}


def read_walls(name: str, factor: int) -> Array:
    assert DATA
    grid = foresim.Map.read(DATA / name)
    walls = grid.occupancy[:: -1 if grid.resolution else 1] != 0
    height, width = np.array(walls.shape) // factor
    squares = walls[: height * factor, : width * factor].reshape(height, factor, width, factor)
    return largest_room(np.asarray(squares.any((1, 3))))


def free_length(walls: Array, dx: int, dy: int) -> Array:
    ahead = [ndimage.shift(~walls, (-k * dy, -k * dx), order=0) for k in range(1, SIGHT + 1)]
    length: Array = np.cumprod(ahead, axis=0).sum(0)
    return length


def hidden_factors(walls: Array, habit: str) -> Array:
    """What a unit of length costs the driver, [moves, height, width]."""
    clearance = ndimage.distance_transform_edt(~walls).clip(1)
    wary = 1 + np.exp(-(clearance - 1) / 1.5)
    if habit == "inflation":
        return np.array([wary] * 8)
    if habit == "hug walls":
        return np.array([3 - 2 * np.exp(-(clearance - 1) / 2)] * 8)
    sides = {step: free_length(walls, *step) for step in foresim.MOVES}
    factors = []
    for dx, dy in foresim.MOVES:
        right, left = sides[-dy, dx], sides[dy, -dx]
        off_side = np.where(right + left, right / np.maximum(right + left, 1), 0.5)
        factors.append(wary + 2 * (off_side if habit == "keep right" else 1 - off_side))
    return np.array(factors)


def plan_with(walls: Array, habit: str) -> foresim.Plan:
    return foresim.Planner.shortest().plan(walls, costs=hidden_factors(walls, habit))


def log_of(path: Array, random: np.random.Generator) -> Array:
    """Noisy poses, with one pause, one reversal of three cells and one wild pose."""
    along = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    times = np.arange(0, along[-1], 1 / POSES_A_CELL)
    pause, turn = random.integers(10, len(times), size=2)
    times = np.insert(times, turn, [*times[turn - 10 : turn][::-1], *times[turn - 10 : turn]])
    times = np.insert(times, pause, [times[pause]] * 30)
    poses = np.stack([np.interp(times, along, axis) for axis in path.T], 1)
    poses[random.integers(len(poses))] += random.normal(0, 10, 2)
    return random.normal(poses, NOISE)


def learn(bench: Bench, walls: Array, habit: str, seed: int) -> tuple[foresim.Planner, float]:
    """Through the files that a user would have: a ROS map, and logs in metres."""
    folder = bench.out / "drives"
    folder.mkdir(exist_ok=True)
    foresim.Map(100 * walls[::-1], resolution=0.2).write(folder / "site.yaml")
    driver, random = plan_with(walls, habit), np.random.default_rng([1, seed])
    logs = [folder / f"{index:03}.csv" for index in range(LOGS)]
    for log in logs:
        while len(path := driver.route(*free_places(walls, 2, random)).points) < 10:
            pass
        x, y = log_of(path, random).T
        metres = 0.2 * np.c_[x + 0.5, len(walls) - 0.5 - y]
        np.savetxt(log, metres, "%.3f", ",", header="x,y", comments="")
    arguments = "costs", "--map", folder / "site.yaml", "--demos", *logs
    model, summary = bench.train(habit.replace(" ", "-"), seed, *arguments)
    return foresim.Planner.load(model), summary["seconds"]


def excess_removed(
    grid: Array | foresim.Map,
    plan_for: Callable[[str], foresim.Plan],
    habit: str,
    trips: Array,
    planners: list[foresim.Planner],
) -> list[float]:
    """By wall inflation, and then by each planner."""
    driver = plan_for(habit)
    rivals = [driver, foresim.Planner.shortest().plan(grid), plan_for("inflation")]
    best, shortest, *others = (
        sum(driver.measure(plan.route(*trip).points)[1] for trip in trips)
        for plan in rivals + [planner.plan(grid) for planner in planners]
    )
    return [100 * (shortest - cost) / (shortest - best) for cost in others]


def score(walls: Array, habit: str, planners: list[foresim.Planner]) -> list[float]:
    trips = free_places(walls, 2 * TRIPS, np.random.default_rng(0)).reshape(-1, 2, 2)
    return excess_removed(walls, partial(plan_with, walls), habit, trips, planners)


def score_at(cells: int, grid: foresim.Map, planners: list[foresim.Planner]) -> list[float]:
    """As `score` for keeping right, on a map in metres whose cells are split by `cells`."""
    assert grid.resolution
    walls = grid.occupancy[::-1] != 0
    mirrored = [foresim.MOVES.index((dx, -dy)) for dx, dy in foresim.MOVES]
    fine = foresim.Map(grid.occupancy.repeat(cells, 0).repeat(cells, 1), grid.resolution / cells)

    def plan_for(habit: str) -> foresim.Plan:
        factors = hidden_factors(walls, habit)[mirrored, ::-1].repeat(cells, 1).repeat(cells, 2)
        return foresim.Planner.shortest().plan(fine, costs=factors)

    places = free_places(walls[::-1], 2 * TRIPS, np.random.default_rng(0))
    trips = grid.resolution * (places + 0.5).reshape(-1, 2, 2)
    return excess_removed(fine, plan_for, "keep right", trips, planners)


def demo(bench: Bench) -> list[Row]:
    """The demo's drives, scored in its other building at the trained resolution and a finer one."""
    folder = bench.out / "demo"
    bench.command("demo", "--epochs", 1, "--steps", 1000, "--out", folder)
    logs = sorted((folder / "drives").glob("*.csv"))
    arguments = "costs", "--map", folder / "building.yaml", "--demos", *logs
    planners = [foresim.Planner.load(bench.train("demo", s, *arguments)[0]) for s in range(SEEDS)]
    grid = foresim.Map.read(folder / "other-building.yaml")
    scores = {"demo": score_at(1, grid, planners), "demo, finer": score_at(5, grid, planners)}
    return [Row(name, own[1:], own[0]) for name, own in scores.items()]


def maps() -> tuple[Array, dict[str, Array]]:
    if DATA:
        return read_walls(*TRAINING_MAP), {name: read_walls(*m) for name, m in TEST_MAPS.items()}
    random = np.random.default_rng(0)
    aisles = [(5, 9), (8, 14), (2, 4), (1, 1)]
    return blocks((5, 9), random), {
        f"aisles of {a} to {b}": blocks((a, b), random) for a, b in aisles
    }


def measure(bench: Bench) -> list[Row]:
    # Every test map is another site, which is the point.
    warnings.filterwarnings("ignore", "the map shows none of the sites")
    home, tests = maps()
    rows = []
    for habit in ("keep right", "keep left", "hug walls"):
        planners, seconds = zip(*[learn(bench, home, habit, s) for s in range(SEEDS)], strict=True)
        say(f"{habit}, on {len(tests)} other maps")
        scores = {name: score(walls, habit, list(planners)) for name, walls in tests.items()}
        inflation, *means = (
            statistics.mean(column) for column in zip(*scores.values(), strict=True)
        )
        worst = min(min(own[1:]) for own in scores.values())
        remark = f"worst map and seed {worst:.1f}; trained in {max(seconds):.1f} s or less"
        rows.append(Row(habit, means, inflation, remark))
        if habit == "keep right":
            rows += [Row(f"{habit}, {name}", own[1:], own[0]) for name, own in scores.items()]
    return rows + demo(bench)
