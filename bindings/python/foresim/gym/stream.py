"""Gymnasium environments that run on from one rollout to the next."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from .._arrays import Array
from .._library import fold_seed, query
from .._spaces import MASK_KEY
from ..errors import ArgumentError
from ..policy import Policy
from ..ppo import PPO
from ._describe import describe, logit_count, policy_for
from ._success import Info, Judge, ending, known_success

if TYPE_CHECKING:
    from typing_extensions import Self

Env = gymnasium.Env[Any, Any]
Vector = VectorEnv[Any, Any, Any]
Source = str | Env | Vector | Callable[[], Env | Vector]

_SLOTS = 8


class Step(NamedTuple):
    rewards: Array
    outcomes: Array
    #: For each slot that has ended and been reset already, its episode's last observation.
    restarts: dict[int, Array]


def _vector_of(source: Source, slots: int) -> Vector:
    if slots < 1:
        raise ArgumentError(f"slots is {slots}, expected 1 or more")

    def make() -> Any:
        if isinstance(source, str):
            return gymnasium.make(source)
        return source() if callable(source) else source

    first = make()
    if isinstance(first, VectorEnv):
        return first
    if not isinstance(first, gymnasium.Env):
        raise TypeError(
            f"env gives a {type(first).__name__}, expected a Gymnasium id, environment or vector"
            " environment, or a function that makes one"
        )
    envs = [first] if first is source else [first, *(make() for _ in range(slots - 1))]
    if len({id(env.unwrapped) for env in envs}) < len(envs):
        raise ArgumentError("env gave one environment twice, but each slot needs its own")
    return SyncVectorEnv([envs.pop] * len(envs), copy=False)


def _info_of(infos: Info, slot: int) -> Info:
    """One environment's share of a vector environment's `info`."""
    return {
        key: _info_of(values, slot) if isinstance(values, dict) else values[slot]
        for key, values in infos.items()
        if f"_{key}" in infos and infos[f"_{key}"][slot]
    }


class GymStream:
    """Environments for `PPO`. They are reset when this is made, and then as their episodes end.

    Observations may be boxes, discrete values, or dictionaries and tuples of them. Actions may be
    discrete, multi-discrete, multi-binary or a box. Neither is scaled here: the policy does that.

    Args:
        env: An id, an environment, a vector environment in any autoreset mode, or a function that
            makes either.
        slots: How many environments to make from an id or a function.
        success: Whether an episode succeeded, as for `GymBatch`.
        masks: Whether to obey the `action_mask` in `info`, or else `action_masks()`. Agents then
            need the masks too. A mask that is part of the observation is always obeyed.
    """

    #: What each slot sees now, [slots, observation_size], and the actions that it allows, or None.
    observations: Array
    masks: Array | None

    def __init__(
        self,
        env: Source,
        slots: int = _SLOTS,
        *,
        seed: int = 0,
        success: Judge | None = None,
        masks: bool = False,
    ) -> None:
        self.envs = _vector_of(env, slots)
        self.slots = int(self.envs.num_envs)
        self.spaces = describe(self.envs.single_observation_space, self.envs.single_action_space)
        self._is_ours = not isinstance(env, gymnasium.Env | VectorEnv)
        self._mode = AutoresetMode(self.envs.metadata.get("autoreset_mode", "NextStep"))
        self._success, self._reads_masks = success, masks
        self._trainer: PPO | None = None
        self.reset(seed)

    def policy(self, *, memory: bool = False, **config: Any) -> Policy:
        """A new policy for these spaces. With `memory` it has an LSTM; the rest is as `Policy`."""
        return policy_for(self.spaces, self.envs.single_action_space, reactive=not memory, **config)

    def reset(self, seed: int) -> None:
        # Many environments pass their seed on to something that takes only 31 bits.
        observations, infos = self.envs.reset(seed=query("seed", fold_seed(seed), 0) >> 34)
        self._has_masks_in_info = MASK_KEY in infos
        self._show(observations, [infos])
        self._trainer = None

    def _masks_beside(self, infos: list[Info]) -> Any:
        """From the latest `info` that has each slot's. An episode's last may have none."""
        if not self._has_masks_in_info:
            unwrapped: Any = self.envs.unwrapped
            return unwrapped.call("action_masks")
        masks = np.zeros((self.slots, logit_count(self.envs.single_action_space)), bool)
        for info in infos:
            for slot in np.flatnonzero(info.get(f"_{MASK_KEY}", ())):
                masks[slot] = np.hstack(info[MASK_KEY][slot])
        return masks

    def _show(self, observations: Any, infos: list[Info]) -> None:
        self.observations = self.spaces.flatten(observations, self.slots)
        masks = self.spaces.masks_in(observations)
        if masks is None and self._reads_masks:
            masks = self._masks_beside(infos)
        self.masks = None if masks is None else np.array(masks).reshape(self.slots, -1)

    def _verdict(self, slot: int, reward: float, terminated: bool, info: Info) -> bool | None:
        if self._success:
            return bool(self._success(reward, terminated, info))
        # A rule may read the state of the slot's own environment, unless that has been reset.
        own = getattr(self.envs.unwrapped, "envs", None)
        env = own[slot] if own else self.envs
        return known_success(env, reward, terminated, info, self._mode == AutoresetMode.SAME_STEP)

    def step(self, actions: Array) -> Step:
        """Take a policy's choices or controls.

        A slot that ends and is not among the `restarts` shows its last observation now, and spends
        the next step on its reset.
        """
        valid = actions if actions.dtype.kind == "f" else np.maximum(actions, 0)
        observations, rewards, terminated, truncated, infos = self.envs.step(
            self.spaces.actions_from(valid)
        )
        step = Step(rewards, np.zeros(self.slots, np.uint8), {})
        ended = np.logical_or(terminated, truncated)
        slots = ended.nonzero()[0].tolist()
        is_reset = self._mode == AutoresetMode.SAME_STEP
        for slot in slots:
            info = _info_of(infos["final_info"] if is_reset else infos, slot)
            verdict = self._verdict(slot, float(rewards[slot]), bool(terminated[slot]), info)
            step.outcomes[slot] = ending(verdict, terminated[slot])
            if is_reset:
                step.restarts[slot] = self.spaces.flatten([infos["final_obs"][slot]], 1)[0]
        later: list[Any] = []
        if slots and self._mode == AutoresetMode.DISABLED:
            last = self.spaces.flatten(observations, self.slots)
            step.restarts.update({slot: last[slot].copy() for slot in slots})
            observations, *later = self.envs.reset(options={"reset_mask": ended})
        self._show(observations, [infos, *later])
        return step

    def collect(self, trainer: PPO) -> None:
        """Play one rollout."""
        if trainer is not self._trainer:
            for slot in range(self.slots):
                trainer.restart(slot)
        self._trainer = trainer
        try:
            actions = trainer.act(self.observations, self.masks)
            while trainer.running:
                rewards, outcomes, restarts = self.step(actions)
                trainer.record(rewards, outcomes)
                for slot, last in restarts.items():
                    trainer.restart(slot, last)
                actions = trainer.act(self.observations, self.masks)
        except BaseException:
            trainer.discard()
            raise

    def close(self) -> None:
        """Close the environments, if they were made here."""
        if self._is_ours:
            self.envs.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
