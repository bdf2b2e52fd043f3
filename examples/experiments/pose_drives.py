"""Random trips, driven in IR-SIM by the example's car."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pose_checks import Body
from pose_sites import CAR, Site
from table import say

import foresim

sys.path.append(str(Path(__file__).parents[1] / "hosts/irsim"))
import car

PADDED = Body(CAR.back - car.PADDING, CAR.front + car.PADDING, CAR.half_width + car.PADDING, 0)


@dataclass(frozen=True)
class Drive:
    is_reached: bool
    has_collided: bool  # By IR-SIM's own check.
    gap: float  # From the goal, at the end.
    turn: float
    cusps: int


def drives(site: Site, count: int, seed: int) -> Iterator[Drive | None]:
    """So many drives, and None for each trip on the way that has no route."""
    say(f"{site.name}, IR-SIM")
    plan, world = (
        car.plan_on(foresim.Planner.shortest().terrain(site.grid)),
        car.make_world(site.grid),
    )
    for start, goal in site.trips(PADDED, 10 * count, seed):
        if not (route := plan.route(start, goal)):
            yield None
            continue
        car.place(world, start)
        is_reached = car.follow(world, route)
        ahead, left, turn = car.errors(world, goal)
        has_collided = bool(world.robot.collision_flag)
        yield Drive(is_reached, has_collided, math.hypot(ahead, left), abs(turn), route.cusps)
        if (count := count - 1) == 0:
            return
