"""Proximal policy optimisation: the trainer for a policy on your own task."""

import ctypes
import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact, flags
from ._handle import ask, call, expect, read
from ._library import check, fields_of, query, settings, unchecked
from .env import Batch, Env
from .errors import ArgumentError
from .policy import Policy, actions_shape, for_actions
from .recipe import Recipe
from .trainer import LEARNED_AS, Trainer


def _with_length(array: Array) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
    return ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.size)


class _Step:
    """One step's arrays, and its C calls with their arguments converted once.

    A step of a small network takes C a few microseconds, which is less than converting would.
    """

    def __init__(self, network: dict[str, Any], slots: int) -> None:
        self.observations = np.zeros((slots, network["observation_size"]), np.float32)
        self.masks = np.zeros((slots, network["action_count"]), np.uint8)
        self.actions = np.zeros(
            actions_shape(network, slots), np.float32 if network["continuous"] else np.int32
        )
        self.rewards, self.outcomes = np.zeros(slots, np.float32), np.zeros(slots, np.uint8)
        self.running = ctypes.c_uint32()

        seen = _with_length(self.observations)
        chosen = *_with_length(self.actions), ctypes.byref(self.running)
        no_masks = () if network["continuous"] else (None, ctypes.c_size_t(0))
        self.act = unchecked(for_actions(network, "trainer_act"))
        self.unmasked = *seen, *no_masks, *chosen
        self.masked = *seen, *_with_length(self.masks), *chosen
        self.record = unchecked("trainer_record")
        self.recorded = _with_length(self.rewards)[0], *_with_length(self.outcomes)


def _fill(name: str, own: Array, values: ArrayLike) -> None:
    is_ready = (
        type(values) is np.ndarray
        and values.shape == own.shape
        and (values.dtype == own.dtype or values.dtype.kind == own.dtype.kind == "f")
    )
    own[...] = values if is_ready else exact(name, values, own.dtype, own.shape)


class PPO(Trainer):
    """Learns from rollouts of a fixed length. `config` is the fields of foresim_ppo_config.

    Play a rollout with `act` and `record`, or with `collect` or `GymStream.collect`; then `learn`.
    """

    _has_met_an_end = False  # In the host's own episodes.

    def __init__(self, policy: Policy, slots: int = 8, **config: float) -> None:
        expect("policy", policy, Policy)
        self._begin("ppo", policy, settings(abi.foresim_ppo_config, slots=slots, **config))
        self.peak_rate = query("default_peak_rate", abi.FORESIM_TRAINER_PPO)

    @classmethod
    def from_recipe(cls, policy: Policy, recipe: Recipe, **config: float) -> "PPO":
        """The trainer of the preset `ppo`, for a `Curriculum` of the same recipe."""
        expect("recipe", recipe, Recipe)
        usual = fields_of(read("recipe_ppo_config", abi.foresim_ppo_config, recipe._struct()))
        chosen: dict[str, Any] = usual | config
        self = cls(policy, **chosen)
        self.peak_rate = recipe.peak_rate
        return self

    @functools.cached_property
    def _step(self) -> _Step:
        return _Step(self._network, self.config["slots"])

    def collect(self, env: Batch) -> None:
        """Play a rollout in a built-in environment, whose slots are reset as they end."""
        expect("env", env, Env)
        call("trainer_collect", self, env)

    def act(self, observations: ArrayLike, masks: ArrayLike | None = None) -> Array:
        """Choose the next actions, and then `record`. At 0 `running`, the rollout is complete.

        After an episode's end, its slot shows the last observation, and spends that step on a
        reset.
        """
        with self._lock:
            step = self._step
            _fill("observations", step.observations, observations)
            if masks is not None:
                if self._network["continuous"]:
                    raise ArgumentError("a continuous policy takes no masks")
                step.masks[...] = flags("masks", masks, step.masks.shape)
            check(
                step.act(self._open_pointer(), *(step.unmasked if masks is None else step.masked))
            )
            self.running = step.running.value
            return step.actions.copy()

    def record(self, rewards: ArrayLike, outcomes: ArrayLike) -> None:
        """Tell what the actions led to: a reward and an `Outcome` for each slot."""
        with self._lock:
            step = self._step
            _fill("rewards", step.rewards, rewards)
            _fill("outcomes", step.outcomes, outcomes)
            endings = set(step.outcomes.tobytes()) - {abi.FORESIM_RUNNING}
            for ending in endings & LEARNED_AS.keys():
                step.outcomes[step.outcomes == ending] = LEARNED_AS[ending]
            check(step.record(self._open_pointer(), *step.recorded))
            self._endings |= endings
            self._has_met_an_end = self._has_met_an_end or bool(endings)
            self._lacks_verdicts |= not self._has_met_an_end

    def restart(self, slot: int, last_observation: ArrayLike | None = None) -> None:
        """End a slot's episode now, for an environment that is reset in the step that ends it."""
        if last_observation is None:
            call("trainer_restart", self, slot, None, 0)
        else:
            last = exact("last_observation", last_observation, np.float32, [None])
            call("trainer_restart", self, slot, last, last.size)

    def learn(self, learning_rate: float) -> None:
        """Learn from the complete rollout: `estimate`, and each `backward` and `apply`."""
        with self._changing_weights():
            call("trainer_learn", self, learning_rate)
        self._count_verdicts()

    def _update(self, learning_rate: float) -> None:
        self.learn(learning_rate)

    @property
    def statistics(self) -> Array:
        """The moments of the complete rollout's observations and returns."""
        statistics = np.empty(ask("trainer_statistics_length", self), np.float64)
        call("trainer_get_statistics", self, statistics, statistics.size)
        return statistics

    def estimate(self, statistics: ArrayLike | None = None) -> int:
        """Update the scales, and find the advantages. Returns how many `backward` passes follow.

        With several ranks, `statistics` is every rank's, joined.
        """
        joined = None if statistics is None else exact("statistics", statistics, np.float64, [None])
        length, updates = 0 if joined is None else joined.size, ctypes.c_uint32()
        with self._changing_weights():
            call("trainer_estimate", self, joined, length, updates)
        self._count_verdicts()
        return updates.value

    def backward(self) -> None:
        """Compute the gradient of the next minibatch."""
        call("trainer_backward", self)

    def _count_verdicts(self) -> None:
        if self._endings:  # Else the progress is still that of an earlier rollout.
            super()._count_verdicts()
