"""The grid world from reward alone, with the paper's curriculum: a VIN policy and a CNN."""

import itertools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from reactive import CNN
from table import Bench, Row, Table, say, side_by_side

import foresim

SEEDS = range(3)
SLOTS = 64
STEPS = {8: 1_000_000, 16: 2_000_000}
SHORT_SIZES, SHORT_DIVISOR = [8], 4  # Early in training the CNN leads, so a first look runs longer.
ITERATIONS = {8: 16, 16: 36}
PUBLISHED = {("VIN", 8): 90.9, ("VIN", 16): 82.5, ("CNN", 8): 86.9, ("CNN", 16): 33.1}
TRAINING: dict[str, Any] = {
    "discount": 0.99,
    "trace_decay": 0.9,
    "entropy_weight": 0.01,
    "shards": 1,
}
RATES = {"VIN": 0.003, "VIN from noise": 0.003, "CNN": 0.002}
TEST_EPISODES = 2000
TEST_SEED = 1  # Settings were chosen on the maps of seed 0.

Curve = list[tuple[int, int]]


def forget_move_prior(policy: foresim.Policy, seed: int) -> None:
    tensors, random = policy.state_dict(), np.random.default_rng(seed)
    for name in ("vin.q.weight", "vin.w", "actor.weight"):
        tensors[name] = random.normal(0, 0.1, tensors[name].shape)
    policy.load_state_dict(tensors)


def run_once(bench: Bench, kind: str, size: int, seed: int) -> tuple[float, Curve]:
    """The success on unseen maps from any distance, and the difficulty after each promotion."""
    env = foresim.Env.gridworld(size, SLOTS)
    vin: dict[str, Any] = {"vin_iterations": ITERATIONS[size], "reactive": 1, "imagine": False}
    policy = foresim.Policy.for_env(env, seed=seed, **(CNN if kind == "CNN" else vin))
    if kind == "VIN from noise":
        forget_move_prior(policy, seed)
    trainer = foresim.Trainer.actor_critic(policy, env, seed=seed, **TRAINING)
    curve, reward = [(0, 1)], 0.0
    steps = bench.budget(STEPS[size], SHORT_DIVISOR)
    with foresim.Run(trainer, steps, learning_rate=RATES[kind], seed=seed, progress=False) as run:
        for batch_seed in run:
            difficulty = curve[-1][1]
            env.set_difficulty(difficulty)
            env.reset(batch_seed)
            trainer.collect(env)
            trainer.backward()
            run.apply()
            reward += 0.1 * (trainer.progress.reward - reward)
            if reward > 1 - difficulty / 35 and difficulty < env.shape.max_steps:
                curve.append((trainer.progress.steps, difficulty + 1))
                reward = 0
    env.set_difficulty(0)
    score = 100 * policy.evaluate(env, TEST_EPISODES, TEST_SEED, temperature=0)
    say(f"{size}x{size}, {kind}, seed {seed}: {score:.1f} at difficulty {curve[-1][1]}")
    return score, [*curve, (steps, curve[-1][1])]


def measure(bench: Bench) -> Table:
    sizes = SHORT_SIZES if bench.short else list(STEPS)
    jobs = list(itertools.product(reversed(RATES), reversed(sizes), SEEDS))
    runs = dict(zip(jobs, side_by_side(run_once, [(bench, *job) for job in jobs]), strict=True))
    figure, rows = Figure(figsize=(9, 3.5), layout="constrained"), []
    for size, axes in zip(sizes, figure.subplots(1, len(sizes), squeeze=False)[0], strict=True):
        baseline = float(np.mean([runs["CNN", size, seed][0] for seed in SEEDS]))
        for kind, colour in zip(RATES, ("C0", "C2", "C1"), strict=True):
            scores, curves = zip(*(runs[kind, size, seed] for seed in SEEDS), strict=True)
            remark = f"published {PUBLISHED[kind[:3], size]}"
            rows.append(Row(f"{size}x{size}, {kind}", list(scores), baseline, remark))
            for seed, curve in enumerate(curves):
                axes.step(*np.transpose(curve), colour, where="post", label=None if seed else kind)
        axes.set(title=f"{size}x{size}", xlabel="steps", ylabel="farthest start, in moves")
        axes.legend()
    bench.keep(figure, "gridworld-rl-curriculum")
    return Table(rows, "the CNN, with the same steps", can_be_real=False)
