"""Learn ViZDoom's my_way_home from pixels: python vizdoom_home.py [--steps N] [--imagine off]."""

import argparse
import contextlib
import importlib
from typing import Any

import gymnasium
import numpy as np
import vizdoom

import foresim
from foresim.gym import GymBatch

FRAME_SKIP = 14
GAME_TICS = 2100  # The scenario's own time limit.
SHRINK = 4  # From the engine's smallest screen, 160x120, to 40x30.


def shrink(seen: dict[str, Any]) -> Any:
    rows = seen["screen"].reshape(30, SHRINK, 160).sum(1, dtype=np.float32)
    grey = rows.reshape(30, 40, SHRINK, 1).sum(2) / SHRINK**2
    # The maze is dark, so its greys are centred and spread.
    return (grey - 40) / 24


def make(**settings: Any) -> gymnasium.Env[Any, Any]:
    """`settings` are the engine's, as its scenario files name them."""
    importlib.import_module("vizdoom.gymnasium_wrapper")  # Registers the scenarios.
    button = vizdoom.Button
    env = gymnasium.make(
        "VizdoomMyWayHome-v1",
        frame_skip=FRAME_SKIP,
        screen_format=vizdoom.ScreenFormat.GRAY8,
        screen_resolution=vizdoom.ScreenResolution.RES_160X120,
        available_buttons=[button.TURN_LEFT, button.TURN_RIGHT, button.MOVE_FORWARD],
        # The engine reports its time-out as terminal, with a black frame, so GymBatch keeps time.
        episode_timeout=0,
        **settings,
    )
    frames = gymnasium.spaces.Box(-np.inf, np.inf, (30, 40, 1))
    env = gymnasium.wrappers.TransformObservation(env, shrink, frames)
    # Action 0 presses nothing, which never helps.
    return gymnasium.wrappers.TransformAction(env, lambda a: a + 1, gymnasium.spaces.Discrete(3))


def found_the_vest(reward: float, terminated: bool, info: dict[str, Any]) -> bool:
    return terminated  # With no time-out and no enemy, nothing else ends the game.


def random_success(envs: GymBatch, episodes: int) -> float:
    draws, won = np.random.default_rng(0), []
    for seed in range(-(-episodes // envs.shape.slots)):
        envs.reset(seed)
        for _ in range(envs.shape.max_steps):
            _, outcomes = envs.step(draws.integers(envs.shape.action_count, size=envs.shape.slots))
        won.append(outcomes == foresim.Outcome.SUCCESS)
    return float(np.mean(won))


def train(
    envs: GymBatch, steps: int, imagine: bool = True, seed: int = 0, checkpoint: str | None = None
) -> foresim.Policy:
    policy = foresim.Policy.for_env(envs, imagine=imagine, seed=seed)
    trainer = foresim.Trainer.actor_critic(
        policy, envs, discount=0.97, trace_decay=0.9, entropy_weight=0.01, seed=seed
    )
    with foresim.Run(trainer, steps, learning_rate=0.003, seed=seed, checkpoint=checkpoint) as run:
        for batch_seed in run:
            envs.reset(batch_seed)
            trainer.collect(envs)
            trainer.backward()
            run.apply()
    return policy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--episodes", type=int, default=400, help="to score each policy on")
    parser.add_argument("--slots", type=int, default=4, help="each runs a process of the engine")
    parser.add_argument("--imagine", choices=["on", "off"], default="on")
    parser.add_argument("--checkpoint", help="a file to save to, and to go on from")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    limit = GAME_TICS // FRAME_SKIP
    batch = GymBatch(make, arguments.slots, success=found_the_vest, max_steps=limit, reward_scale=5)
    with contextlib.closing(batch) as envs:
        imagine = arguments.imagine == "on"
        policy = train(envs, arguments.steps, imagine, arguments.seed, arguments.checkpoint)
        print(f"random policy: {random_success(envs, arguments.episodes):.1%}")
        print(f"trained agent: {policy.evaluate(envs, arguments.episodes):.1%}")


if __name__ == "__main__":
    main()
