"""A differential-drive robot in IR-SIM searches a flat for one thing after another.

Give the path of a model from `foresim train search`; without one, the predictor is untrained. The
robot has a noisy lidar, wheel odometry that drifts, and a camera that reports every third tick.
"""

import math
import sys
from pathlib import Path

import irsim
import numpy as np
import shapely

import foresim

TARGETS = ["Laptop", "Mug", "Toilet", "RemoteControl", "AlarmClock", "Laptop"]
RADIUS = 0.22  # The robot's is 0.17 m.
VIEW = math.radians(80)
TICKS_A_FRAME = 3
MOST_TICKS = 3000  # For one search.
WHEEL_ERRORS = np.array([1.02, 0.99])  # What odometry makes of a metre, and of a radian.

world = irsim.make(
    str(Path(__file__).with_name("home.yaml")), headless=True, log_level="ERROR", seed=0
)
things = {o.name: o.geometry for o in world.obstacle_list if not o.name.startswith("obstacle")}
walls = shapely.union_all([o.geometry for o in world.obstacle_list if o.name not in things])
noise = np.random.default_rng(0)

predictor = foresim.Predictor.load(sys.argv[1]) if sys.argv[1:] else foresim.Predictor(list(things))
mapper = predictor.mapper(list(things), radius=RADIUS, view=VIEW)
odometry = np.zeros(3)


def detect() -> list[foresim.Detection]:
    """A stand-in for a detector. It sees larger things from farther, and not through walls."""
    x, y, heading = world.get_robot_state()[:3, 0]
    seen = []
    for name, shape in things.items():
        line = shapely.shortest_line(shapely.Point(x, y), shape)
        near_x, near_y = line.coords[1]
        bearing = math.remainder(math.atan2(near_y - y, near_x - x) - heading, math.tau)
        reach = np.clip(20 * shapely.minimum_bounding_radius(shape), 1.5, 8)
        if abs(bearing) < VIEW / 2 and line.length < reach and not line.crosses(walls):
            seen.append(foresim.Detection(name, 0.9, bearing, line.length * noise.normal(1, 0.05)))
    return seen


def steer(advice: foresim.Advice) -> list[float]:
    """The speed and the rate of turn. It slows to turn, and as it nears the advised point."""
    error = math.remainder(advice.yaw - odometry[2], math.tau)
    speed = min(0.6, 2 * math.dist(odometry[:2], (advice.x, advice.y)))
    return [speed * max(0, 1 - 2 * abs(error)), float(np.clip(4 * error, -1.8, 1.8))]


def drive(command: list[float]) -> float:
    """Move for one tick, and return the metres."""
    world.step(command)
    metres, turn = world.robot.velocity[:, 0] * world.step_time * WHEEL_ERRORS
    odometry[:] += metres * math.cos(odometry[2]), metres * math.sin(odometry[2]), turn
    return float(metres)


def find(target: str) -> bool:
    mapper.search(target)
    metres = 0.0
    for tick in range(MOST_TICKS):
        detections = detect() if tick % TICKS_A_FRAME == 0 else None
        advice = mapper.step(odometry, world.get_lidar_scan(), detections)
        if advice.done or world.robot.collision_flag:
            break
        metres += drive(steer(advice))
    gap = things[target].distance(shapely.Point(world.get_robot_state()[:2, 0]))
    print(f"{target}: {advice.state} after {metres:.1f} m, {gap:.2f} m from it")
    return bool(advice.state == "found" and gap <= 1)


found = sum(map(find, TARGETS))
ending = "a collision" if world.robot.collision_flag else "no collision"
print(f"found {found} of {len(TARGETS)} things in {world.time:.0f} s, with {ending}")
