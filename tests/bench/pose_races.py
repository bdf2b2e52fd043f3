"""Routes over poses: across a large map beside version 1.0's plain trip, and on four sites."""

import functools
import os
import statistics
import sys
import time
from collections.abc import Iterator

import numpy as np
from route_peers import ROOT, Released
from timing import Array, Work

import foresim

sys.path.append(str(ROOT / "examples/experiments"))
from pose_checks import Body
from pose_sites import BODIES, Site, read_sites

CORNERS = np.array([(2, 2, np.pi / 4), (98, 98, np.pi / 4)])
ROUNDS = 7
TRIPS = 50
SEED = 2


def milliseconds(work: Work) -> float:
    began = time.thread_time()
    work()
    return (time.thread_time() - began) * 1e3


def must_route(plan: foresim.PosePlan, trip: Array) -> None:
    if not (route := plan.route(*trip)):
        raise SystemExit(f"no route from corner to corner: {route.reason}")


def terrain_of(site: Site) -> foresim.Terrain:
    terrain = foresim.Planner.shortest().terrain(site.grid)
    terrain.update()
    return terrain


def report_corners() -> Iterator[str]:
    """Later trips go there and back, so that no search can be kept from one to the next."""
    path = f"{os.environ['FORESIM_DATA']}/ros/nav2_negate_2000/100by100_10.yaml"
    site = Site("nav2_negate_2000", foresim.Map.read(path))
    terrain, released = terrain_of(site), Released(site.blocked)
    trips = [CORNERS, CORNERS[::-1] + np.array([0, 0, np.pi])]
    cells = [np.round(trip[:, :2] / site.resolution).reshape(1, 4) for trip in trips]
    released.routes(cells[1])
    for way, body in BODIES.items():
        rounds = []
        for _ in range(ROUNDS):
            plain = [milliseconds(functools.partial(released.routes, trip)) for trip in cells]
            with terrain.pose_plan(body.footprint, body.turning_radius) as plan:
                first, *later = (
                    milliseconds(functools.partial(must_route, plan, trips[turn]))
                    for turn in (0, 1, 0)
                )
            rounds.append((statistics.mean(plain), first, statistics.mean(later)))
        theirs, first, rest = np.median(rounds, axis=0)
        yield (
            f"Corner to corner on {site.name}, {way}: {first:.1f} ms for a plan's first trip and"
            f" {rest:.1f} ms later, which is {first / theirs:.2f} and {rest / theirs:.2f} times"
            f" 1.0's plain trip of {theirs:.1f} ms"
        )


def trip_times(site: Site, terrain: foresim.Terrain, body: Body) -> list[float]:
    with terrain.pose_plan(body.footprint, body.turning_radius) as plan:
        trips = site.trips(body, TRIPS, SEED)
        return [milliseconds(functools.partial(plan.route, *trip)) for trip in trips]


def report() -> Iterator[str]:
    """Set one thread first: the times are this thread's CPU time."""
    yield from report_corners()
    yield f"{f'{TRIPS} random trips over poses, ms':36}{'median':>10}{'worst':>10}"
    for site in read_sites():
        terrain = terrain_of(site)
        for way, body in BODIES.items():
            times = trip_times(site, terrain, body)
            yield f"  {f'{site.name}, {way}':34}{statistics.median(times):10.1f}{max(times):10.1f}"


if __name__ == "__main__":
    foresim.configure(1)
    print(*report(), sep="\n")
