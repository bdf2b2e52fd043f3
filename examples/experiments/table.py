"""What an experiment returns, and how that is printed and drawn."""

import json
import math
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from matplotlib.figure import Figure
from scipy.stats import t as students_t

import foresim

DATA = Path(os.environ["FORESIM_DATA"]) if os.environ.get("FORESIM_DATA") else None

Summary = dict[str, Any]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Row:
    name: str
    runs: list[float]  # One for each seed or fold, in percent unless it is a distance.
    baseline: float
    remark: str = ""
    is_difference: bool = False
    is_distance: bool = False

    @property
    def mean(self) -> float:
        return statistics.mean(self.runs)

    @property
    def worst(self) -> float:
        return max(self.runs) if self.is_distance else min(self.runs)

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% interval."""
        count = len(self.runs)
        if count < 2:
            return math.nan
        return float(students_t.ppf(0.975, count - 1) * statistics.stdev(self.runs) / count**0.5)


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    baseline: str
    can_be_real: bool = True

    def show(self) -> None:
        reason = ", since FORESIM_DATA is not set" if self.can_be_real else ""
        print("On real data." if DATA and self.can_be_real else f"On generated worlds{reason}.")
        runs = " or ".join(map(str, sorted({len(row.runs) for row in self.rows})))
        width = max(len(row.name) for row in self.rows)
        print(f"Rates are in percent. Means of {runs} runs, with 95% intervals.")
        print(f"The baseline: {self.baseline}.\n")
        print(f"{'':{width}} {'mean':>15} {'worst':>6} {'baseline':>9}")
        for row in self.rows:
            print(
                f"{row.name:{width}} {row.mean:6.2f} +- {row.margin:5.2f} {row.worst:6.2f}"
                f" {row.baseline:9.2f}  {row.remark}"
            )

    def plot(self, path: Path) -> None:
        scores = [row for row in reversed(self.rows) if not (row.is_difference or row.is_distance)]
        figure = Figure(figsize=(9, 1.5 + 0.3 * len(scores)), layout="constrained")
        axes = figure.subplots()
        names = [row.name for row in scores]
        axes.plot([row.baseline for row in scores], names, "x", color="grey", label="baseline")
        runs = [(run, row.name) for row in scores for run in row.runs]
        axes.plot(*zip(*runs, strict=True), "o", alpha=0.5, label="one run")
        axes.set_xlabel("%")
        axes.legend()
        figure.savefig(path)

    def summary(self) -> Summary:
        units = [(row, 1 if row.is_distance else 100) for row in self.rows]
        return {r.name: {"ours": r.mean / u, "baseline": r.baseline / u} for r, u in units}


@dataclass(frozen=True)
class Bench:
    """The foresim command, and the folder for whatever an experiment writes."""

    driver: Path
    out: Path
    short: bool = False
    only: str | None = None
    validate: bool = False

    def budget(self, steps: int, divisor: int = 50) -> int:
        """A first look trains for a fraction of the steps."""
        return max(1, steps // divisor) if self.short else steps

    def keep(self, figure: Figure, name: str) -> None:
        figure.savefig(self.out / f"{name}.png")
        say(f"Wrote {self.out / name}.png")

    def command(self, *arguments: object) -> Summary:
        """Run the command, and return its summary."""
        command = [str(argument) for argument in (self.driver, *arguments, "--json")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        summary: Summary = json.loads(done.stdout.splitlines()[-1])["summary"]
        return summary

    def train(self, name: str, seed: int, *arguments: object) -> tuple[Path, Summary]:
        """Train a model with the command, going on from a checkpoint if there is one."""
        say(f"{name}, seed {seed}")
        model = self.out / f"{name}-{seed}.safetensors"
        resume = ["--resume"] if Path(f"{model}.checkpoint").exists() else []
        return model, self.command("train", *arguments, "--seed", seed, "--out", model, *resume)


def side_by_side(function: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> list[Result]:
    """Call `function` on each job's arguments, one job to a core."""
    cores = len(os.sched_getaffinity(0))
    with ProcessPoolExecutor(cores, initializer=foresim.configure, initargs=(1,)) as pool:
        return list(pool.map(function, *zip(*jobs, strict=True)))


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
