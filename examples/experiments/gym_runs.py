"""Other people's tasks, and one run of a learner on one of them."""

import functools
import json
import time
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces, wrappers

import foresim
import foresim.gym

EPISODES = 100

Env = gymnasium.Env[Any, Any]
Record = dict[str, Any]


@dataclass(frozen=True)
class Task:
    steps: int
    target: float


# The defaults were chosen on the first four alone.
TASKS = {
    "CartPole-v1": Task(100_000, 495),
    "Acrobot-v1": Task(200_000, -90),
    "Pendulum-v1": Task(300_000, -180),
    "MiniGrid-DoorKey-5x5-v0": Task(300_000, 0.9),
    "LunarLander-v3": Task(1_000_000, 240),
    "Hopper-v5": Task(1_000_000, 2400),
}
DISGUISED_TASKS = list(TASKS)[:3]
REWARD_FACTOR = 3000


def make(task: str) -> Env:
    return gymnasium.make(f"minigrid:{task}" if task.startswith("MiniGrid") else task)


def make_flat(task: str) -> Env:
    """Stable-Baselines3 cannot take MiniGrid's text, so it gets the numbers that we read."""
    env = make(task)
    if not isinstance(env.observation_space, spaces.Dict):
        return env
    return wrappers.FlattenObservation(wrappers.FilterObservation(env, ["direction", "image"]))


def make_disguised(task: str) -> Env:
    """Each observation in other units, with no bounds; other actions; and far larger rewards."""
    env = make(task)
    [size] = env.observation_space.shape or ()
    unit = np.geomspace(1e-4, 1e5, size) * (-1) ** np.arange(size)
    unbounded = spaces.Box(-np.inf, np.inf, (size,), np.float64)
    env = wrappers.TransformObservation(env, lambda seen: (seen + 50) * unit, unbounded)
    if isinstance(env.action_space, spaces.Box):
        env = wrappers.RescaleAction(env, np.float32(12_000), np.float32(20_000))
    return wrappers.TransformReward(env, lambda reward: REWARD_FACTOR * float(reward))


def untrained(task: str, steps: int, seed: int) -> foresim.Policy:
    with foresim.gym.GymStream(make(task)) as envs:
        return envs.policy(seed=seed)


def ours(task: str, steps: int, seed: int) -> foresim.Policy:
    return foresim.gym.train(functools.partial(make, task), steps, seed, progress=False)


def disguised(task: str, steps: int, seed: int) -> foresim.Policy:
    return foresim.gym.train(functools.partial(make_disguised, task), steps, seed, progress=False)


def peer(task: str, steps: int, seed: int) -> foresim.Policy:
    """It is scored as one of our policies, which gives the same actions."""
    import torch
    from stable_baselines3 import PPO

    from foresim.sb3 import load_ppo

    torch.set_num_threads(1)
    return load_ppo(PPO("MlpPolicy", make_flat(task), seed=seed, device="cpu").learn(steps))


@dataclass(frozen=True)
class Learner:
    train: Callable[[str, int, int], foresim.Policy]
    make: Callable[[str], Env] = make
    reward_factor: float = 1
    temperature: float = 0


LEARNERS = {
    "ours": Learner(ours),
    "disguised": Learner(disguised, make_disguised, REWARD_FACTOR),
    "Stable-Baselines3": Learner(peer, make_flat),
    "untrained": Learner(untrained, temperature=1),
}


@dataclass(frozen=True)
class Job:
    task: str
    learner: str
    steps: int
    seed: int


def record_of(job: Job, kept: Path) -> Record:
    """From `kept` if the run has been done."""
    path = kept / f"{job.task}-{job.learner}-{job.steps}-{job.seed}.json".lower()
    if not path.exists():
        warnings.filterwarnings("ignore", ".*mission")
        learner, start = LEARNERS[job.learner], time.process_time()
        policy = learner.train(job.task, job.steps, job.seed)
        seconds = time.process_time() - start
        tested = functools.partial(learner.make, job.task)
        scores = foresim.gym.evaluate(policy, tested, EPISODES, temperature=learner.temperature)
        mean = scores.mean_return / learner.reward_factor
        record = asdict(job) | {"return": round(mean, 3), "cpu_seconds": round(seconds, 1)}
        path.with_suffix(".part").write_text(json.dumps(record) + "\n")
        path.with_suffix(".part").replace(path)
    return dict(json.loads(path.read_text()))
