"""Routes with no peer: the first on a new map, a short one on a graph, and Python's own time."""

import functools
import os
import statistics
import time
from pathlib import Path

import numpy as np
from field_races import keep_right_planner
from route_races import batch, microseconds, problem
from timing import Work, race

import foresim

GRAPH_SIDE = 500
EDGES_A_ROUTE = 10
GRAPH_TRIPS = 1000


def report_first_route(driver: Path, cpu: str, products: str) -> str:
    site = foresim.Map.read(f"{os.environ['FORESIM_DATA']}/ros/nav2_negate_2000/100by100_10.yaml")
    foresim.configure(2, cpu, products)
    planner = keep_right_planner(driver)
    foresim.configure(1, cpu, products)
    runs = []
    for _ in range(5):
        times = [time.perf_counter()]
        with planner.terrain(site, radius=0.35) as terrain, terrain.plan() as plan:
            times.append(time.perf_counter())
            terrain.update()
            times.append(time.perf_counter())
            plan.route((2, 2), (98, 98))
            runs.append(np.diff([*times, time.perf_counter()]))
    making, pricing, search = np.median(runs, axis=0) * 1e3
    return (
        f"From a new 2000x2000 map to the first learned route, two threads:"
        f" {making + pricing + search:.0f} ms: {making:.0f} to make the handles,"
        f" {pricing:.0f} to price the map and {search:.0f} to search"
    )


def report_graph() -> str:
    """A square grid, whose edges lead four ways and have random lengths."""
    random = np.random.default_rng(0)
    y, x = np.divmod(np.arange(GRAPH_SIDE**2), GRAPH_SIDE)
    steps = [(0, -1), (0, 1), (1, 0), (-1, 0)]
    targets = [(y + b) % GRAPH_SIDE * GRAPH_SIDE + (x + a) % GRAPH_SIDE for a, b in steps]
    graph = foresim.Graph(4 * np.arange(GRAPH_SIDE**2 + 1), np.transpose(targets).ravel())
    trip = graph.trip(-random.uniform(1, 2, graph.edge_count))
    starts = random.integers(GRAPH_SIDE**2 - EDGES_A_ROUTE * GRAPH_SIDE, size=GRAPH_TRIPS)
    across = random.integers(EDGES_A_ROUTE + 1, size=GRAPH_TRIPS)
    ends = np.transpose([starts, starts + across + (EDGES_A_ROUTE - across) * GRAPH_SIDE]).tolist()
    times = race({"ours": lambda: [trip.route(*pair) for pair in ends]})["ours"]
    return (
        f"A route of {EDGES_A_ROUTE} edges among {graph.node_count:,} nodes, from Python:"
        f" {statistics.median(times) / GRAPH_TRIPS * 1e6:.1f} us"
    )


def report_python() -> str:
    walls, trips = problem("den312d")
    plan = foresim.Planner.shortest().plan(walls)
    pairs = trips.reshape(-1, 2, 2).tolist()
    rivals: dict[str, Work] = {
        "C": batch(plan, trips),
        "Plan.route": lambda: [plan.route(start, goal, turns=True) for start, goal in pairs],
        "Plan.routes": functools.partial(plan.routes, trips[:, :2], trips[:, 2:], turns=True),
    }
    times = microseconds(rivals, trips)
    return "A route on den312d: " + ", ".join(f"{us:.1f} us by {way}" for way, us in times.items())
