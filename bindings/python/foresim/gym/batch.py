"""Gymnasium environments for the paper's actor-critic, which learns from whole episodes."""

import warnings
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from .._arrays import Array, exact, flags
from .._library import fold_seed, query
from .._spaces import BATCH_LAYOUT, MASK_KEY
from ..env import Outcome, Shape
from ..errors import ArgumentError
from ..gym_envs import SingleEnv
from ._scaling import Actions, Encoder, Scaling, is_numeric
from ._success import Info, Judge, ending, known_success

Reader = Callable[[Any, Info], ArrayLike]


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
            in `info`, or else the rule of a well-known task. With none of these, an episode ends as
            `Outcome.TERMINATED` or `TRUNCATED`, and success rates are NaN.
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
        success: Judge | None = None,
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
        self._actions = Actions(first.action_space)
        max_steps = max_steps or _step_limit(first)
        if not max_steps:
            raise ArgumentError("the environment states no step limit, so max_steps is needed")
        self._goal, self._mask, self._success, self._reward_scale = (
            goal,
            mask,
            success,
            reward_scale,
        )
        skipped = {MASK_KEY, goal} if isinstance(goal, str) else {MASK_KEY}
        self._encode = Encoder(first.observation_space, skipped, channels_first)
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
            BATCH_LAYOUT,
            self._encode.image,
            continuous=self._actions.continuous,
        )
        self._observations = np.zeros((slots, size), np.float32)
        self._masks = np.zeros((slots, self.shape.action_count), bool)
        self._outcomes = np.full(slots, Outcome.FAILURE, np.uint8)
        self._steps = np.zeros(slots, int)
        self._has_warned = False
        #: The sum of each slot's rewards so far, before scaling.
        self.returns = np.zeros(slots)

    def _read_goal(self, env: gymnasium.Env[Any, Any], observation: Any, info: Info) -> Array:
        if isinstance(self._goal, str):
            if not isinstance(env.observation_space, spaces.Dict) or self._goal not in observation:
                raise ArgumentError(f"the observation has no key {self._goal!r}")
            space = env.observation_space[self._goal]
            if not is_numeric(space):
                raise ArgumentError(f"{self._goal!r} is not numbers, so `goal` must be a function")
            return Scaling(space)(observation[self._goal])
        return exact(
            "the goal", self._goal(observation, info) if self._goal else (), np.float32, [None]
        )

    def _read_mask(self, env: gymnasium.Env[Any, Any], observation: Any, info: Info) -> ArrayLike:
        if self._mask:
            return self._mask(observation, info)
        for source in (info, observation):
            if isinstance(source, dict) and MASK_KEY in source:
                return np.asarray(source[MASK_KEY])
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

    def _ending(self, slot: int, reward: float, terminated: bool, info: Info) -> Outcome:
        succeeded = (
            bool(self._success(reward, terminated, info))
            if self._success
            else known_success(self.envs[slot], reward, terminated, info)
        )
        if succeeded is None and not self._has_warned:
            self._has_warned = True
            warnings.warn(
                "the environment did not say whether an episode succeeded, so there is no success"
                " rate, and no success for ForeSIM to learn from: pass `success` to GymBatch",
                stacklevel=3,
            )
        return ending(succeeded, terminated)

    def reset(self, seed: int) -> None:
        """Begin an episode in every slot, each with a seed derived from this one."""
        self._outcomes[:] = Outcome.RUNNING
        self._steps[:] = self.returns[:] = 0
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
                self._outcomes[slot] = self._ending(slot, float(reward), terminated, info)
            self._show(slot, observation, info)
        self.returns += rewards
        return (self._reward_scale * rewards).astype(np.float32), self._outcomes.copy()

    def close(self) -> None:
        for env in self.envs:
            env.close()
