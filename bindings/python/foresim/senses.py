"""What a robot tells its mapper: a pose, a laser scan and detections.

Lengths are in metres. Angles are in radians and run counterclockwise, as in ROS.
"""

import ctypes
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import exact, position_of
from ._library import settings
from .errors import ArgumentError

Pose = tuple[float, float, float]


class Scan(NamedTuple):
    """Beam i has the bearing `angle_min` + i `angle_increment`, from straight ahead.

    A range of `range_max` or more, such as infinity, met nothing. One that is NaN, zero or under
    `range_min` is ignored.
    """

    ranges: ArrayLike
    angle_min: float
    angle_increment: float
    range_max: float = settings(abi.foresim_senses).range_max
    range_min: float = 0


class Detection(NamedTuple):
    """An object in view. `label` is its class's name or index, and `confidence` is from 0 to 1.

    Give its `bearing` from straight ahead, with the `distance` from the robot's centre to its near
    side if you have one. Or give the `position` of that side, (x, y), in the frame of the pose.
    """

    label: str | int
    confidence: float
    bearing: float | None = None
    distance: float | None = None
    position: ArrayLike | None = None


class Senses(NamedTuple):
    """The arguments of `Mapper.step`."""

    pose: Pose
    scan: Scan
    detections: list[Detection]


def _scan_of(given: Any) -> Scan:
    """From anything with the fields of ROS's LaserScan, as attributes or as keys."""
    if isinstance(given, Mapping):
        fields = {name: given[name] for name in Scan._fields if name in given}
    else:
        fields = {name: getattr(given, name) for name in Scan._fields if hasattr(given, name)}
    if lacking := [name for name in Scan._fields[:3] if name not in fields]:
        raise TypeError(f"scan has no {', '.join(lacking)}; expected a Scan, or a ROS LaserScan")
    return Scan(**fields)


def _bearing_and_distance(seen: Detection, pose: Pose) -> tuple[float, float]:
    if (seen.bearing is None) == (seen.position is None):
        raise ArgumentError(f"the detection of {seen.label!r} needs a bearing or else a position")
    if seen.bearing is not None:
        return seen.bearing, math.nan if seen.distance is None else seen.distance
    if seen.distance is not None:
        raise ArgumentError(f"the detection of {seen.label!r} has both a position and a distance")
    x, y = position_of("a detection's position", seen.position)
    if not math.isfinite(x + y):
        raise ArgumentError(f"the detection of {seen.label!r} is at ({x}, {y})")
    east, north = x - pose[0], y - pose[1]
    return math.remainder(math.atan2(north, east) - pose[2], math.tau), math.hypot(east, north)


class SensesWriter:
    """One mapper's foresim_senses, and its buffers. The caller holds the mapper's lock."""

    def __init__(self) -> None:
        self.struct = settings(abi.foresim_senses)
        self._ranges = np.empty(0, np.float32)

    def put_pose(self, pose: Any) -> Pose:
        x, y, yaw = exact("pose", pose, np.float64, [3]).tolist()
        self.struct.x, self.struct.y, self.struct.yaw = x, y, yaw
        return x, y, yaw

    def put_scan(self, given: Any) -> None:
        struct = self.struct
        if given is None:
            struct.beam_count = 0
            return
        scan = given if type(given) is Scan else _scan_of(given)
        ranges = exact("ranges", scan.ranges, np.float32, [None])
        if len(ranges) != len(self._ranges):
            struct.ranges = memory = (ctypes.c_float * len(ranges))()
            self._ranges = np.ctypeslib.as_array(memory)
        self._ranges[:] = ranges
        if scan.range_min > 0:
            self._ranges[ranges < scan.range_min] = math.nan
        struct.beam_count = len(ranges)
        struct.angle_min, struct.angle_increment = scan.angle_min, scan.angle_increment
        struct.range_max = scan.range_max

    def put_detections(
        self, detections: Iterable[Any] | None, pose: Pose, index_of: Callable[[Any], int]
    ) -> None:
        classes: list[int] = []
        rows: list[float] = []
        for given in () if detections is None else detections:
            if isinstance(given, str) or not hasattr(given, "__iter__"):
                raise TypeError(f"a detection is {given!r}, expected a Detection or a tuple")
            seen = given if type(given) is Detection else Detection(*given)
            classes.append(index_of(seen.label))
            rows += seen.confidence, *_bearing_and_distance(seen, pose)
        struct = self.struct
        struct.has_image, struct.detection_count = detections is not None, len(classes)
        if classes:
            struct.classes = (ctypes.c_int32 * len(classes))(*classes)
            struct.detections = (ctypes.c_float * len(rows))(*rows)
