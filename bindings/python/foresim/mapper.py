"""One robot's map, and its search for an object."""

import ctypes
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, Position, choice, exact, whole
from ._class_names import put_names, unknown_class
from ._handle import Handle, ask, call, read
from ._library import check, fields_of, settings, unchecked
from ._model import Archive, FilePath, Model, saved
from .errors import ArgumentError
from .maps import Map
from .senses import Pose, SensesWriter

Strategy = Literal["imagine", "blind", "nearest", "utility"]
State = Literal["idle", "searching", "approaching", "found", "exhausted"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
STATES: tuple[State, ...] = get_args(State)

_mapper_step = unchecked("mapper_step")  # It is called at every turn of a control loop.
_ADVICE_SIZE = ctypes.c_size_t(ctypes.sizeof(abi.foresim_advice))


class Advice(NamedTuple):
    """Turn to `yaw`, and drive straight to (x, y), in the frame of the latest pose.

    When the robot should only turn, or stop, (x, y) is where it stands. `goal` is the place to look
    at, or the target, and `chance` is that of seeing a target from there.
    """

    state: State
    x: float
    y: float
    yaw: float
    goal: Position
    chance: float

    @property
    def done(self) -> bool:
        """Whether the target is found, or nowhere is left to look."""
        return self.state in ("found", "exhausted")


@dataclass(frozen=True, eq=False)
class Survey:
    """What a mapper knows, all in the frame of its map. Poses drift away from that frame."""

    map: Map  # Of what it has seen.
    inspected: Array  # True where the camera came near enough to detect the target.
    chances: Array  # Of seeing a target from each cell, or beyond it.
    objects: list[tuple[str, Position]]
    pose: Pose
    route: Array


def _reframed(points: Array, old: Pose, new: Pose) -> Array:
    """From one frame to another, given the same pose in each."""
    cos, sin = math.cos(new[2] - old[2]), math.sin(new[2] - old[2])
    moved: Array = (points - old[:2]) @ np.array([[cos, sin], [-sin, cos]]) + new[:2]
    return moved


class Mapper(Handle):
    """Maps what a robot senses, and says where to go next. Make one with `Predictor.mapper`.

    Args:
        classes: Those that your detector reports, in the order of its indexes. They are matched to
            the predictor's by name, and one that it lacks is searched for blindly.
        strategy: "imagine", or one of the baselines: "blind", "nearest" or "utility".
        config: radius, reach, view, laser_x, laser_y, cell_size, size, match_scans and take_notes,
            as in foresim_mapper_config.
    """

    _kind = "mapper"

    def __init__(
        self, predictor: Model, classes: Sequence[str], strategy: Strategy, **config: float
    ) -> None:
        rule = choice("strategy", strategy, STRATEGIES)
        struct = settings(abi.foresim_mapper_config, strategy=rule, **config)
        put_names(struct, classes)
        self._create("mapper_create", predictor, struct, model=predictor)
        self.predictor, self.classes = predictor, tuple(classes)
        self.config: dict[str, Any] = fields_of(struct) | {"strategy": strategy}
        del self.config["class_count"]
        self._indexes: dict[str, int] = {}
        self._senses, self._advice = SensesWriter(), abi.foresim_advice()
        self._step_arguments = ctypes.byref(self._senses.struct), ctypes.byref(self._advice)
        self._pose: Pose | None = None  # That of the latest step, if it came through `step`.

    def _index_of(self, label: Any) -> int:
        if not isinstance(label, str):
            return whole("a class", label, 0, len(self.classes) - 1)
        if label not in self._indexes:
            if (index := ask("mapper_class_index", self, label)) < 0:
                raise unknown_class(label, self.classes)
            self._indexes[label] = index
        return self._indexes[label]

    def search(self, target: str | int) -> None:
        """Begin to search for an object of this class. The map is kept, with its objects."""
        call("mapper_search", self, self._index_of(target))

    def reset(self) -> None:
        """Forget the map, the objects, the notes and the target."""
        call("mapper_reset", self)

    def step(self, pose: ArrayLike, scan: Any, detections: Iterable[Any] | None) -> Advice:
        """Add one moment's senses to the map, and say where to go next.

        Call it at any rate, as long as the robot moves less than about 0.5 m and 45 degrees
        between calls.

        Args:
            pose: x, y and yaw in any fixed frame, such as that of the odometry.
            scan: A `Scan`; anything with the same attributes or keys, such as ROS's LaserScan; or
                None.
            detections: Each is a `Detection`, or a tuple of its fields. An empty list says that the
                camera saw nothing, and None that it has not looked since the last step.
        """
        with self._lock:
            senses, a = self._senses, self._advice
            here = senses.put_pose(pose)
            senses.put_scan(scan)
            senses.put_detections(detections, here, self._index_of)
            check(_mapper_step(self._open_pointer(), *self._step_arguments, _ADVICE_SIZE))
            self._pose = here
            return Advice(STATES[a.state], a.x, a.y, a.yaw, (a.goal_x, a.goal_y), a.chance)

    def route(self) -> Array:
        """From the robot toward its goal, [points, 2], in the frame of the latest pose."""
        count = ctypes.c_size_t()
        with self._lock:
            call("mapper_route", self, None, 0, count)
            points = np.empty((count.value, 2))
            call("mapper_route", self, points, points.size, count)
        return points

    def survey(self) -> Survey:
        """A copy of the map's layers and objects, with the robot and its route on them."""
        with self._lock:
            e = read("mapper_get_extent", abi.foresim_mapper_extent, self)
            layers = np.empty((3, e.height, e.width), np.float32)
            for layer, values in enumerate(layers):
                call("mapper_read", self, layer, values, values.size)
            classes, places = np.empty(e.object_count, np.int32), np.empty((e.object_count, 2))
            call("mapper_objects", self, classes, classes.size, places, places.size)
            pose = e.x, e.y, e.yaw
            route = _reframed(self.route(), self._pose, pose) if self._pose else np.empty((0, 2))
        blocked = layers[abi.FORESIM_LAYER_OCCUPANCY]
        occupancy = np.where(blocked > 0, 100, blocked).astype(np.int8)
        found = zip(classes, places.tolist(), strict=True)
        return Survey(
            map=Map(occupancy, e.cell_size, (e.origin_x, e.origin_y, 0)),
            inspected=layers[abi.FORESIM_LAYER_INSPECTED] > 0,
            chances=layers[abi.FORESIM_LAYER_CHANCE],
            objects=[(self.classes[index], (x, y)) for index, (x, y) in found],
            pose=pose,
            route=route,
        )

    def set_map(
        self,
        grid: Map | ArrayLike,
        resolution: float | None = None,
        origin: Pose | None = None,
    ) -> None:
        """Start from a floor plan, in place of the mapper's own map. The next pose is in its frame.

        An array is as in a `Map`, with row 0 at the least y, and needs its `resolution` in metres.
        If it holds booleans, True is a wall.
        """
        if isinstance(grid, str | os.PathLike):
            raise TypeError("grid is a path, expected an array or what Map.read makes of the path")
        if isinstance(grid, Map):
            if resolution is not None or origin is not None:
                raise ArgumentError("a Map has its own resolution and origin")
            resolution, origin = grid.resolution, grid.origin
            grid = np.where(grid.occupancy < 0, -1, 100 * (grid.occupancy >= grid.occupied_from))
        if resolution is None:
            raise ArgumentError("the map has no resolution, and a mapper works in metres")
        given = np.asarray(grid)
        cells = exact("grid", 100 * given if given.dtype == bool else given, np.int8, [None, None])
        if cells.max(initial=0) == 1:
            raise ArgumentError("grid's largest value is 1, but a wall is 100 or True")
        corner = exact("origin", (0, 0, 0) if origin is None else origin, np.float64, [3])
        call("mapper_set_map", self, cells, cells.size, cells.shape[1], resolution, corner)

    def save(self, path: FilePath) -> None:
        """Write the map, with its objects and what has been inspected."""
        call("mapper_save_file", self, path)

    def to_bytes(self) -> bytes:
        """What `save` would write."""
        return saved("mapper_save", self)

    def restore(self, source: FilePath | bytes) -> None:
        """Start from a saved map: its path, or its bytes. The next pose must be in its frame."""
        archive = Archive.of(source) if isinstance(source, bytes) else Archive.open(source)
        call("mapper_restore", self, archive)
