"""ROS messages to plain values, and back. A message that makes no sense raises ArgumentError."""

import math
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import Header

from .._arrays import Array
from ..errors import ArgumentError
from ..maps import Map
from .routing import Pose


def frame_of(message: Any) -> str:
    """As in tf, "/map" and "map" are one frame."""
    return str(message.header.frame_id).removeprefix("/")


def _planar(name: str, pose: Any) -> Pose:
    at, turn = pose.position, pose.orientation
    if not (math.isfinite(at.x) and math.isfinite(at.y)):
        raise ArgumentError(f"{name} is at ({at.x}, {at.y}), expected finite numbers")
    quaternion = turn.x, turn.y, turn.z, turn.w
    norm = math.hypot(*quaternion)
    if not math.isfinite(norm):
        raise ArgumentError(f"{name} has the orientation {quaternion}, expected finite numbers")
    if norm == 0:
        return Pose(at.x, at.y, None)
    x, y, z, w = (part / norm for part in quaternion)
    return Pose(at.x, at.y, math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))


def pose_of(name: str, message: Any) -> Pose:
    """Of a PoseStamped, a PoseWithCovarianceStamped or an Odometry."""
    return _planar(name, getattr(message.pose, "pose", message.pose))


def map_of(message: OccupancyGrid) -> Map:
    info = message.info
    if len(message.data) != info.width * info.height:
        raise ArgumentError(
            f"it has {len(message.data)} cells, expected {info.width} by {info.height}"
        )
    if not 0 < info.resolution < math.inf:
        raise ArgumentError(f"its resolution is {info.resolution}, expected more than 0")
    x, y, yaw = _planar("its origin", info.origin)
    # The message holds a float32. Its shortest decimal is what the map's file said.
    resolution = float(str(np.float32(info.resolution)))
    cells = np.asarray(message.data, np.int8).reshape(info.height, info.width)
    return Map(cells, resolution, (x, y, yaw or 0))


def path_of(poses: Array, header: Header) -> Path:
    path = Path(header=header)
    for x, y, heading in poses.tolist():
        stamped = PoseStamped(header=header)
        at, turn = stamped.pose.position, stamped.pose.orientation
        at.x, at.y = x, y
        turn.z, turn.w = math.sin(heading / 2), math.cos(heading / 2)
        path.poses.append(stamped)
    return path
