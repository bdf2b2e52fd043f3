"""Training and testing a policy on a Gymnasium environment. Both loops use only public calls."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Array
from .._handle import expect
from .._model import FilePath
from .._spaces import BATCH_LAYOUT, Spaces
from ..env import Outcome, success_rate
from ..errors import ArgumentError
from ..policy import Policy
from ..ppo import PPO
from ..run import Run
from ._describe import check_actions
from ._envs import Source
from ._success import Judge
from .stream import SLOTS, GymStream


def train(
    env: Source,
    steps: int,
    seed: int = 0,
    *,
    memory: bool = False,
    imagine: bool = False,
    masks: bool = False,
    success: Judge | None = None,
    learning_rate: float | None = None,
    checkpoint: FilePath | None = None,
    progress: bool | None = None,
    **config: Any,
) -> Policy:
    """Train a new policy by PPO. Its agents take and give the environment's own values.

    Args:
        env: As for `GymStream`, with `masks` and `success`.
        steps: How many actions to learn from. Training ends with the rollout that reaches this.
        memory: Whether the policy has an LSTM, for a task whose observations hide something.
        imagine: Whether it has ForeSIM, which learns from the episodes that succeed.
        checkpoint: As for `Run`, with `learning_rate` and `progress`.
        config: Fields of foresim_ppo_config. A vector environment has its own `slots`.
    """
    slots = config.pop("slots", SLOTS)
    with GymStream(env, slots, seed=seed, success=success, masks=masks) as envs:
        policy = envs.policy(seed=seed, memory=memory, imagine=imagine)
        trainer = PPO(policy, envs.slots, seed=seed, **config)
        with Run(
            trainer, steps, learning_rate=learning_rate, checkpoint=checkpoint, progress=progress
        ) as run:
            for _ in run:
                envs.collect(trainer)
                run.apply()
    if imagine and not trainer.progress.imagination_loss:
        warnings.warn(
            "no episode succeeded, so the imagination is untrained; if the environment does not"
            " say which do, pass `success`",
            stacklevel=2,
        )
    return policy


@dataclass(frozen=True)
class Evaluation:
    returns: Array  # Each episode's sum of rewards.
    success: float | None  # The share that succeeded, or None if the task does not define that.

    @property
    def mean_return(self) -> float:
        return float(self.returns.mean())

    def __repr__(self) -> str:
        success = "" if self.success is None else f", success={self.success:.3g}"
        return (
            f"Evaluation(mean_return={self.mean_return:.6g}{success}, episodes={len(self.returns)})"
        )


def evaluate(
    policy: Policy,
    env: Source,
    episodes: int = 100,
    seed: int = 0,
    *,
    temperature: float = 0,
    masks: bool = False,
    success: Judge | None = None,
    max_steps: int = 100_000,
) -> Evaluation:
    """Play episodes, on seeds that `train` does not use. By default, agents take the best action.

    An episode that lasts `max_steps`, as one with no time limit may, is cut with a warning. Its
    environment then plays no more, so fewer episodes may be counted.
    """
    expect("policy", policy, Policy)
    if episodes < 1:
        raise ArgumentError(f"episodes is {episodes}, expected 1 or more")
    if policy.config["layout"] == BATCH_LAYOUT:
        raise ArgumentError("the policy needs its GymBatch's scaling: use policy.evaluate(batch)")
    held_out, slots, spaces = seed + (1 << 128), min(episodes, SLOTS), Spaces.of(policy.config)
    with GymStream(env, slots, seed=held_out, success=success, masks=masks, spaces=spaces) as envs:
        check_actions(policy, envs.action_space)
        agents = policy.agents(envs.slots, temperature)
        agents.reset(held_out)
        # Each slot plays a fixed number. To stop at a total would favour short episodes.
        left = (episodes + np.arange(envs.slots)) // envs.slots
        sums, lengths = np.zeros(envs.slots), np.zeros(envs.slots, int)
        resetting: list[int] = []
        finished: list[tuple[float, int]] = []
        while left.any():
            rewards, outcomes, restarts = envs.step(agents.choose(envs.observations, envs.masks))
            sums += rewards
            lengths += 1
            ended = np.flatnonzero(outcomes != Outcome.RUNNING).tolist()
            finished += [(sums[slot], outcomes[slot]) for slot in ended if left[slot]]
            left[ended] = np.maximum(left[ended] - 1, 0)
            for slot in [*resetting, *restarts]:
                agents.reset(held_out + len(finished) * envs.slots + slot, slot)
                sums[slot] = lengths[slot] = 0
            resetting = [slot for slot in ended if slot not in restarts]
            for slot in np.flatnonzero((lengths >= max_steps) & (left > 0)).tolist():
                warnings.warn(f"an episode was cut after {max_steps} steps", stacklevel=2)
                finished.append((sums[slot], Outcome.TRUNCATED))
                left[slot] = 0
    returns, endings = zip(*finished, strict=True)
    rate = success_rate([np.array(endings)])
    return Evaluation(np.array(returns), None if math.isnan(rate) else rate)
