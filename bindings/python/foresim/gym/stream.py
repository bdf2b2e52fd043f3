"""Gymnasium environments that run on from one rollout to the next."""

import functools
from typing import TYPE_CHECKING, Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv

from .._arrays import Array
from .._library import fold_seed, query
from .._spaces import Spaces
from ..policy import Policy
from ..ppo import PPO
from ._describe import describe, logit_count, policy_for
from ._envs import End, Source, open_envs
from ._success import Judge, ending, known_success

if TYPE_CHECKING:
    from typing_extensions import Self

SLOTS = 8


class Step(NamedTuple):
    rewards: Array
    outcomes: Array
    #: For each slot that has ended and been reset already, its episode's last observation.
    restarts: dict[int, Array]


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
        spaces: How to lay the observations out, if not as a new policy would have them.
    """

    #: What each slot sees now, [slots, observation_size], and the actions that it allows, or None.
    observations: Array
    masks: Array | None

    def __init__(
        self,
        env: Source,
        slots: int = SLOTS,
        *,
        seed: int = 0,
        success: Judge | None = None,
        masks: bool = False,
        spaces: Spaces | None = None,
    ) -> None:
        self._envs = open_envs(env, slots)
        self.slots, self.action_space = self._envs.slots, self._envs.action_space
        self.spaces = spaces or describe(self._envs.observation_space, self.action_space)
        self._is_ours = not isinstance(env, gymnasium.Env | VectorEnv)
        self._success, self._reads_masks = success, masks
        self.reset(seed)

    def policy(self, *, memory: bool = False, **config: Any) -> Policy:
        """A new policy for these spaces. With `memory` it has an LSTM; the rest is as `Policy`."""
        return policy_for(self.spaces, self.action_space, reactive=not memory, **config)

    def reset(self, seed: int) -> None:
        """Begin an episode in every slot."""
        self._seed = query("seed", fold_seed(seed), 0)
        # Many environments pass their seed on to something that takes only 31 bits.
        self._show(self._envs.reset(self._seed >> 34))
        self._is_fresh = True
        self._trainer: PPO | None = None  # The one that knows how each episode stands.

    def _show(self, observations: Any) -> None:
        self.observations = self.spaces.flatten(observations, self.slots)
        self.masks = self.spaces.masks_in(observations, self.slots)
        if self.masks is None and self._reads_masks:
            none = np.zeros(logit_count(self.action_space))
            self.masks = np.array([none if m is None else np.hstack(m) for m in self._envs.masks()])

    def _end(self, step: Step, end: End) -> None:
        if self._success:
            verdict: bool | None = bool(self._success(end.reward, end.terminated, end.info))
        else:
            verdict = known_success(end.env, end.reward, end.terminated, end.info, end.is_reset)
        step.outcomes[end.slot] = ending(verdict, end.terminated)
        if end.observations is not None:
            rows = 1 if isinstance(end.observations, list) else self.slots
            step.restarts[end.slot] = self.spaces.flatten(end.observations, rows)[end.row].copy()

    def step(self, actions: Array) -> Step:
        """Take a policy's choices or controls.

        A slot that ends and is not among the `restarts` shows its last observation now, and spends
        the next step on its reset.
        """
        self._is_fresh = False
        step = Step(np.empty(self.slots), np.zeros(self.slots, np.uint8), {})
        observations, step.rewards[:] = self._envs.step(
            self.spaces.actions_from(actions.copy()), functools.partial(self._end, step)
        )
        self._show(observations)
        return step

    def collect(self, trainer: PPO) -> None:
        """Play one rollout. With another trainer, or after an error, new episodes begin."""
        if trainer is not self._trainer:
            if not self._is_fresh:
                self.reset(self._seed)
            for slot in range(self.slots):
                trainer.restart(slot)
        self._trainer = None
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
        self._trainer = trainer

    def close(self) -> None:
        """Close the environments, if they were made here."""
        if self._is_ours:
            self._envs.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
