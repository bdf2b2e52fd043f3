"""A car-like robot in IR-SIM that follows routes over poses, forward and backward.

Give it a ROS map's YAML file, and then the x, y and heading of a start and of a goal.
"""

import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any

import irsim
import numpy as np
from matplotlib.image import imsave
from numpy.typing import ArrayLike, NDArray

import foresim

LENGTH, WIDTH, WHEELBASE, TURNING_RADIUS = 1.2, 0.7, 0.8, 0.8
SPEED, ACCELERATION, STEERING_RATE, TICK = 0.6, 1.0, 1.5, 0.1
LOCK = math.atan(WHEELBASE / TURNING_RADIUS)

# No car follows a route exactly, so plan for one that is larger and turns less tightly.
PADDING, PLANNED_RADIUS, MARGIN = 0.05, 0.9, 0.1
GAIN = 3.0  # An error dies away over about 1 / GAIN metres.
BRAKING = 0.25  # Metres in which to slow down for a bend.
NEAR, ALIGNED = 0.05, 0.05  # To a goal that counts as reached, in metres and radians.


def plan_on(terrain: foresim.Terrain) -> foresim.PosePlan:
    """The origin is the middle of the rear axle, as it is in IR-SIM."""
    overhang, side = (LENGTH - WHEELBASE) / 2 + PADDING, WIDTH / 2 + PADDING
    back, front = -overhang, WHEELBASE + overhang
    footprint = [(back, -side), (front, -side), (front, side), (back, side)]
    return terrain.pose_plan(footprint, PLANNED_RADIUS, margin=MARGIN)


def make_world(grid: foresim.Map, headless: bool = True) -> Any:
    """Walls and unknown cells are obstacles. The map must not be rotated."""
    blocked = (grid.occupancy < 0) | (grid.occupancy >= grid.occupied_from)
    height, width = np.multiply(blocked.shape, grid.resolution or 1)
    robot = {
        "kinematics": {"name": "acker"},
        "shape": {"name": "rectangle", "length": LENGTH, "width": WIDTH, "wheelbase": WHEELBASE},
        "vel_min": [-SPEED, -LOCK],
        "vel_max": [SPEED, LOCK],
        "acce": [ACCELERATION, STEERING_RATE],
    }
    with tempfile.TemporaryDirectory() as folder:
        picture, file = Path(folder, "walls.png"), Path(folder, "world.yaml")
        imsave(picture, blocked, cmap="binary", vmin=0, vmax=1, origin="lower")
        world = {"width": width, "height": height, "offset": grid.origin[:2], "step_time": TICK}
        world |= {"obstacle_map": str(picture), "collision_mode": "stop"}
        file.write_text(json.dumps({"world": world, "robot": [robot]}))
        return irsim.make(str(file), headless=headless, log_level="ERROR", seed=0)


def place(world: Any, pose: ArrayLike) -> None:
    world.reset()
    world.robot.set_state([*np.asarray(pose), 0])


def errors(world: Any, pose: NDArray[np.float64]) -> tuple[float, float, float]:
    """How far the car is ahead of a pose, to its left, and turned from it."""
    x, y, turn = world.get_robot_state()[:3, 0] - pose
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    return x * cos + y * sin, y * cos - x * sin, math.remainder(turn, math.tau)


def follow_leg(world: Any, poses: NDArray[np.float64], direction: int) -> None:
    """Steer by the route's own curvature, with feedback at the rear axle, and stop at its end."""
    along = np.r_[0, np.hypot(*np.diff(poses[:, :2], axis=0).T).cumsum()]
    columns = poses[:, 0], poses[:, 1], np.unwrap(poses[:, 2])
    done, speed = 0.0, 0.0

    def pose_at(distance: float) -> NDArray[np.float64]:
        return np.array([np.interp(distance, along, column) for column in columns])

    def curvature_after(distance: float, stretch: float) -> float:
        return float(direction * (pose_at(distance + stretch) - pose_at(distance))[2] / stretch)

    for _ in range(100 + int(200 * along[-1])):
        done += direction * errors(world, pose_at(done))[0]
        remaining = along[-1] - done
        if world.robot.collision_flag or remaining < 0.002:
            return
        _, left, turn = errors(world, pose_at(done))
        present = curvature_after(done, min(remaining, 0.02 + 3 * TICK * speed))
        curvature = present - 2 * GAIN * direction * turn - GAIN**2 * left
        steering = float(np.clip(math.atan(WHEELBASE * curvature), -LOCK, LOCK))

        # The wheels take time to turn. Slow down before they must, and wait if they lag.
        change = abs(curvature_after(done + BRAKING, 0.1) - present)
        lag = abs(steering - world.get_robot_state()[3, 0])
        speed = min(SPEED / (1 + 1.5 * change) * max(0, 1 - 3 * lag), 2 * remaining)
        world.step([direction * speed, steering])
        world.render(0.001)


def follow(world: Any, route: foresim.PoseRoute) -> bool:
    """Drive from cusp to cusp. Returns whether the car came to the goal with no collision."""
    if not route:
        return False
    cusps = np.flatnonzero(np.diff(route.directions))
    for first, last in zip([0, *cusps], [*cusps, len(route.poses) - 1], strict=True):
        follow_leg(world, route.poses[first : last + 1], int(route.directions[last]))
    ahead, left, turn = errors(world, route.poses[-1])
    is_there = math.hypot(ahead, left) < NEAR and abs(turn) < ALIGNED
    return is_there and not world.robot.collision_flag


def main() -> None:
    if len(sys.argv) != 8:
        raise SystemExit(__doc__)
    grid = foresim.Map.read(sys.argv[1])
    start, goal = np.array(sys.argv[2:], float).reshape(2, 3)
    route = plan_on(foresim.Planner.shortest().terrain(grid)).route(start, goal)
    if not route:
        raise SystemExit(route.reason)
    world = make_world(grid)
    place(world, start)
    ending = "reached" if follow(world, route) else "missed"
    print(f"{ending} the goal in {world.time:.0f} s, with {route.cusps} cusps")


if __name__ == "__main__":
    main()
