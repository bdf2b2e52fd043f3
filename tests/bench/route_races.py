"""One route on Moving AI's maps, by each method and in each shape, against version 1.0."""

import os
import statistics
import time
from collections.abc import Iterator

import numpy as np
from route_peers import Released
from timing import Array, Work, bound, race, require_same

import foresim
from foresim import abi

MAPS = ["den312d", "Paris_1_256", "brc202d", "Aftershock", "maze512-1-0", "Berlin_0_1024"]
OTHER_MAPS = ["AR0011SR", "battleground", "warehouse-20-40-10-2-2", "room-64-64-8"]
LEARNED_MAPS = ["brc202d", "Aftershock"]
LEARNED_BYTES_A_CELL = 640
TRIPS = 500
ROUNDS = 3


def problem(name: str) -> tuple[Array, Array]:
    """Walls, and trips as [count, 4]. The scenario's rows are sampled evenly, short to long."""
    folder = f"{os.environ['FORESIM_DATA']}/movingai"
    walls = foresim.Map.read(f"{folder}/{name}.map").occupancy != 0
    starts, goals, _ = foresim.read_scenario(f"{folder}/{name}.map.scen")
    count = min(TRIPS, len(starts))
    return walls, np.hstack([starts, goals]).astype(float)[np.arange(count) * len(starts) // count]


def batch(plan: foresim.Plan, trips: Array, shape: int = abi.FORESIM_ROUTE_TURNS) -> Work:
    """One call of C for all the trips."""
    points = np.empty(1 << 23)
    outcomes, measures = np.empty(2 * len(trips), np.int32), np.empty(2 * len(trips))
    served = np.zeros(1, np.uintp)
    answers = [part for array in (points, outcomes, measures) for part in (array, array.size)]
    work = bound("plan_routes", plan, trips, trips.size, shape, *answers, served)
    if served[0] != len(trips):
        raise SystemExit("the routes do not fit their buffer")
    return work


def microseconds(rivals: dict[str, Work], trips: Array) -> dict[str, float]:
    times = race(rivals, rounds=ROUNDS)
    return {name: statistics.median(each) / len(trips) * 1e6 for name, each in times.items()}


def blocked_trips(walls: Array, trips: Array) -> Array:
    goals = np.random.default_rng(0).choice(np.argwhere(walls), len(trips))
    return np.hstack([trips[:, :2], goals[:, ::-1]])


def race_on(name: str, planner: foresim.Planner, bytes_a_cell: int) -> dict[str, float]:
    walls, trips = problem(name)
    plain, indexed = planner.plan(walls), planner.plan(walls)
    for plan in (plain, indexed):
        plan.route(trips[0, :2], trips[0, :2])
    began = time.perf_counter()
    indexed.build_index(bytes_a_cell * walls.size)
    building = time.perf_counter() - began

    factors = None
    if planner.config["hidden"]:
        lengths = np.hypot(*np.transpose(foresim.MOVES), dtype=np.float32)[:, None, None]
        factors = np.nan_to_num(plain.costs() / lengths, posinf=1)
    released = Released(walls, factors)
    costs = plain.routes(trips[:, :2], trips[:, 2:]).costs
    require_same(name, indexed.routes(trips[:, :2], trips[:, 2:]).costs, costs, 1e-6)
    require_same(name, costs.sum(keepdims=True), np.array([released.routes(trips, True)]), 1e-6)

    rivals = {
        "1.0": lambda: released.routes(trips),
        "no index": batch(plain, trips),
        "index": batch(indexed, trips),
        "curve": batch(indexed, trips, abi.FORESIM_ROUTE_SMOOTH),
        "blocked goal": batch(plain, blocked_trips(walls, trips)),
    }
    return microseconds(rivals, trips) | {"building, ms": building * 1e3}


def report(learned: foresim.Planner) -> Iterator[str]:
    shortest = foresim.Planner.shortest()
    groups = {
        "Even ground": (MAPS, shortest, 64),
        "Other maps": (OTHER_MAPS, shortest, 64),
        "Learned costs": (LEARNED_MAPS, learned, LEARNED_BYTES_A_CELL),
    }
    for title, (names, planner, bytes_a_cell) in groups.items():
        rows = []
        for name in names:
            rows.append(row := race_on(name, planner, bytes_a_cell))
            if len(rows) == 1:
                yield f"{title + ', us a route':28}" + "".join(f"{key:>14}" for key in row)
            yield f"  {name:26}" + "".join(f"{figure:14.1f}" for figure in row.values())
        gains = [
            statistics.geometric_mean(row["1.0"] / row[way] for row in rows)
            for way in ("no index", "index")
        ]
        yield f"  {'times 1.0, geometric mean':40}" + "".join(f"{gain:14.1f}" for gain in gains)
