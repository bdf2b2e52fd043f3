"""Continuous control of a point mass: attention on a VIN's values, beside a CNN."""

import itertools
from typing import Any

import numpy as np
from grids import Array
from matplotlib.figure import Figure
from reactive import CNN
from table import Bench, Row, Table, say, side_by_side

import foresim

SEEDS = range(3)
SIZE = 16
SLOTS = {"imitation": 8, "reward": 32}
NETWORKS: dict[str, dict[str, Any]] = {
    "VIN": {"vin_iterations": 24, "patch_size": 5, "reactive": 1, "imagine": False},
    "CNN": CNN,
}
STEPS = {"imitation": 4_000_000, "reward": 2_000_000}
RATES = {"imitation": {"VIN": 0.01, "CNN": 0.002}, "reward": {"VIN": 0.003, "CNN": 0.003}}
TRAINING: dict[str, dict[str, Any]] = {
    "imitation": {"value_weight": 0},
    "reward": {"discount": 0.98, "trace_decay": 0.9, "entropy_weight": 0.005},
}
SCENES = {"train": (200, 0), "val": (40, 1), "test": (40, 2)}  # How many, and their seed.
TEST_EPISODES = 1000


def scenes(part: str, slots: int) -> foresim.Env:
    count, seed = SCENES[part]
    return foresim.Env.point_mass(SIZE, slots, scene_count=count, scene_seed=seed)


def imitate(trainer: foresim.Trainer, env: foresim.Env) -> None:
    """The policy drives, and the expert says what it would have done at each step."""
    forces = trainer.act(env.observe()[0])
    while trainer.running:
        trainer.teach(env.expert_controls())
        trainer.record(*env.step(forces))
        forces = trainer.act(env.observe()[0])


def train(kind: str, signal: str, steps: int, seed: int) -> foresim.Policy:
    env = scenes("train", SLOTS[signal])
    policy = foresim.Policy.for_env(env, seed=seed, **NETWORKS[kind])
    trainer = foresim.Trainer.actor_critic(policy, env, shards=1, seed=seed, **TRAINING[signal])
    rate = RATES[signal][kind]
    with foresim.Run(trainer, steps, learning_rate=rate, seed=seed, progress=False) as run:
        for batch_seed in run:
            env.reset(batch_seed)
            (imitate if signal == "imitation" else foresim.Trainer.collect)(trainer, env)
            trainer.backward()
            run.apply()
    return policy


def vectors_of(env: foresim.Env) -> Array:
    """The five pairs that follow each slot's image."""
    return env.observe()[0][:, 3 * SIZE * SIZE :].reshape(-1, 5, 2)


def score(policy: foresim.Policy | None, part: str) -> tuple[float, float]:
    """The mean final distance in cells, and the success in percent. None is the expert."""
    env = scenes(part, TEST_EPISODES)
    env.reset(0)
    if policy:
        policy.agents(TEST_EPISODES, temperature=0).play(env)
    for _ in range(0 if policy else env.shape.max_steps):
        env.step(env.expert_controls())
    distances = (SIZE - 1) * np.hypot(*vectors_of(env)[:, 3].T)
    return float(distances.mean()), 100 * env.take_score().success


def run_once(
    bench: Bench, kind: str, signal: str, seed: int, part: str = "test"
) -> tuple[float, float, foresim.Policy]:
    policy = train(kind, signal, bench.budget(STEPS[signal]), seed)
    distance, success = score(policy, part)
    say(f"{kind} by {signal}, seed {seed}: {distance:.2f} cells, {success:.1f}% success")
    return distance, success, policy


def draw(policies: dict[str, foresim.Policy], count: int = 4) -> Figure:
    figure, env = Figure(figsize=(3 * count, 3.2), layout="constrained"), scenes("test", count)
    panels = figure.subplots(1, count)
    for kind, policy in policies.items():
        env.reset(0)
        agents, places = policy.agents(count, temperature=0), []
        for _ in range(env.shape.max_steps):
            places.append((SIZE - 1) * vectors_of(env)[:, 0])
            env.step(agents.act(env.observe()[0]))
        for axes, path in zip(panels, np.transpose(places, (1, 2, 0)), strict=True):
            axes.plot(*path, ".-", label=kind, markersize=3)
    for axes, seen in zip(panels, env.observe()[0], strict=True):
        image = seen[: 3 * SIZE * SIZE].reshape(SIZE, SIZE, 3)
        axes.imshow(image[..., 0], cmap="Greys")
        axes.plot(*np.argwhere(image[..., 1])[0, ::-1], "g*", markersize=12)
        axes.set(xticks=[], yticks=[])
    panels[0].legend()
    return figure


def measure(bench: Bench) -> Table:
    jobs = list(itertools.product(reversed(NETWORKS), STEPS, SEEDS))
    runs = dict(zip(jobs, side_by_side(run_once, [(bench, *job) for job in jobs]), strict=True))
    expert, rows = score(None, "test"), []
    for signal, kind in itertools.product(STEPS, NETWORKS):
        distances, successes, _ = zip(*(runs[kind, signal, s] for s in SEEDS), strict=True)
        baseline = np.mean([runs["CNN", signal, s][:2] for s in SEEDS], 0).tolist()
        name = f"{kind} by {signal}"
        remark = f"in cells; the expert {expert[0]:.2f}"
        if signal == "imitation":
            remark += f"; published {0.35 if kind == 'VIN' else 0.59}, in other units"
        rows += [
            Row(f"{name}, final distance", list(distances), baseline[0], remark, is_distance=True),
            Row(f"{name}, success", list(successes), baseline[1], f"the expert {expert[1]:.1f}"),
        ]
    bench.keep(draw({kind: runs[kind, "imitation", 0][2] for kind in NETWORKS}), "control-paths")
    return Table(rows, "the CNN", can_be_real=False)
