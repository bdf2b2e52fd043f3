"""Drive a differential-drive robot in IR-SIM, on a map that it builds from its own lidar.

Give a cost model's path to use its costs. The robot knows its pose, and at first no obstacle.
"""

import math
import sys
from pathlib import Path

import irsim
import numpy as np

import foresim

CELL, SIDE = 0.1, 120
CLEARANCE = 0.45  # From walls and from the map's edge. The robot's radius is 0.2 m.
LOOK_AHEAD = 3  # Cells.
GOALS = [(11.0, 11.0), (1.0, 6.0), (11.0, 1.0), (1.0, 1.0)]

world = irsim.make(
    str(Path(__file__).with_name("world.yaml")), headless=True, log_level="ERROR", seed=0
)
planner = foresim.Planner.load(sys.argv[1]) if sys.argv[1:] else foresim.Planner.shortest()
walls = np.zeros((SIDE, SIDE), bool)
plan = planner.plan(walls, resolution=CELL, radius=CLEARANCE)


def map_the_scan(x: float, y: float, heading: float) -> None:
    scan = world.get_lidar_scan()
    ranges = scan["ranges"]
    angles = heading + np.linspace(scan["angle_min"], scan["angle_max"], len(ranges))
    hits = np.c_[x + ranges * np.cos(angles), y + ranges * np.sin(angles)]
    cells = plan.to_cells(hits[ranges < 0.95 * scan["range_max"]])
    columns, rows = cells[cells[:, 0] >= 0].T
    walls[rows, columns] = True
    plan.set_map(walls)


def steer(x: float, y: float, heading: float) -> list[float]:
    """The speed and the rate of turn toward a point a little way along the route."""
    route = plan.path((x, y))
    if not route:
        return [0, 0]
    ahead_x, ahead_y = route.points[: LOOK_AHEAD + 1][-1]
    error = math.remainder(math.atan2(ahead_y - y, ahead_x - x) - heading, math.tau)
    return [0.8 * max(0, 1 - 2 * abs(error)), float(np.clip(4 * error, -2, 2))]


def drive_to(goal: tuple[float, float]) -> bool:
    plan.set_goals(goal)
    for _ in range(1000):
        x, y, heading = world.get_robot_state()[:3, 0]
        if math.dist((x, y), goal) < 0.2 or world.robot.collision_flag:
            return not world.robot.collision_flag
        map_the_scan(x, y, heading)
        plan.solve()
        world.step(steer(x, y, heading))
    return False


reached = sum(map(drive_to, GOALS))
ending = "a collision" if world.robot.collision_flag else "no collision"
print(f"reached {reached} of {len(GOALS)} goals in {world.time:.0f} s, with {ending}")
