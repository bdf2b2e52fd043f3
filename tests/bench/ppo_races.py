"""PPO beside Stable-Baselines3's and RLtools'."""

import math
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv
from timing import Array, Row, race

import foresim
import foresim.gym
from foresim.sb3 import load_ppo

# Each is the slots, a slot's steps in a rollout, a minibatch's size, and the epochs.
SETTINGS = {"its defaults": (1, 2048, 64, 10), "our defaults": (8, 128, 128, 5)}
INPUTS, ACTIONS = 8, 4

# Each is the steps of a run, and the return to reach.
TASKS = {
    "CartPole-v1": (100_000, 495),
    "Acrobot-v1": (200_000, -90),
    "Pendulum-v1": (300_000, -180),
}
SEEDS = 3
PEER_PATIENCE = 20  # It is stopped at this many times our median time.
STEPS_A_CHECK = 4096
EPISODES_A_GLANCE, EPISODES = 8, 100

PENDULUM_SEEDS, PENDULUM_STEPS, PENDULUM_TARGET = 9, 300_000, -200


class Recording(DummyVecEnv):  # type: ignore[misc]
    """Plays stored observations, so that its own time is next to none."""

    def __init__(self, seen: Array) -> None:
        def blank() -> Any:
            env: Any = gymnasium.Env()
            env.observation_space = spaces.Box(-np.inf, np.inf, (INPUTS,))
            env.action_space = spaces.Discrete(ACTIONS)
            return env

        super().__init__([blank] * seen.shape[1])
        self.seen, self.done = seen, 0
        self.ends, self.infos = np.zeros(seen.shape[1], bool), [dict[str, Any]()] * seen.shape[1]

    def reset(self) -> Array:
        first: Array = self.seen[0]
        return first

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        self.done += 1
        seen = self.seen[self.done % len(self.seen)]
        return seen, seen[:, 0], self.ends, self.infos


def rollout_of(trainer: foresim.PPO, seen: Array, episode_steps: int = 0) -> Callable[[], None]:
    running, slots = np.zeros(seen.shape[1], np.uint8), seen.shape[1]
    done = 0

    def work() -> None:
        nonlocal done
        trainer.act(seen[done % len(seen)])
        while trainer.running:
            done += 1
            own = seen[done % len(seen)]
            ends = episode_steps and done % episode_steps == 0
            trainer.record(own[:, 0], np.full(slots, foresim.Outcome.SUCCESS) if ends else running)
            trainer.act(own)
        trainer.learn(3e-4)

    return work


def race_learners(name: str) -> list[Row]:
    """Acting and learning, for each step, with the same network and settings on both sides."""
    slots, steps, minibatch, epochs = SETTINGS[name]
    seen = np.random.default_rng(0).normal(size=(steps, slots, INPUTS)).astype(np.float32)
    peer = PPO(
        "MlpPolicy", Recording(seen), n_steps=steps, batch_size=minibatch, n_epochs=epochs, seed=0
    )
    minibatches = slots * steps // minibatch
    trainer = foresim.PPO(
        load_ppo(peer), slots, rollout_steps=steps, minibatches=minibatches, epochs=epochs
    )
    rivals = {
        "ours": rollout_of(trainer, seen),
        "theirs": lambda: peer.learn(slots * steps, reset_num_timesteps=False),
    }
    counts = {"ours": lambda: trainer.progress.steps, "theirs": lambda: int(peer.num_timesteps)}
    times = race(rivals, counts)
    return [Row(f"PPO's learner, a step, {name}", "Stable-Baselines3", *times.values())]


def report_long_episodes() -> str:
    seen = np.random.default_rng(0).normal(size=(128, 8, INPUTS)).astype(np.float32)
    trainers = {
        (imagine, steps): foresim.PPO(foresim.Policy(INPUTS, ACTIONS, imagine=imagine))
        for steps in (50, 5000)
        for imagine in (False, True)
    }
    rivals = {str(key): rollout_of(trainer, seen, key[1]) for key, trainer in trainers.items()}
    times = [statistics.median(own) for own in race(dict(rivals)).values()]
    return (
        f"Under PPO, a step with ForeSIM takes {times[1] / times[0]:.2f} times as long as without"
        f" in episodes of 50 steps, and {times[3] / times[2]:.2f} times in episodes of 5,000."
    )


def is_good(policy: foresim.Policy, task: str) -> bool:
    """A glance first spares most of the whole tests."""
    target = TASKS[task][1]
    glance = foresim.gym.evaluate(policy, task, EPISODES_A_GLANCE).mean_return
    return glance >= target - abs(target) / 2 and (
        foresim.gym.evaluate(policy, task, EPISODES).mean_return >= target
    )


def our_time(task: str, seed: int) -> float:
    """Seconds to the target, without the time spent testing; infinite if it is never reached."""
    start, checks = time.perf_counter(), 0
    with foresim.gym.GymStream(task, seed=seed) as envs:
        policy = envs.policy(seed=seed)
        trainer = foresim.PPO(policy, envs.slots, seed=seed)
        with foresim.Run(trainer, TASKS[task][0], progress=False) as run:
            for _ in run:
                envs.collect(trainer)
                run.apply()
                if trainer.progress.steps // STEPS_A_CHECK > checks:
                    paused, checks = time.perf_counter(), checks + 1
                    if is_good(policy, task):
                        return paused - start
                    start += time.perf_counter() - paused
    return math.inf


def peer_time(task: str, seed: int, limit: float) -> tuple[float, bool]:
    """The seconds until it reached the target or was stopped, and which."""
    model, seconds = PPO("MlpPolicy", task, seed=seed, device="cpu"), 0.0
    while model.num_timesteps < TASKS[task][0] and seconds < limit:
        start = time.perf_counter()
        model.learn(STEPS_A_CHECK, reset_num_timesteps=False)
        seconds += time.perf_counter() - start
        if is_good(load_ppo(model), task):
            return seconds, True
    return seconds, False


def report_time_to_target(task: str) -> str:
    ours = statistics.median(our_time(task, seed) for seed in range(SEEDS))
    runs = [peer_time(task, seed, PEER_PATIENCE * ours) for seed in range(SEEDS)]
    theirs, reached = statistics.median(run[0] for run in runs), sum(run[1] for run in runs)
    return (
        f"{task} to {TASKS[task][1]}: ours {ours:.1f} s, Stable-Baselines3 {theirs:.1f} s, a ratio"
        f" of {theirs / ours:.1f}. It reached that in {reached} of {SEEDS} runs, and the others"
        " count until they were stopped."
    )


def seconds_to_swing(*command: object) -> float:
    output = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout
    checks = re.findall(r"(\S+) s: return (\S+)", output)
    return next((float(s) for s, score in checks if float(score) >= PENDULUM_TARGET), math.inf)


def report_native_pendulum(host: Path) -> str:
    peer = [sys.executable, Path(__file__).with_name("rltools_pendulum.py")]
    times: dict[str, list[float]] = {}
    for seed in range(PENDULUM_SEEDS):
        own = seconds_to_swing(host, seed, PENDULUM_STEPS, host.with_suffix(".safetensors"))
        times.setdefault("ours", []).append(own)
        for form in ("defaults", "example", "zoo"):
            times.setdefault(form, []).append(seconds_to_swing(*peer, form, seed, PENDULUM_TARGET))
    medians = {form: statistics.median(own) for form, own in times.items()}
    ours, usual, tuned = (
        medians["ours"],
        medians["defaults"],
        min(medians["example"], medians["zoo"]),
    )
    return (
        f"Pendulum to {PENDULUM_TARGET} in native code, medians of {PENDULUM_SEEDS} seeds: ours"
        f" {ours:.2f} s; RLtools at its defaults {usual:.2f} s, a ratio of {usual / ours:.2f}; and"
        f" as tuned for this task {tuned:.2f} s, a ratio of {tuned / ours:.2f}"
    )
