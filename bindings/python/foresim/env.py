"""Batches of environments: the built-in ones, and what any other must offer."""

import enum
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, choice, exact, whole
from ._handle import Handle, ask, call, context, read
from ._layers import encoder_fields, take_encoder_fields
from ._library import fields_of, fold_seed, settings
from ._moves import CORNERS, Corners
from .recipe import Recipe
from .rooms import SENSORS, Episode, Room, Sensor, generate_rooms, room_pointers

#: In place of an action, for a slot that has nothing to do.
NO_ACTION = abi.FORESIM_NO_ACTION

_TRAINING_FIELDS = ("max_steps", "mirror", "rearrange", "resize", "drift")


class Outcome(enum.IntEnum):
    """How a step left its episode.

    After `TIMEOUT`, `SUCCESS_AT_LIMIT` and `TRUNCATED`, the task itself had not ended. `TERMINATED`
    and `TRUNCATED` are for an environment that does not say whether an episode succeeded.
    """

    RUNNING = abi.FORESIM_RUNNING
    SUCCESS = abi.FORESIM_SUCCESS
    FAILURE = abi.FORESIM_FAILURE
    TIMEOUT = abi.FORESIM_TIMEOUT
    SUCCESS_AT_LIMIT = abi.FORESIM_SUCCESS_AT_LIMIT
    TERMINATED = 254
    TRUNCATED = 255


def success_rate(outcomes: ArrayLike) -> float:
    """The share of successes among finished episodes; NaN if none of them has a verdict."""
    if np.isin(outcomes, (Outcome.TERMINATED, Outcome.TRUNCATED)).all():
        return math.nan
    return float(np.isin(outcomes, (Outcome.SUCCESS, Outcome.SUCCESS_AT_LIMIT)).mean())


@dataclass(frozen=True)
class Shape:
    """An observation is any `image` or `detections`, then a vector that ends with the goal."""

    slots: int
    observation_size: int
    goal_size: int
    action_count: int
    max_steps: int
    layout: str
    image: tuple[int, int, int] | None = None  # Height, width and channels.
    detections: tuple[int, int, int] | None = None  # Rows; a row's box and appearance values.
    continuous: bool = False  # Whether an action is `action_count` real numbers.

    @classmethod
    def _of(cls, struct: abi.foresim_env_shape) -> "Shape":
        fields = take_encoder_fields(fields_of(struct))
        return cls(continuous=bool(fields.pop("continuous")), **fields)

    def _struct(self) -> abi.foresim_env_shape:
        fields = asdict(self)
        return settings(
            abi.foresim_env_shape,
            **encoder_fields(fields.pop("image"), fields.pop("detections")),
            **fields,
        )


class View(NamedTuple):
    """A first-person view. `depth` is in metres along the camera's axis.

    `labels` are indices among the room's objects, or -1 for floor, -2 for wall, -3 for ceiling.
    """

    rgb: Array
    depth: Array
    labels: Array


class Batch(Protocol):
    """Environments in slots, which a `Trainer` can collect from. A finished slot waits."""

    @property
    def shape(self) -> Shape: ...

    def reset(self, seed: int) -> None:
        """Begin an episode in every slot."""

    def observe(self) -> tuple[Array, Array]:
        """Observations, [slots, observation_size], and masks, [slots, action_count].

        A finished slot shows its last view, and allows no action.
        """

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Rewards and `Outcome`s, [slots]. A slot that is finished or given `NO_ACTION` stays."""


@dataclass(frozen=True)
class Result:
    """One slot's episode so far. `shortest` is the fewest actions that succeed, or 0 if none do."""

    outcome: Outcome
    actions: Array
    shortest: int
    spl: float


@dataclass(frozen=True)
class Score:
    """Means over finished episodes. A long one needs five actions or more."""

    episodes: int
    long_episodes: int
    unsolvable: int
    success: float
    spl: float
    long_success: float
    long_spl: float


class Env(Handle):
    """A built-in `Batch`, from `objectnav`, `gridworld` or `point_mass`. It pickles at any step."""

    _kind = "env"
    rooms: tuple[Room, ...]
    shape: Shape

    def __init__(self) -> None:
        raise TypeError("make an Env with Env.objectnav(), .gridworld() or .point_mass()")

    @classmethod
    def objectnav(
        cls,
        rooms: Sequence[Room] | None = None,
        slots: int = 1,
        *,
        training: bool = False,
        sensor: Sensor = "detector",
        image_size: int | None = None,
        **config: float,
    ) -> "Env":
        """Find an object in `rooms`, or in generated ones.

        `training` cuts episodes at 30 actions, mirrors half, and moves objects about; or set
        max_steps, mirror and rearrange in `config`, as in foresim_objectnav_config.
        `image_size` is the side of the "rgb" sensor's image. A mapper needs `for_mapper`, whose
        odometry errs by `drift`; `training` then also sets the `drift` and `resize` of its recipe.
        The sensors "depth" and "noisy-depth" are for mappers alone.
        """
        preset = Recipe.preset("mapper" if config.get("for_mapper") else "lstm")._env_config()
        usual = {name: preset[name] for name in _TRAINING_FIELDS if training}
        chosen = generate_rooms() if rooms is None else rooms
        senses = {"sensor": choice("sensor", sensor, SENSORS), "image_size": image_size}
        return cls._make("objectnav", tuple(chosen), usual | config | senses | {"slots": slots})

    @classmethod
    def gridworld(
        cls, size: int = 8, slots: int = 1, *, corners: Corners = "allow", **config: int
    ) -> "Env":
        """Reach the goal on a new map each episode.

        `config` takes width, height, moves, max_obstacles and max_steps, as in
        foresim_gridnav_config.
        """
        fixed = {"slots": slots, "corners": choice("corners", corners, CORNERS)}
        return cls._make("gridnav", (), {"width": size, "height": size} | config | fixed)

    @classmethod
    def point_mass(cls, size: int = 16, slots: int = 1, **config: int) -> "Env":
        """Push a mass with inertia to the goal, by two forces from -1 to 1.

        `config` takes width, height, max_obstacles, max_steps, scene_count and scene_seed, as in
        foresim_point_mass_config.
        """
        return cls._make("point_mass", (), {"width": size, "height": size, "slots": slots} | config)

    _recipe: tuple[str, tuple[Room, ...], dict[str, Any]]
    _difficulty = 0

    @classmethod
    def _make(cls, task: str, rooms: tuple[Room, ...], config: dict[str, Any]) -> "Env":
        self = cls.__new__(cls)
        self._recipe, self.rooms = (task, rooms, config), rooms
        struct, owner = settings(getattr(abi, f"foresim_{task}_config"), **config), context()
        if task != "objectnav":
            self._create(f"env_create_{task}", owner, struct)
        else:
            with owner._lock, room_pointers(rooms) as pointers:
                self._create("env_create_objectnav", owner, struct, pointers, len(rooms))
        self.shape = Shape._of(read("env_get_shape", abi.foresim_env_shape, self))
        return self

    def reset(self, seed: int, slot: int | None = None) -> None:
        """Begin a solvable episode in one slot, or a different one in each."""
        call("env_reset", self, abi.FORESIM_ALL_SLOTS if slot is None else slot, fold_seed(seed))

    def start(self, episode: Episode, slot: int = 0, allow_unsolvable: bool = False) -> None:
        """Begin exactly this search."""
        call("env_start", self, slot, episode._struct(allow_unsolvable))

    def set_difficulty(self, moves: int) -> None:
        """Let later grid worlds start at most this far from their goal; 0 for any distance."""
        call("env_set_difficulty", self, moves)
        self._difficulty = moves

    def observe(self) -> tuple[Array, Array]:
        """New arrays of observations, [slots, observation_size], and of masks, [slots, actions]."""
        observations = np.empty((self.shape.slots, self.shape.observation_size), np.float32)
        masks = np.empty((self.shape.slots, self.shape.action_count), np.uint8)
        call("env_observe", self, observations, observations.size, masks, masks.size)
        return observations, masks.view(bool)

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Take an action in each slot, and return the rewards and the `Outcome`s."""
        slots = self.shape.slots
        rewards, outcomes = np.empty(slots, np.float32), np.empty(slots, np.uint8)
        if self.shape.continuous:
            taken = exact("actions", actions, np.float32, [slots, self.shape.action_count])
            call("env_step_continuous", self, taken, taken.size, rewards, outcomes, slots)
        else:
            taken = exact("actions", actions, np.int32, [slots])
            call("env_step", self, taken, rewards, outcomes, slots)
        return rewards, outcomes

    def outcomes(self) -> Array:
        """Each slot's `Outcome` so far."""
        return np.array([self.result(slot).outcome for slot in range(self.shape.slots)], np.uint8)

    def expert_controls(self) -> Array:
        """For teaching a point mass: the forces, [slots, 2], that track a shortest route."""
        controls = np.empty((self.shape.slots, self.shape.action_count), np.float32)
        call("env_expert_controls", self, controls, controls.size)
        return controls

    def result(self, slot: int = 0) -> Result:
        """A slot's episode so far. Continuous actions are each listed as 0."""
        actions = np.zeros(self.shape.max_steps, np.int32)
        wanted = (None, 0) if self.shape.continuous else (actions, actions.size)
        r = read("env_get_result", abi.foresim_result, self, slot, *wanted)
        return Result(Outcome(r.outcome), actions[: r.steps], r.shortest, r.spl)

    def take_score(self) -> Score:
        """Score the episodes that finished since the last call."""
        return Score(**fields_of(read("env_take_score", abi.foresim_score, self)))

    def pose(self, slot: int = 0) -> Episode:
        """Where a searching agent stands. This is for pictures: an agent cannot sense it."""
        return Episode._of(read("env_get_pose", abi.foresim_episode, self, slot))

    def boxes(self, slot: int = 0) -> Array:
        """Where the objects of a slot's room are in this episode, [objects, 6]. For pictures."""
        with self._lock:
            boxes: Array = self.rooms[self.pose(slot).room].contents["boxes"]
            call("env_get_boxes", self, slot, boxes, boxes.size)
        return boxes

    def render(self, slot: int | None = None, size: int = 256) -> View:
        """What a searching agent sees, [size, size]; for all slots, [slots, size, size]."""
        side = whole("size", size, 1, 2048)
        shape = (self.shape.slots, side, side) if slot is None else (side, side)
        rgb = np.empty((*shape, 3), np.uint8)
        depth, labels = np.empty(shape, np.float32), np.empty(shape, np.int32)
        chosen = abi.FORESIM_ALL_SLOTS if slot is None else slot
        buffers = rgb, rgb.size, depth, depth.size, labels, labels.size
        call("env_render", self, chosen, side, side, *buffers)
        return View(rgb, depth, labels)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            snapshots = np.empty((self.shape.slots, ask("env_snapshot_size", self)), np.uint8)
            for slot, snapshot in enumerate(snapshots):
                call("env_get_snapshot", self, slot, snapshot, snapshot.size)
        return type(self)._make, self._recipe, (snapshots, self._difficulty)

    def __setstate__(self, state: tuple[Array, int]) -> None:
        for slot, snapshot in enumerate(state[0]):
            call("env_set_snapshot", self, slot, snapshot, snapshot.size)
        if state[1]:
            self.set_difficulty(state[1])
