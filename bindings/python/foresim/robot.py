"""A simulated robot that searches a house. docs/mapper.md has the rules."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import abi
from ._arrays import Array, choice
from ._class_names import names_in, unknown_class
from ._handle import Handle, ask, call, context, expect, locked, read
from ._library import fields_of, fold_seed, settings
from ._model import FilePath
from .env import Outcome
from .mapper import STATES, Advice, Mapper
from .predictor import Predictor
from .rooms import Room, _EpisodeList, room_pointers
from .senses import Detection, Scan, Senses


@dataclass(frozen=True)
class Errand:
    """A search's room, as an index among the robot's, its target, and where it starts.

    A yaw runs from +x toward +z. `seed` is for the errors of the detector and the odometry.
    """

    room: int
    target: str
    x: float
    z: float
    yaw: float = 0
    seed: int = 0

    @classmethod
    def _of(cls, struct: abi.foresim_errand, classes: Sequence[str]) -> "Errand":
        return cls(**fields_of(struct) | {"target": classes[struct.target]})


def read_errands(path: FilePath, rooms: Sequence[Room], mapper: Mapper) -> list[Errand]:
    """Read a CSV file of episodes whose targets are among the mapper's classes. Each seed is 0."""
    expect("mapper", mapper, Mapper)
    with locked([mapper, *rooms]), room_pointers(rooms) as pointers:
        file = _EpisodeList()._create(
            "episode_list_read_errands", path, pointers, len(pointers), mapper
        )
    with file:
        count = ask("episode_list_count", file)
        structs = (ask("episode_list_get_errand", file, i).contents for i in range(count))
        return [Errand._of(struct, mapper.classes) for struct in structs]


@dataclass(frozen=True, eq=False)
class RobotResult:
    """A search so far, in metres and radians. `poses` is the true x, z and yaw of each frame."""

    outcome: Outcome
    frames: int
    collisions: int
    travelled: float
    turned: float
    shortest: float
    spl: float
    poses: Array


class Robot(Handle):
    """A disc with two wheels, a laser, drifting odometry, and a detector that makes mistakes.

    `config` takes beam_count, noisy and drift, as in foresim_robot_config.
    """

    _kind = "robot"

    def __init__(self, rooms: Sequence[Room], **config: float) -> None:
        self.rooms = list(rooms)
        owner, struct = context(), settings(abi.foresim_robot_config, **config)
        with locked([owner, *self.rooms]), room_pointers(self.rooms) as pointers:
            self._create("robot_create", owner, struct, pointers, len(pointers))
        suited = read("robot_mapper_config", abi.foresim_mapper_config, self)
        #: Every type of object in the rooms, in alphabetical order.
        self.classes = names_in(suited)
        self._mapper_config = fields_of(suited)
        del self._mapper_config["class_count"], self._mapper_config["strategy"]

    def mapper(self, predictor: Predictor, **config: Any) -> Mapper:
        """A mapper that suits the robot. `config` is as `Predictor.mapper` takes it."""
        expect("predictor", predictor, Predictor)
        return predictor.mapper(self.classes, **self._mapper_config | config)

    def reset(self, seed: int) -> Errand:
        """Start a search drawn from `seed`: a room, a pose, and one of the classes in that room."""
        with self._lock:
            call("robot_reset", self, fold_seed(seed))
            return Errand._of(read("robot_get_errand", abi.foresim_errand, self), self.classes)

    def start(self, errand: Errand) -> None:
        """Start exactly this search."""
        expect("errand", errand, Errand)
        if errand.target not in self.classes:
            raise unknown_class(errand.target, self.classes)
        fields = vars(errand) | {"target": self.classes.index(errand.target)}
        call("robot_start", self, settings(abi.foresim_errand, **fields))

    def sense(self) -> Senses:
        """Read the sensors, for `mapper.step(*robot.sense())`. Odometry starts at (0, 0, 0)."""
        with self._lock:
            s = read("robot_sense", abi.foresim_senses, self)
            ranges = np.frombuffer(ctypes.string_at(s.ranges, 4 * s.beam_count), np.float32).copy()
            detections = [
                Detection(self.classes[s.classes[i]], *s.detections[3 * i : 3 * i + 3])
                for i in range(s.detection_count)
            ]
        scan = Scan(ranges, s.angle_min, s.angle_increment, s.range_max)
        return Senses((s.x, s.y, s.yaw), scan, detections)

    def drive(self, advice: Advice) -> Outcome:
        """Follow advice for one frame. If it is `done`, stop, and have the search judged."""
        expect("advice", advice, Advice)
        struct = abi.foresim_advice(
            struct_size=ctypes.sizeof(abi.foresim_advice),
            state=choice("state", advice.state, STATES),
            x=advice.x,
            y=advice.y,
            yaw=advice.yaw,
        )
        outcome = ctypes.c_uint32()
        call("robot_drive", self, struct, outcome)
        return Outcome(outcome.value)

    def run(self, mapper: Mapper) -> RobotResult:
        """Reset the mapper, give it the target, and follow its advice until the search ends."""
        expect("mapper", mapper, Mapper)
        with locked([self, mapper]):
            mapper._pose = None
            call("robot_run", self, mapper)
            return self.result()

    def result(self) -> RobotResult:
        with self._lock:
            frames = read("robot_get_result", abi.foresim_robot_result, self, None, 0).frames
            poses = np.empty((frames + 1, 3))
            struct = read("robot_get_result", abi.foresim_robot_result, self, poses, poses.size)
        return RobotResult(**fields_of(struct) | {"outcome": Outcome(struct.outcome)}, poses=poses)
