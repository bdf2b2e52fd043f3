"""PPO with one set of defaults on six standard tasks, beside Stable-Baselines3's at its own."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from gym_runs import DISGUISED_TASKS, EPISODES, LEARNERS, TASKS, Job, Record, record_of
from matplotlib.figure import Figure
from table import Bench, Summary, side_by_side

KEPT = Path(__file__).parent / "results/gym"
SEEDS = 5
SHORT_SEEDS = 2
SHORT_DIVISOR = 10


@dataclass(frozen=True)
class Report:
    runs: dict[str, dict[str, list[Record]]]  # By task, and then by learner.

    def median(self, task: str, learner: str, key: str = "return") -> float:
        return float(statistics.median(run[key] for run in self.runs[task][learner]))

    def show(self) -> None:
        print(f"Each run's score is its mean return over {EPISODES} episodes, by its best actions.")
        print("The untrained policy draws its actions. The median and the range are over seeds.")
        for task, learners in self.runs.items():
            steps, target = learners["ours"][0]["steps"], TASKS[task].target
            print(f"\n{task}, {steps:,} steps; the target is {target:g}")
            for learner, runs in learners.items():
                returns = [run["return"] for run in runs]
                print(
                    f"  {learner:18} {self.median(task, learner):9.2f}"
                    f"  {min(returns):9.2f} to {max(returns):9.2f}  {len(runs)} seeds"
                    f"  {self.median(task, learner, 'cpu_seconds'):6.0f} s of CPU"
                )

    def plot(self, path: Path) -> None:
        figure = Figure(figsize=(7, 1.6 * len(self.runs)), layout="constrained")
        panels = figure.subplots(len(self.runs), squeeze=False)[:, 0]
        for axes, (task, learners) in zip(panels, self.runs.items(), strict=True):
            for learner, runs in learners.items():
                axes.plot([run["return"] for run in runs], [learner] * len(runs), "o", alpha=0.5)
            axes.axvline(TASKS[task].target, color="grey")
            axes.set(title=task, ymargin=0.2)
        figure.savefig(path)

    def summary(self) -> Summary:
        return {
            task: {
                "ours": self.median(task, "ours"),
                "baseline": self.median(task, "Stable-Baselines3"),
            }
            for task in self.runs
        }


def measure(bench: Bench) -> Report:
    tasks = [task for task in TASKS if bench.only in (None, task)]
    if not tasks:
        raise SystemExit(f"--only is '{bench.only}', expected one of {', '.join(TASKS)}")
    jobs = [
        Job(task, learner, bench.budget(TASKS[task].steps, SHORT_DIVISOR), seed)
        for task in tasks
        for learner in LEARNERS
        if learner != "disguised" or task in DISGUISED_TASKS
        for seed in range(SHORT_SEEDS if bench.short else SEEDS)
    ]
    kept = bench.out / "gym" if bench.short else KEPT
    kept.mkdir(exist_ok=True)
    runs: dict[str, dict[str, list[Record]]] = {}
    for record in side_by_side(record_of, [(job, kept) for job in jobs]):
        runs.setdefault(record["task"], {}).setdefault(record["learner"], []).append(record)
    return Report(runs)
