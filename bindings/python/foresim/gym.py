"""Training our agent on any Gymnasium environment."""

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from ._arrays import Array, exact, flags
from ._library import fold_seed, query
from .env import NO_ACTION, Outcome, Shape
from .errors import ArgumentError
from .gym_envs import SingleEnv

Info = dict[str, Any]
Keys = tuple[Any, ...]
Reader = Callable[[Any, Info], ArrayLike]

_MASK_KEY = "action_mask"
_WIDEST_SCALED = 1e4  # A wider bound only says that there is none.
_BRIGHTEST_SCALED = 1 << 16  # The same for images, which may have 16 bits.


def _is_image(space: spaces.Space[Any]) -> bool:
    if not isinstance(space, spaces.Box | spaces.MultiBinary):
        return False
    return len(space.shape) in (3, 4) or (len(space.shape) == 2 and space.dtype == np.uint8)


def _scaling(space: spaces.Space[Any]) -> Array:
    """What to divide a flattened value by, so that it lies from -1 to 1 if it has bounds."""
    box = spaces.flatten_space(space)
    if not isinstance(box, spaces.Box):
        raise ArgumentError(f"the observation space {space} has no fixed size")
    bound = np.maximum(abs(box.low.astype(np.float64)), abs(box.high.astype(np.float64)))
    widest = _BRIGHTEST_SCALED if _is_image(space) else _WIDEST_SCALED
    return np.where((bound > 0) & (bound < widest), bound, 1).astype(np.float32)


def _leaves(space: spaces.Space[Any], keys: Keys = ()) -> Iterator[tuple[Keys, spaces.Space[Any]]]:
    """What dictionaries and tuples hold, at any depth, with the keys that lead there."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key in space.spaces if isinstance(space, spaces.Dict) else range(len(space)):
            yield from _leaves(space[key], (*keys, key))  # type: ignore[index]
    else:
        yield keys, space


def _channels_last(pixels: Array, channels_first: bool | None) -> Array:
    """[height, width, channels], where a stack of frames becomes further channels."""
    if pixels.ndim == 2:
        return pixels[..., None]
    if pixels.ndim == 4:
        return np.concatenate([_channels_last(frame, channels_first) for frame in pixels], 2)
    if channels_first is None:
        first, middle, last = pixels.shape
        channels_first = first < middle == last or first <= 4 < min(middle, last)
    return pixels.transpose(1, 2, 0) if channels_first else pixels


class _Encoder:
    """Lays an observation out for a policy: an image with its channels last, then numbers."""

    def __init__(
        self, space: spaces.Space[Any], skipped: set[str], channels_first: bool | None
    ) -> None:
        leaves = [leaf for leaf in _leaves(space) if skipped.isdisjoint(leaf[0][:1])]
        self.unread = [keys for keys, part in leaves if not _is_numeric(part)]
        self.parts = [(keys, part) for keys, part in leaves if _is_numeric(part)]
        if not self.parts:
            raise ArgumentError(f"the observation space {space} holds no numbers")
        self.parts.sort(key=lambda leaf: not _is_image(leaf[1]))
        self.scaling = np.concatenate([_scaling(part) for _, part in self.parts])
        self.order = np.arange(len(self.scaling))
        self.image: tuple[int, int, int] | None = None
        if _is_image(first := self.parts[0][1]):
            pixels = self.order[: spaces.flatdim(first)].reshape(first.shape or ())
            pixels = _channels_last(pixels, channels_first)
            self.image = (pixels.shape[0], pixels.shape[1], pixels.shape[2])
            self.order[: pixels.size] = pixels.flatten()

    def __call__(self, observation: Any) -> Array:
        flat: list[Any] = [
            spaces.flatten(part, functools.reduce(operator.getitem, keys, observation))
            for keys, part in self.parts
        ]
        encoded: Array = (np.concatenate(flat, dtype=np.float32) / self.scaling)[self.order]
        return encoded


class _Actions:
    """Turns a policy's actions into an environment's."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        if not isinstance(space, spaces.Discrete) and not (
            isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating)
        ):
            raise ArgumentError(
                f"the action space is {space}, expected Discrete or a Box of floats"
            )
        self.space, self.count = space, spaces.flatdim(space)
        self.continuous = isinstance(space, spaces.Box)

    def read(self, actions: ArrayLike, slots: int) -> dict[int, Any]:
        """By slot, for the slots that have one."""
        space = self.space
        if isinstance(space, spaces.Discrete):
            chosen = exact("actions", actions, np.int32, [slots]).tolist()
            return {slot: int(space.start) + a for slot, a in enumerate(chosen) if a != NO_ACTION}
        forces = exact("actions", actions, np.float32, [slots, self.count])
        bounded = np.maximum(abs(space.low), abs(space.high)) < _WIDEST_SCALED
        low, high = np.where(bounded, space.low, -1), np.where(bounded, space.high, 1)
        scaled = low + (forces.reshape(slots, *space.shape) + 1) * (high - low) / 2
        return dict(enumerate(scaled.clip(space.low, space.high).astype(space.dtype)))


def _step_limit(env: gymnasium.Env[Any, Any]) -> int | None:
    """That of its outermost TimeLimit, or else its own."""
    limits = []
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, gymnasium.wrappers.TimeLimit):
            limits.append(env._max_episode_steps)
        env = env.env
    own = env.native.shape if isinstance(env, SingleEnv) else env
    limits += [getattr(own, "max_steps", 0), getattr(env.spec, "max_episode_steps", 0)]
    return next(map(int, filter(None, limits)), None)


def _is_numeric(space: spaces.Space[Any]) -> bool:
    try:
        return not isinstance(space, spaces.Text) and space.is_np_flattenable
    except NotImplementedError:
        return False


class GymBatch:
    """Gymnasium environments as a `foresim.Batch`, for `Policy.for_env` and `Trainer.collect`.

    Observations may be boxes, discrete values or dictionaries and tuples of them. The first with
    three axes, or two of uint8, is an image, and one with four a stack of frames. Bounded values
    are scaled to lie from -1 to 1. Actions are discrete or a box, whose bounds become -1 and 1.

    Args:
        make: An environment's id, or a function that makes one.
        goal: What to look for, such as a word embedding: a key of the observation, or a function
            of an episode's first observation and `info`.
        mask: The allowed actions, as a function of the observation and `info`. By default,
            `action_mask` in either, or the environment's `action_masks()`.
        success: Whether an episode succeeded, from its last reward, whether it terminated, and its
            last `info`. ForeSIM learns from those that do. By default, `is_success` or `success`
            in `info`; else terminating on a positive reward that is larger than the one before.
        max_steps: Where to cut an episode. By default, the environment's own limit.
        reward_scale: Multiplies rewards. The trainer's defaults suit returns of about 5.
        channels_first: Where an image's channels are. By default first if there are at most four,
            or fewer than the side of a square image.
    """

    def __init__(
        self,
        make: str | Callable[[], gymnasium.Env[Any, Any]],
        slots: int = 32,
        *,
        goal: str | Reader | None = None,
        mask: Reader | None = None,
        success: Callable[[float, bool, Info], bool] | None = None,
        max_steps: int | None = None,
        reward_scale: float = 1,
        channels_first: bool | None = None,
    ) -> None:
        if slots < 1:
            raise ArgumentError(f"slots is {slots}, expected 1 or more")
        if isinstance(make, gymnasium.Env):
            raise TypeError("make is an environment, expected an id or a function that makes one")
        self.envs = [
            gymnasium.make(make) if isinstance(make, str) else make() for _ in range(slots)
        ]
        if len({id(env.unwrapped) for env in self.envs}) < slots:
            raise ArgumentError("make gave one environment twice, but each slot needs its own")
        first = self.envs[0]
        self._actions = _Actions(first.action_space)
        max_steps = max_steps or _step_limit(first)
        if not max_steps:
            raise ArgumentError("the environment states no step limit, so max_steps is needed")
        self._goal, self._mask, self._success, self._reward_scale = (
            goal,
            mask,
            success,
            reward_scale,
        )
        skipped = {_MASK_KEY, goal} if isinstance(goal, str) else {_MASK_KEY}
        self._encode = _Encoder(first.observation_space, skipped, channels_first)
        if self._encode.unread and goal is None:
            raise ArgumentError(
                f"the observation's {self._encode.unread[0][-1]!r} is not numbers: pass `goal` to"
                " turn it into some, or wrap the environment to drop it"
            )

        goal_size = self._read_goal(first, *first.reset(seed=0)).size
        size = len(self._encode.order) + goal_size
        self.shape = Shape(
            slots,
            size,
            goal_size,
            self._actions.count,
            max_steps,
            "gymnasium/1",
            self._encode.image,
            continuous=self._actions.continuous,
        )
        self._observations = np.zeros((slots, size), np.float32)
        self._masks = np.zeros((slots, self.shape.action_count), bool)
        self._outcomes = np.full(slots, Outcome.FAILURE, np.uint8)
        self._steps = np.zeros(slots, int)
        self._last_rewards = np.zeros(slots)
        #: The sum of each slot's rewards so far, before scaling.
        self.returns = np.zeros(slots)

    def _read_goal(self, env: gymnasium.Env[Any, Any], observation: Any, info: Info) -> Array:
        if isinstance(self._goal, str):
            if not isinstance(env.observation_space, spaces.Dict) or self._goal not in observation:
                raise ArgumentError(f"the observation has no key {self._goal!r}")
            space = env.observation_space[self._goal]
            if not _is_numeric(space):
                raise ArgumentError(f"{self._goal!r} is not numbers, so `goal` must be a function")
            scaled: Array = np.asarray(spaces.flatten(space, observation[self._goal])) / _scaling(
                space
            )
            return scaled
        return exact(
            "the goal", self._goal(observation, info) if self._goal else (), np.float32, [None]
        )

    def _read_mask(self, env: gymnasium.Env[Any, Any], observation: Any, info: Info) -> ArrayLike:
        if self._mask:
            return self._mask(observation, info)
        for source in (info, observation):
            if isinstance(source, dict) and _MASK_KEY in source:
                return np.asarray(source[_MASK_KEY])
        if env.has_wrapper_attr("action_masks"):
            return np.asarray(env.get_wrapper_attr("action_masks")())
        return np.ones(self.shape.action_count, bool)

    def _show(self, slot: int, observation: Any, info: Info) -> None:
        self._observations[slot, : len(self._encode.order)] = self._encode(observation)
        self._masks[slot] = False
        if self._outcomes[slot] == Outcome.RUNNING:
            self._masks[slot] = flags(
                "the mask",
                self._read_mask(self.envs[slot], observation, info),
                [self.shape.action_count],
            )
            if not self._masks[slot].any():
                raise ArgumentError("the mask allows no action, but the episode has not ended")

    def _succeeded(self, slot: int, reward: float, terminated: bool, info: Info) -> bool:
        if self._success:
            return bool(self._success(reward, terminated, info))
        # A task that pays for each step survived, as CartPole does, ends by failing.
        won_a_prize = terminated and reward > max(self._last_rewards[slot], 0)
        return bool(info.get("is_success", info.get("success", won_a_prize)))

    def reset(self, seed: int) -> None:
        """Begin an episode in every slot, each with a seed derived from this one."""
        self._outcomes[:] = Outcome.RUNNING
        self._steps[:] = self._last_rewards[:] = self.returns[:] = 0
        for slot, env in enumerate(self.envs):
            # Many environments pass their seed on to something that takes only 31 bits.
            observation, info = env.reset(seed=query("seed", fold_seed(seed), slot) >> 33)
            goal = exact(
                "the goal",
                self._read_goal(env, observation, info),
                np.float32,
                [self.shape.goal_size],
            )
            self._observations[slot, len(self._encode.order) :] = goal
            self._show(slot, observation, info)

    def observe(self) -> tuple[Array, Array]:
        """Copies of the observations and the masks."""
        return self._observations.copy(), self._masks.copy()

    def step(self, actions: ArrayLike) -> tuple[Array, Array]:
        """Step the running environments that are given an action."""
        rewards = np.zeros(self.shape.slots)
        for slot, action in self._actions.read(actions, self.shape.slots).items():
            if self._outcomes[slot] != Outcome.RUNNING:
                continue
            observation, reward, terminated, truncated, info = self.envs[slot].step(action)
            rewards[slot] = float(reward)
            self._steps[slot] += 1
            if terminated or truncated or self._steps[slot] == self.shape.max_steps:
                ends = (
                    (Outcome.FAILURE, Outcome.SUCCESS)
                    if terminated
                    else (Outcome.TIMEOUT, Outcome.SUCCESS_AT_LIMIT)
                )
                self._outcomes[slot] = ends[self._succeeded(slot, float(reward), terminated, info)]
            self._last_rewards[slot] = rewards[slot]
            self._show(slot, observation, info)
        self.returns += rewards
        return (self._reward_scale * rewards).astype(np.float32), self._outcomes.copy()

    def close(self) -> None:
        for env in self.envs:
            env.close()
