"""Train on MiniGrid: python minigrid_tasks.py fetch|memory [--imagine off] [--steps N]."""

import argparse
import math
from typing import Any, NamedTuple

import gymnasium
import minigrid.core.constants as symbols
import numpy as np

import foresim
from foresim.gym import GymBatch

WORDS = [*symbols.COLOR_TO_IDX, "key", "ball"]
KINDS, COLOURS = np.eye(len(symbols.OBJECT_TO_IDX)), np.eye(len(symbols.COLOR_TO_IDX))
VIEW = (7, 7, len(KINDS) + len(COLOURS))
LEFT, RIGHT, FORWARD, PICK_UP = range(4)


class Task(NamedTuple):
    env_id: str
    steps: int
    actions: list[int]  # Those that matter.
    shape: tuple[int, ...]  # Of the view.
    entropy_weight: float


TASKS = {
    "fetch": Task("MiniGrid-Fetch-5x5-N2-v0", 400_000, [LEFT, RIGHT, FORWARD, PICK_UP], VIEW, 0.04),
    # Guessing wins half the time, so this agent must be kept exploring until it does better. It
    # learns more surely from a flat vector than from an image.
    "memory": Task(
        "MiniGrid-MemoryS7-v0", 1_500_000, [LEFT, RIGHT, FORWARD], (math.prod(VIEW),), 0.2
    ),
}


def make(env_id: str, shape: tuple[int, ...]) -> gymnasium.Env[Any, Any]:
    """The view holds codes, not brightness, so each becomes a plane of its own."""

    def one_hot(seen: dict[str, Any]) -> dict[str, Any]:
        planes = np.concatenate([KINDS[seen["image"][..., 0]], COLOURS[seen["image"][..., 1]]], -1)
        return {"view": planes.reshape(shape), "mission": seen["mission"]}

    parts = {"view": gymnasium.spaces.Box(0, 1, shape), "mission": gymnasium.spaces.Text(99)}
    space = gymnasium.spaces.Dict(parts)
    return gymnasium.wrappers.TransformObservation(gymnasium.make(env_id), one_hot, space)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--imagine", choices=["on", "off"], default="on")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    env_id, steps, actions, shape, entropy = TASKS[given.task]
    allowed = np.isin(range(7), actions)

    envs = GymBatch(
        lambda: make(env_id, shape),
        goal=lambda seen, info: [word in seen["mission"] for word in WORDS],
        mask=lambda seen, info: allowed,
        max_steps=30,
        reward_scale=5,
    )
    policy = foresim.Policy.for_env(envs, imagine=given.imagine == "on", seed=given.seed)
    trainer = foresim.Trainer.actor_critic(
        policy, envs, discount=0.99, trace_decay=0.9, entropy_weight=entropy, seed=given.seed
    )
    with foresim.Run(trainer, given.steps or steps, learning_rate=0.003, seed=given.seed) as run:
        for seed in run:
            envs.reset(seed)
            trainer.collect(envs)
            trainer.backward()
            run.apply()
    print(f"success on 1000 new episodes: {policy.evaluate(envs):.1%}")


if __name__ == "__main__":
    main()
