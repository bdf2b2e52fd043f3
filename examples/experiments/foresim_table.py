"""The ForeSIM paper's table: each agent with and without imagination, and two controls."""

import dataclasses
import functools
import itertools
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from agent_runs import VARIANTS, Job, Record, Sensor, record_of
from matplotlib.figure import Figure
from table import DATA, Bench, Row, Table, say

import foresim

KEPT = Path(__file__).parent / "results/foresim"
SEEDS = {("noisy", "lstm"): 3, ("noisy", "org"): 6, ("rgb", "lstm"): 20, ("rgb", "savn"): 3}

# The paper's own pair gets the scale of the imagined state that validates best on its first seeds.
TUNED = ("rgb", "lstm")
SCALES = (0.1, 0.3, 1.0)
TUNING_SEEDS = 3
LONG = 5

AGENTS: dict[Sensor, list[str]] = {"noisy": ["lstm", "org"], "rgb": ["lstm", "savn"]}
STEPS = {sensor: foresim.Recipe.preset(sensor=sensor).steps for sensor in AGENTS}
SHORT_STEPS: dict[Sensor, int] = {"noisy": 450_000, "rgb": 100_000}
MEASURES = ["success", "SPL", "long success", "long SPL"]


def scores(record: Record, key: str = "actions") -> list[float]:
    """In percent, in the order of MEASURES."""
    taken, shortest = np.array(record[key]), np.array(record["shortest"])
    success, spl = taken > 0, np.where(taken > 0, shortest / np.maximum(taken, 1), 0)
    long = shortest >= LONG
    return [100 * float(values.mean()) for values in (success, spl, success[long], spl[long])]


def rows_of(name: str, records: dict[str, list[Record]]) -> list[Row]:
    """Every run plays the same episodes, so differences are paired by episode and by seed."""
    runs = {variant: np.array([scores(r) for r in own]) for variant, own in records.items()}
    runs["shuffled"] = np.array([scores(r, "actions_shuffled") for r in records["ForeSIM"]])
    rows = []
    for column, measure in enumerate(MEASURES):
        plain = runs["plain"][:, column]
        for variant, table in runs.items():
            rows.append(
                Row(f"{name}, {measure}, {variant}", table[:, column].tolist(), plain.mean())
            )
        for label, variant in (("gain", "ForeSIM"), ("critic's gain", "attention critic alone")):
            gains = (runs[variant][:, column] - plain).tolist()
            rows.append(Row(f"{name}, {measure}, {label}", gains, 0, is_difference=True))
    return rows


def draw_curves(groups: dict[str, dict[str, list[Record]]], path: Path) -> None:
    figure = Figure(figsize=(4 * len(groups), 3.5), layout="constrained")
    [panels] = figure.subplots(1, len(groups), squeeze=False)
    for axes, (name, records) in zip(panels, groups.items(), strict=True):
        for variant, own in records.items():
            steps, success = np.array([record["curve"] for record in own]).T
            axes.plot(steps.mean(1), 100 * success.mean(1), label=variant)
            axes.fill_between(steps.mean(1), 100 * success.min(1), 100 * success.max(1), alpha=0.2)
        axes.set(title=name, xlabel="steps", ylabel="validation success, %")
    panels[0].legend()
    figure.savefig(path)


def records_of(bench: Bench, jobs: list[Job]) -> list[Record]:
    work = bench.out / f"foresim-{'real' if DATA else 'generated'}"
    kept = KEPT if DATA and not bench.short else work / "results"
    for folder in (work, kept):
        folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(functools.partial(record_of, kept=kept, work=work), jobs))


def with_best_scale(bench: Bench, jobs: list[Job]) -> list[Job]:
    tuned = [job for job in jobs if (job.sensor, job.agent, job.variant) == (*TUNED, "ForeSIM")]
    if bench.short or not tuned:
        return jobs
    success = {}
    for scale in SCALES:
        trials = [dataclasses.replace(job, scale=scale) for job in tuned[:TUNING_SEEDS]]
        success[scale] = np.mean([record["curve"][-1][1] for record in records_of(bench, trials)])
        say(f"With a scale of {scale:g}, validation success is {success[scale]:.1%}")
    best = max(SCALES, key=success.__getitem__)
    return [dataclasses.replace(job, scale=best) if job in tuned else job for job in jobs]


def measure(bench: Bench) -> Table:
    steps = SHORT_STEPS if bench.short else STEPS
    sensors = [sensor for sensor in AGENTS if bench.only in (None, sensor)]
    if not sensors:
        raise SystemExit(f"--only is '{bench.only}', expected {' or '.join(AGENTS)}")
    jobs = [
        Job(sensor, agent, variant, seed, steps[sensor])
        for sensor in sensors
        for agent, variant in itertools.product(AGENTS[sensor], VARIANTS)
        for seed in range(2 if bench.short else SEEDS[sensor, agent])
    ]
    jobs = with_best_scale(bench, jobs)
    records = records_of(bench, jobs)

    groups: dict[str, dict[str, list[Record]]] = {}
    for job, record in zip(jobs, records, strict=True):
        groups.setdefault(f"{job.agent} on {job.sensor}", {}).setdefault(job.variant, []).append(
            record
        )
    draw_curves(groups, bench.out / "foresim-curves.png")
    rows = [row for name, own in groups.items() for row in rows_of(name, own)]
    return Table(rows, "the same agent without ForeSIM")
