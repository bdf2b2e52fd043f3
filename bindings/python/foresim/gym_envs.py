"""The built-in tasks as Gymnasium environments: foresim/GridWorld-v0 and foresim/ObjectNav-v0."""

import dataclasses
import math
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit

from ._arrays import Array, choice, exact, flags, whole
from ._model import FilePath
from ._pictures import draw
from .env import NO_ACTION, Env, Outcome
from .errors import ArgumentError, StateError
from .rooms import SPLITS, Room, generate_rooms, read_rooms

Info = dict[str, Any]
Spaces = tuple["gymnasium.Space[Any]", "gymnasium.spaces.Discrete[np.int64]"]
_METADATA: Info = {"render_modes": ["rgb_array"], "render_fps": 4}
_IDS = {"gridworld": "foresim/GridWorld-v0", "objectnav": "foresim/ObjectNav-v0"}


def _objectnav(
    slots: int,
    rooms: Sequence[Room] | FilePath | None = None,
    split: str | None = None,
    **config: Any,
) -> Env:
    """`rooms` is a list or a folder, of which `split` picks some; by default 100 are generated."""
    if split is not None:
        choice("split", split, SPLITS)
    if rooms is None:
        rooms = generate_rooms(100, "train" if split in (None, "train") else "test")
    elif isinstance(rooms, str | os.PathLike):
        rooms = read_rooms(rooms, split)
    return Env.objectnav(rooms, slots, **config)


def _make(task: str, slots: int, render_mode: str | None, config: Info) -> Env:
    if render_mode not in (None, "rgb_array"):
        raise ArgumentError(f"render_mode is {render_mode!r}, expected None or 'rgb_array'")
    return (
        _objectnav(slots, **config) if task == "objectnav" else Env.gridworld(slots=slots, **config)
    )


def _image_of(env: Env) -> tuple[int, int, int] | None:
    return env.shape.image if env.rooms else None


def _spaces(env: Env) -> Spaces:
    size, actions = env.shape.observation_size, gymnasium.spaces.Discrete(env.shape.action_count)
    if image := _image_of(env):
        parts: dict[str, gymnasium.Space[Any]] = {
            "image": gymnasium.spaces.Box(0, 255, image, np.uint8),
            "vector": gymnasium.spaces.Box(0, 1, (size - math.prod(image),), np.float32),
        }
        return gymnasium.spaces.Dict(parts), actions
    bound = 4 if env.rooms else 1  # The target's box is scaled by 4.
    return gymnasium.spaces.Box(-bound, bound, (size,), np.float32), actions


def _present(env: Env, observations: Array) -> Any:
    """One observation or a batch, as its space has it. Other libraries expect pixels as bytes."""
    image = _image_of(env)
    if image is None:
        return observations
    pixels, vector = np.split(observations, [math.prod(image)], axis=-1)
    return {
        "image": ((pixels + 1) * 128).astype(np.uint8).reshape(*pixels.shape[:-1], *image),
        "vector": vector.copy(),
    }


def _entry(key: str, values: Array, slots: Array) -> Info:
    """One key of a vector environment's `info`, which only these slots have."""
    if not slots.any():
        return {}
    kept = values.copy()
    kept[~slots] = None if kept.dtype == object else 0
    return {key: kept, f"_{key}": slots.copy()}


class _SlotEnv(gymnasium.Env[Any, np.int64]):
    """One slot of `native`, as an environment."""

    metadata = _METADATA

    def __init__(self, native: Env, slot: int, spaces: Spaces, render_mode: str | None) -> None:
        self.native, self._slot, self.render_mode = native, slot, render_mode
        self.observation_space, self.action_space = spaces

    def _begin(self, seed: int | None, options: Info | None) -> None:
        super().reset(seed=seed)
        if options and "episode" in options:
            self.native.start(options["episode"], self._slot)
        else:
            self.native.reset(int(self.np_random.integers(1 << 63)), self._slot)

    def _observe(self) -> tuple[Any, Info]:
        observation, mask = (rows[self._slot] for rows in self.native.observe())
        return _present(self.native, observation), {"action_mask": mask.view(np.int8)}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """`options` may give the `episode` to start, as a `foresim.Episode`."""
        self._begin(seed, options)
        return self._observe()

    def step(self, action: np.int64 | int) -> tuple[Any, float, bool, bool, Info]:
        actions = np.full(self.native.shape.slots, NO_ACTION, np.int32)
        actions[self._slot] = whole("action", action, 0, self.native.shape.action_count - 1)
        reward, outcome = (rows[self._slot] for rows in self.native.step(actions))
        view, info = self._observe()
        if outcome != Outcome.RUNNING:
            info |= {
                "is_success": bool(outcome == Outcome.SUCCESS),
                "spl": self.native.result(self._slot).spl,
            }
        terminated = outcome in (Outcome.SUCCESS, Outcome.FAILURE)
        return view, float(reward), terminated, bool(outcome == Outcome.TIMEOUT), info

    def action_masks(self) -> Array:
        """As sb3-contrib's MaskablePPO asks for them."""
        masks: Array = self.native.observe()[1][self._slot]
        return masks

    def render(self) -> Any:
        return draw(self.native, self._slot) if self.render_mode else None


class SingleEnv(_SlotEnv):
    """One environment. `info` has an `action_mask`, and at the end `is_success` and `spl`."""

    def __init__(self, task: str, render_mode: str | None = None, **config: Any) -> None:
        native = _make(task, 1, render_mode, config)
        super().__init__(native, 0, _spaces(native), render_mode)


class NativeVectorEnv(VectorEnv[Any, Array, Array]):
    """Many environments stepped in one C call. They run as in a SyncVectorEnv.

    Attributes:
        native: The batch that holds them all.
        envs: Each as an environment of its own, in a `TimeLimit` if `max_episode_steps` is given.
    """

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **config: Any,
    ) -> None:
        self.native = _make(task, num_envs, render_mode, config)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = _METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = spaces = _spaces(self.native)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        self._slots = [_SlotEnv(self.native, n, spaces, render_mode) for n in range(num_envs)]
        arguments = {"task": task, **config} | ({"render_mode": render_mode} if render_mode else {})
        spec = dataclasses.replace(gymnasium.spec(_IDS[task]), kwargs=arguments)
        for env in self._slots:
            env.spec = spec
        self._limits: list[Any] = []
        if max_episode_steps is not None and max_episode_steps != -1:  # As gymnasium.make has it.
            self._limits = [TimeLimit(env, max_episode_steps) for env in self._slots]
        self.envs: list[gymnasium.Env[Any, Any]] = [*(self._limits or self._slots)]
        self._finished = np.zeros(num_envs, bool)

    # ---- Episodes ----

    def _begin(self, slot: int, seed: int | None = None, options: Info | None = None) -> None:
        self._slots[slot]._begin(seed, options)
        self._finished[slot] = False
        if self._limits:
            self._limits[slot]._elapsed_steps = 0

    def _restart(self, slots: Array) -> None:
        for slot in np.flatnonzero(slots).tolist():
            self._begin(slot)

    def _observe(self, informed: Array | None = None) -> tuple[Array, Info]:
        observations, masks = self.native.observe()
        slots = np.ones(self.num_envs, bool) if informed is None else informed
        return observations, _entry("action_mask", masks.view(np.int8), slots)

    def reset(
        self, *, seed: int | Sequence[int | None] | Array | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """Environment i gets `seed` + i. `options` may give an `episode` and a `reset_mask`."""
        count = self.num_envs
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        seeds = (
            seed
            if isinstance(seed, Sequence)
            else [None if seed is None else int(seed) + i for i in range(count)]
        )
        if len(seeds) != count:
            raise ArgumentError(f"seed has {len(seeds)} entries, expected {count}")
        chosen = (
            flags("reset_mask", (options or {}).get("reset_mask", np.ones(count)), [count]) != 0
        )
        for slot in np.flatnonzero(chosen).tolist():
            self._begin(slot, seeds[slot], options)
        observations, info = self._observe(chosen)
        return _present(self.native, observations), info

    def _count_steps(self, stepped: Array) -> Array:
        """Does the work of the time limits, which a step of the whole batch goes round."""
        reached = np.zeros(self.num_envs, bool)
        for slot in np.flatnonzero(stepped).tolist() if self._limits else ():
            limit = self._limits[slot]
            limit._elapsed_steps = steps = (limit._elapsed_steps or 0) + 1
            reached[slot] = steps >= limit._max_episode_steps
        return reached

    def _results(self, outcomes: Array) -> Info:
        over, spl = outcomes != Outcome.RUNNING, np.zeros(self.num_envs)
        spl[over] = [self.native.result(slot).spl for slot in np.flatnonzero(over).tolist()]
        return _entry("is_success", outcomes == Outcome.SUCCESS, over) | _entry("spl", spl, over)

    def _final(self, ended: Array, observations: Array, info: Info, results: Info) -> Info:
        views = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            views[slot] = _present(self.native, observations[slot])
        return _entry("final_obs", views, ended) | {
            "final_info": _entry("action_mask", info["action_mask"], ended) | results,
            "_final_info": ended.copy(),
        }

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, Info]:
        waiting = self._finished.copy()
        taken = exact("actions", actions, np.int32, [self.num_envs])
        if (lowest := taken.min(initial=0, where=~waiting)) < 0:
            raise ArgumentError(f"actions holds {lowest}, expected 0 or more")
        if self.autoreset_mode == AutoresetMode.DISABLED and waiting.any():
            raise StateError("an episode has ended, and autoreset is disabled: reset it first")
        rewards, outcomes = self.native.step(np.where(waiting, NO_ACTION, taken))
        outcomes[waiting] = Outcome.RUNNING
        self._restart(waiting)

        terminated = (outcomes == Outcome.SUCCESS) | (outcomes == Outcome.FAILURE)
        truncated = (outcomes == Outcome.TIMEOUT) | self._count_steps(~waiting)
        ended = terminated | truncated
        self._finished[:] = ended
        observations, info = self._observe()
        if ended.any() and self.autoreset_mode == AutoresetMode.SAME_STEP:
            final = self._final(ended, observations, info, self._results(outcomes))
            self._restart(ended)
            observations, info = self._observe()
            info |= final
        elif ended.any():
            info |= self._results(outcomes)
        views = _present(self.native, observations)
        return views, rewards.astype(np.float64), terminated, truncated, info

    # ---- Each environment's attributes ----

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each environment's attribute, or what it returns if it is a method."""
        found = (env.get_wrapper_attr(name) for env in self.envs)
        return tuple(value(*args, **kwargs) if callable(value) else value for value in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """`values` is a list or tuple with one for each environment, or else one for all."""
        each = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(each) != self.num_envs:
            raise ArgumentError(f"values has {len(each)} entries, expected {self.num_envs}")
        for env, value in zip(self.envs, each, strict=True):
            env.set_wrapper_attr(name, value)

    @property  # type: ignore[misc]  # Read-only, as in SyncVectorEnv.
    def np_random(self) -> Any:
        return self.get_attr("np_random")

    @property
    def np_random_seed(self) -> Any:
        return self.get_attr("np_random_seed")

    def render(self) -> Any:
        return self.call("render")


def register() -> None:
    for task, name in _IDS.items():
        if name not in gymnasium.registry:
            gymnasium.register(
                name,
                f"{__name__}:SingleEnv",
                vector_entry_point=f"{__name__}:NativeVectorEnv",
                kwargs={"task": task},
            )
