"""The built-in tasks as Gymnasium environments: foresim/GridWorld-v0 and foresim/ObjectNav-v0."""

import math
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ._arrays import Array, choice, exact, flags, whole
from ._model import FilePath
from ._pictures import draw
from .env import NO_ACTION, Env, Outcome
from .errors import ArgumentError, StateError
from .rooms import SPLITS, Room, generate_rooms, read_rooms

Info = dict[str, Any]
_METADATA: Info = {"render_modes": ["rgb_array"], "render_fps": 4}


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


def _spaces(env: Env) -> tuple["gymnasium.Space[Any]", "gymnasium.spaces.Discrete[np.int64]"]:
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


def _draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(1 << 63))


class SingleEnv(gymnasium.Env[Any, np.int64]):
    """One environment. `info` has an `action_mask`, and at the end `is_success` and `spl`."""

    metadata = _METADATA

    def __init__(self, task: str, render_mode: str | None = None, **config: Any) -> None:
        self.native = _make(task, 1, render_mode, config)
        self.render_mode = render_mode
        self.observation_space, self.action_space = _spaces(self.native)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """`options` may give the `episode` to start, as a `foresim.Episode`."""
        super().reset(seed=seed)
        if options and "episode" in options:
            self.native.start(options["episode"])
        else:
            self.native.reset(_draw_seed(self.np_random), 0)
        observations, masks = self.native.observe()
        return _present(self.native, observations[0]), {"action_mask": masks[0].view(np.int8)}

    def step(self, action: np.int64 | int) -> tuple[Any, float, bool, bool, Info]:
        [reward], [outcome] = self.native.step(
            [whole("action", action, 0, self.native.shape.action_count - 1)]
        )
        observations, masks = self.native.observe()
        info: Info = {"action_mask": masks[0].view(np.int8)}
        if outcome != Outcome.RUNNING:
            info |= {
                "is_success": bool(outcome == Outcome.SUCCESS),
                "spl": self.native.result().spl,
            }
        terminated = outcome in (Outcome.SUCCESS, Outcome.FAILURE)
        view = _present(self.native, observations[0])
        return view, float(reward), terminated, bool(outcome == Outcome.TIMEOUT), info

    def action_masks(self) -> Array:
        """As sb3-contrib's MaskablePPO asks for them."""
        masks: Array = self.native.observe()[1][0]
        return masks

    def render(self) -> Any:
        return draw(self.native, 0) if self.render_mode else None


class NativeVectorEnv(VectorEnv[Any, Array, Array]):
    """Many environments stepped in one C call. They run as in a SyncVectorEnv."""

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **config: Any,
    ) -> None:
        limit = {} if max_episode_steps is None else {"max_steps": max_episode_steps}
        self.native = _make(task, num_envs, render_mode, config | limit)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = _METADATA | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.single_observation_space, self.single_action_space = _spaces(self.native)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._finished = np.zeros(num_envs, bool)

    def _restart(self, slots: Array) -> None:
        for slot in np.flatnonzero(slots):
            self.native.reset(_draw_seed(self._randoms[slot]), int(slot))
        self._finished = self._finished & ~slots

    def _observe(self) -> tuple[Array, Info]:
        observations, masks = self.native.observe()
        return observations, {
            "action_mask": masks.view(np.int8),
            "_action_mask": np.ones(self.num_envs, bool),
        }

    def reset(
        self, *, seed: int | Sequence[int | None] | Array | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """Environment i gets `seed` + i. `options` may give a `reset_mask`."""
        count = self.num_envs
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        seeds = (
            seed
            if isinstance(seed, Sequence)
            else [None if seed is None else int(seed) + i for i in range(count)]
        )
        if len(seeds) != count:
            raise ArgumentError(f"seed has {len(seeds)} entries, expected {count}")
        if isinstance(seed, int):
            super().reset(seed=seed)
        chosen = (
            flags("reset_mask", (options or {}).get("reset_mask", np.ones(count)), [count]) != 0
        )
        for slot in np.flatnonzero(chosen).tolist():
            if seeds[slot] is not None:
                self._randoms[slot] = seeding.np_random(seeds[slot])[0]
        self._restart(chosen)
        observations, info = self._observe()
        return _present(self.native, observations), info

    def _results(self, ended: Array, outcomes: Array) -> Info:
        spl = np.zeros(self.num_envs)
        spl[ended] = [self.native.result(int(slot)).spl for slot in np.flatnonzero(ended)]
        return {
            "is_success": outcomes == Outcome.SUCCESS,
            "_is_success": ended.copy(),
            "spl": spl,
            "_spl": ended.copy(),
        }

    def step(self, actions: Array) -> tuple[Any, Array, Array, Array, Info]:
        mode, waiting = self.metadata["autoreset_mode"], self._finished
        taken = exact("actions", actions, np.int32, [self.num_envs])
        if taken.min() < 0:
            raise ArgumentError(f"actions holds {taken.min()}, expected 0 or more")
        if mode == AutoresetMode.DISABLED and waiting.any():
            raise StateError("an episode has ended, and autoreset is disabled: reset it first")
        rewards, outcomes = self.native.step(np.where(waiting, NO_ACTION, taken))
        outcomes[waiting] = Outcome.RUNNING
        self._restart(waiting)
        self._finished = ended = outcomes != Outcome.RUNNING
        observations, info = self._observe()
        if ended.any():
            info |= self._results(ended, outcomes)
        if ended.any() and mode == AutoresetMode.SAME_STEP:
            last_views = np.full(self.num_envs, None, object)
            for slot in np.flatnonzero(ended):
                last_views[slot] = _present(self.native, observations[slot])
            final = {
                "final_obs": last_views,
                "_final_obs": ended.copy(),
                "final_info": info | {"_action_mask": ended.copy()},
                "_final_info": ended.copy(),
            }
            self._restart(ended)
            observations, info = self._observe()
            info |= final
        truncated = outcomes == Outcome.TIMEOUT
        views = _present(self.native, observations)
        return views, rewards.astype(np.float64), ended & ~truncated, truncated, info

    def render(self) -> Any:
        return (
            tuple(draw(self.native, slot) for slot in range(self.num_envs))
            if self.render_mode
            else None
        )


def register() -> None:
    for name, task in [
        ("foresim/GridWorld-v0", "gridworld"),
        ("foresim/ObjectNav-v0", "objectnav"),
    ]:
        if name not in gymnasium.registry:
            gymnasium.register(
                name,
                f"{__name__}:SingleEnv",
                vector_entry_point=f"{__name__}:NativeVectorEnv",
                kwargs={"task": task},
            )
