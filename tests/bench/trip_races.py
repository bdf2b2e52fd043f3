"""One route at a time against pyastar2d and tcod, each under its own rule for moves."""

import functools
import os
import statistics
from collections.abc import Callable

import numpy as np
import pyastar2d
import tcod.path
from field_races import city
from timing import Array, Row, race, require_same

import foresim

MAPS = ["den312d", "brc202d", "maze512-1-0", "Berlin_0_1024"]
TRIPS = 12

Cell = list[int]
Router = Callable[[Cell, Cell], Array]


def problems() -> dict[str, tuple[Array, Array, Array]]:
    """Walls, starts and goals. A scenario's rows are sampled evenly, from short to long."""
    data = os.environ.get("FORESIM_DATA")
    if not data:
        walls = city(512)
        plan = foresim.Planner.shortest(moves=4).plan(walls)
        plan.set_goals(np.argwhere(~walls)[0, ::-1])
        plan.solve()
        ends = np.random.default_rng(0).permutation(np.argwhere(np.isfinite(plan.values())))
        return {"generated": (walls, ends[:TRIPS, ::-1], ends[-TRIPS:, ::-1])}
    found = {}
    for name in MAPS:
        starts, goals, _ = foresim.read_scenario(f"{data}/movingai/{name}.map.scen")
        rows = np.linspace(0, len(starts) - 1, TRIPS).astype(int)
        walls = foresim.Map.read(f"{data}/movingai/{name}.map").occupancy != 0
        found[name] = walls, starts[rows], goals[rows]
    return found


def our_router(walls: Array, moves: int) -> Router:
    plan = foresim.Planner.shortest(moves, "allow").plan(walls)
    return lambda start, goal: plan.route(start, goal).points


def pyastar_router(walls: Array) -> Router:
    """Its diagonals cost as much as straight moves, so four moves are the rule that we share."""
    weights = np.where(walls, np.inf, 1).astype(np.float32)
    return lambda start, goal: np.asarray(pyastar2d.astar_path(weights, start[::-1], goal[::-1]))


def tcod_router(walls: Array, diagonal: float) -> Router:
    finder = tcod.path.AStar(np.ascontiguousarray(~walls.T, np.int8), diagonal)
    return lambda start, goal: np.array([start, *finder.get_path(*start, *goal)])


def race_trips(name: str, walls: Array, starts: Array, goals: Array) -> list[Row]:
    rules = {
        4: {"pyastar2d": pyastar_router(walls), "tcod": tcod_router(walls, 0)},
        8: {"tcod": tcod_router(walls, 2**0.5)},
    }
    trips, rows = list(zip(starts.tolist(), goals.tolist(), strict=True)), []

    def routes_of(router: Router) -> list[Array]:
        return [router(*trip) for trip in trips]

    def lengths_of(router: Router) -> Array:
        return np.array([np.hypot(*np.diff(r, axis=0).T).sum() for r in routes_of(router)])

    for moves, peers in rules.items():
        routers = {"ours": our_router(walls, moves), **peers}
        ours = lengths_of(routers["ours"])
        for theirs in map(lengths_of, peers.values()):
            # tcod's routes can be a little longer than the shortest. Ours may not be.
            require_same(name, ours, theirs, 0.05)
            require_same(name, ours, np.minimum(ours, theirs), 1e-6)
        times = race({who: functools.partial(routes_of, r) for who, r in routers.items()})
        each = {who: [seconds / TRIPS for seconds in own] for who, own in times.items()}
        peer = min(peers, key=lambda who: statistics.median(each[who]))
        rows.append(Row(f"Trip, {name}, {moves} moves", peer, each["ours"], each[peer]))
    return rows
