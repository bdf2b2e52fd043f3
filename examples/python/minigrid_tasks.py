"""Train on MiniGrid: python minigrid_tasks.py fetch|memory [--imagine off] [--steps N]."""

import argparse
from typing import Any

import gymnasium
import minigrid.core.constants as symbols
import numpy as np

import foresim
from foresim.gym import GymBatch

TASKS = {
    "fetch": ("MiniGrid-Fetch-5x5-N2-v0", 400_000),
    "memory": ("MiniGrid-MemoryS7-v0", 600_000),
}
WORDS = [*symbols.COLOR_TO_IDX, "key", "ball"]
KINDS, COLOURS = np.eye(len(symbols.OBJECT_TO_IDX)), np.eye(len(symbols.COLOR_TO_IDX))
LEFT, RIGHT, FORWARD, PICK_UP = range(4)


def make(env_id: str) -> gymnasium.Env[Any, Any]:
    """The 7x7 view holds codes, not brightness, so each becomes a plane of its own."""

    def one_hot(seen: dict[str, Any]) -> dict[str, Any]:
        kinds, colours = seen["image"][..., 0], seen["image"][..., 1]
        return {
            "image": np.concatenate([KINDS[kinds], COLOURS[colours]], -1),
            "mission": seen["mission"],
        }

    env = gymnasium.make(env_id)
    view = gymnasium.spaces.Box(0, 1, (7, 7, len(KINDS) + len(COLOURS)))
    space = gymnasium.spaces.Dict({"image": view, "mission": gymnasium.spaces.Text(99)})
    return gymnasium.wrappers.TransformObservation(env, one_hot, space)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--imagine", choices=["on", "off"], default="on")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    env_id, steps = TASKS[arguments.task]
    useful = [LEFT, RIGHT, FORWARD] + [PICK_UP] * (arguments.task == "fetch")

    envs = GymBatch(
        lambda: make(env_id),
        goal=lambda seen, info: [word in seen["mission"] for word in WORDS],
        mask=lambda seen, info: np.isin(range(7), useful),
        max_steps=30,
        reward_scale=5,
    )
    imagine = arguments.imagine == "on"
    policy = foresim.Policy.for_env(
        envs, convolutions=[(8, 1, 1)], imagine=imagine, seed=arguments.seed
    )
    # Guessing wins half the time, so the agent must be kept exploring until it does better.
    trainer = foresim.Trainer.actor_critic(
        policy, envs, discount=0.99, trace_decay=0.9, entropy_weight=0.15, seed=arguments.seed
    )
    with foresim.Run(
        trainer, arguments.steps or steps, learning_rate=0.003, seed=arguments.seed
    ) as run:
        for seed in run:
            envs.reset(seed)
            trainer.collect(envs)
            trainer.backward()
            run.apply()
    print(f"success on 1000 new episodes: {policy.evaluate(envs):.1%}")


if __name__ == "__main__":
    main()
