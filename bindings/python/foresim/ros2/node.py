"""The node: its topics, its service and its loop."""

import contextlib
import dataclasses
import math
import pathlib
import signal
import sys
import time
import warnings
from typing import Any

import numpy as np
import rclpy
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from nav_msgs.srv import GetPlan
from rcl_interfaces.msg import SetParametersResult
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import Header

from .._arrays import Array
from .._transforms import role_of, seconds_of
from ..errors import ArgumentError, Error
from .messages import frame_of, map_of, path_of, pose_of
from .parameters import Parameters
from .recording import Recorder
from .routing import NoRouteError, Pose, Router
from .topics import MatchingSubscription

_POSE_TYPES = PoseStamped, PoseWithCovarianceStamped, Odometry
_POSE_QUEUE = 2000  # Poses wait here during a search.
_MATCHING_PERIOD = 0.1  # In seconds.
_WARNING_PERIOD = 10
_NO_POSES = np.empty((0, 3))


def _read_parameters(node: Node) -> Parameters:
    """Any that are given are declared already. This declares the rest, and then fixes them all."""
    given = {name: each.value for name, each in node.get_parameters_by_prefix("").items()}
    parameters = Parameters.among(given)
    values = dataclasses.asdict(parameters)
    for name in sorted(given.keys() - values.keys() - {"use_sim_time"}):
        if not name.startswith(("qos_overrides.", "start_type_description_service")):
            node.get_logger().warning(f"There is no parameter '{name}', so it is ignored")
    for name in values.keys() - given.keys():
        node.declare_parameter(name, values[name])
    node.add_on_set_parameters_callback(
        lambda changes: SetParametersResult(
            successful=not any(change.name in values for change in changes),
            reason="the planner reads its parameters only when it starts",
        )
    )
    return parameters


class PlannerNode:
    """Callbacks only note what has come, and `step` then plans once for all of it."""

    def __init__(self, node: Node) -> None:
        self._node, self._log = node, node.get_logger()
        parameters = _read_parameters(node)
        self._tolerance = parameters.tolerance
        self._router = Router(parameters)
        folder = pathlib.Path(parameters.record).expanduser()
        self._recorder = Recorder(folder) if parameters.record else None

        self._maps = MatchingSubscription(node, "map", [OccupancyGrid], self._on_map, 1)
        self._poses = MatchingSubscription(node, "pose", _POSE_TYPES, self._on_pose, _POSE_QUEUE)
        node.create_subscription(PoseStamped, "goal_pose", self._on_goal, 1)
        node.create_service(GetPlan, "make_plan", self._on_request)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._paths = node.create_publisher(Path, "plan", latched)

        self._frame = ""  # The latest good map's.
        self._map_problem: str | None = f"no map has come on {self._maps.name}"
        self._pose: Any = None
        self._goal: PoseStamped | None = None
        self._is_plan_due = False
        self._awaits_pose = False  # Whether the goal went unanswered for want of a good pose.
        self._outcome: str | None = None  # What the log last said of the goal.
        self._matched_at = -math.inf

        self._log.info(
            f"Planning with {parameters.model or 'no model, so routes are the shortest'}"
        )
        if parameters.costmap:
            self._log.info("Partial updates are not read, so set always_send_full_costmap")

    def step(self) -> None:
        """Call this between the executor's callbacks."""
        # Not on a timer, which under use_sim_time would wait for the simulator.
        if time.monotonic() - self._matched_at >= _MATCHING_PERIOD:
            self._matched_at = time.monotonic()
            self._maps.match()
            self._poses.match()
        self._poses.catch_up()
        if self._is_plan_due and self._goal is not None:
            self._maps.catch_up()
            self._is_plan_due = False
            self._paths.publish(self._path(self._route_to(self._goal)))

    def close(self) -> None:
        if self._recorder is not None:
            self._poses.catch_up()
            self._recorder.close()
            self._log.info(f"Recorded {self._recorder.count} poses in {self._recorder.folder}")

    # ---- What comes in ----

    def _on_map(self, message: OccupancyGrid) -> None:
        try:
            self._router.set_map(map_of(message))
        except Error as error:
            # The map before it may no longer be true, so nothing is planned on that either.
            self._router.drop_map()
            self._map_problem = f"the latest map was refused: {error}"
            self._log.error(f"A map was refused: {error}", throttle_duration_sec=_WARNING_PERIOD)
        else:
            if self._map_problem:
                info = message.info
                self._log.info(f"The map has {info.width} by {info.height} cells")
            self._frame, self._map_problem = frame_of(message), None
        self._is_plan_due = True

    def _on_pose(self, message: Any) -> None:
        self._pose = message
        if self._awaits_pose:
            with contextlib.suppress(Error):
                self._robot()
                self._is_plan_due = True
        if self._recorder is not None:
            self._record(self._recorder, message)

    def _record(self, recorder: Recorder, message: Any) -> None:
        try:
            # Until a map comes, its frame is taken to have the usual name.
            is_usual = not self._frame and role_of(frame_of(message)) == "map"
            pose = pose_of("the pose", message) if is_usual else self._on_the_map("pose", message)
            now = self._node.get_clock().now().nanoseconds / 1e9
            recorder.add(seconds_of(message.header, now), pose)
        except Error as error:
            self._log.warning(f"Not recorded: {error}", throttle_duration_sec=_WARNING_PERIOD)

    def _on_goal(self, message: PoseStamped) -> None:
        self._goal, self._outcome, self._is_plan_due = message, None, True

    def _on_request(self, request: GetPlan.Request, response: GetPlan.Response) -> GetPlan.Response:
        self._maps.catch_up()
        self._poses.catch_up()
        try:
            self._check_map()
            has_start = bool(request.start.header.frame_id)  # As in move_base.
            start = self._on_the_map("start", request.start) if has_start else self._robot()
            poses = self._router.route(
                start, self._on_the_map("goal", request.goal), request.tolerance
            )
        except Error as error:
            self._log.warning(f"No route for a request: {error}")
            poses = _NO_POSES
        response.plan = self._path(poses)
        return response

    # ---- Planning ----

    def _check_map(self) -> None:
        if self._map_problem:
            raise NoRouteError(self._map_problem)

    def _on_the_map(self, name: str, message: Any) -> Pose:
        if frame_of(message) != self._frame:
            raise ArgumentError(
                f"the {name} is in the frame '{frame_of(message)}' and the map in"
                f" '{self._frame or 'map'}'; this node applies no transforms"
            )
        return pose_of(f"the {name}", message)

    def _robot(self) -> Pose:
        if self._pose is None:
            raise NoRouteError(f"no pose has come on {self._poses.name}")
        return self._on_the_map("pose", self._pose)

    def _route_to(self, message: PoseStamped) -> Array:
        """The log tells of each goal, and then only of changes, since maps may come often."""
        self._awaits_pose = False
        try:
            self._check_map()
            goal = self._on_the_map("goal", message)
            self._awaits_pose = True
            start = self._robot()
            self._awaits_pose = False
            poses = self._router.route(start, goal, self._tolerance)
        except Error as error:
            if str(error) != self._outcome:
                self._log.warning(f"No route: {error}")
            self._outcome = str(error)
            return _NO_POSES
        if self._outcome != "ok":
            length = np.hypot(*np.diff(poses[:, :2], axis=0).T).sum()
            x, y, _ = poses[-1]
            self._log.info(f"A route of {length:.2f} m leads to ({x:.2f}, {y:.2f})")
        self._outcome = "ok"
        return poses

    def _path(self, poses: Array) -> Path:
        now = self._node.get_clock().now().to_msg()
        return path_of(poses, Header(stamp=now, frame_id=self._frame))


def _serve(node: Node) -> None:
    signals: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda caught, _: signals.append(caught))
    warnings.showwarning = lambda message, *_, **__: node.get_logger().warning(str(message))
    planner = PlannerNode(node)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not signals:
        planner.step()
        executor.spin_once(timeout_sec=_MATCHING_PERIOD)
    planner.close()


def main() -> int:
    try:
        # rclpy's own handlers would shut it down at once, with poses still waiting to be recorded.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        print(f"foresim.ros2: {error}", file=sys.stderr)
        return 2
    node = Node("foresim_planner", automatically_declare_parameters_from_overrides=True)
    try:
        _serve(node)
    except Error as error:
        node.get_logger().fatal(str(error))
        return 2
    finally:
        node.destroy_node()
        rclpy.shutdown()
    return 0
