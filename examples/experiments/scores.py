"""Train with the foresim command's defaults over several seeds, and score on test problems.

With FORESIM_DATA set, this uses the VIN authors' maps and the iTHOR rooms; without it, generated
worlds.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

SEEDS = 5
STUDENTS_T = 2.776  # For a 95% interval from five seeds.
PUBLISHED_VIN = {8: 99.6, 16: 99.3, 28: 97.0}
DATA = Path(os.environ["FORESIM_DATA"]) if os.environ.get("FORESIM_DATA") else None

Summary = dict[str, Any]


@dataclass(frozen=True)
class Row:
    name: str
    runs: list[float]  # In percent, one for each seed.
    baseline: float
    remark: str = ""

    @property
    def mean(self) -> float:
        return statistics.mean(self.runs)

    @property
    def margin(self) -> float:
        return STUDENTS_T * statistics.stdev(self.runs) / math.sqrt(len(self.runs))


@dataclass(frozen=True)
class Bench:
    driver: Path
    out: Path

    def _summary(self, *arguments: object) -> Summary:
        command = [str(argument) for argument in (self.driver, *arguments, "--json")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        summary: Summary = json.loads(done.stdout.splitlines()[-1])["summary"]
        return summary

    def runs(self, name: str, train: list[object], test: list[object]) -> list[Summary]:
        """The test summary of each seed, with its training time."""
        summaries = []
        for seed in range(SEEDS):
            print(f"{name}, seed {seed}", file=sys.stderr)
            model = self.out / f"{name}-{seed}.safetensors"
            resume = ["--resume"] if Path(f"{model}.checkpoint").exists() else []
            trained = self._summary("train", *train, "--seed", seed, "--out", model, *resume)
            summaries.append(trained | self._summary("eval", model, *test, "--seed", seed))
        return summaries


def percent(runs: list[Summary], key: str) -> list[float]:
    return [100 * run[key] for run in runs]


def slowest(runs: list[Summary]) -> str:
    return f"trained in {max(run['seconds'] for run in runs):.0f} s or less"


def vin_rows(bench: Bench) -> list[Row]:
    def maps(part: str, size: int) -> list[object]:
        path = DATA / f"gridworld/{part}-{size}.safetensors" if DATA else None
        # The authors' 28x28 training maps are not part of the data.
        generated = path is None or (part, size) == ("train", 28)
        return ["--size", size] if generated else ["--data", path]

    rows = []
    for size, published in PUBLISHED_VIN.items():
        for prior in ("on", "off"):
            train = ["vin", *maps("train", size), "--move-prior", prior]
            runs = bench.runs(f"vin-{size}-prior-{prior}", train, maps("test", size))
            name = f"{size}x{size}" + (", no move prior" if prior == "off" else "")
            baseline = percent(runs, "baseline_success")[0]
            remark = f"published {published}; {slowest(runs)}"
            rows.append(Row(name, percent(runs, "success"), baseline, remark))
    return rows


def agent_rows(bench: Bench) -> list[Row]:
    rooms: list[object] = ["--rooms", DATA / "ithor/rooms"] if DATA else []
    test = [*rooms, "--episodes", DATA / "ithor/episodes-test.csv"] if DATA else []
    on, off = (
        bench.runs(f"agent-imagine-{imagine}", ["agent", *rooms, "--imagine", imagine], test)
        for imagine in ("on", "off")
    )
    rows = []
    for key in ("success", "spl", "long_success", "long_spl"):
        random = statistics.mean(100 * run["random"][key] for run in on)
        gains = [a - b for a, b in zip(percent(on, key), percent(off, key), strict=True)]
        rows += [
            Row(f"{key}, ForeSIM", percent(on, key), random, slowest(on)),
            Row(f"{key}, no imagination", percent(off, key), random, slowest(off)),
            Row(f"{key}, gain", gains, 0, "paired by seed"),
        ]
    return rows


def plot(rows: list[Row], baseline: str, path: Path) -> None:
    scores = [row for row in reversed(rows) if not row.name.endswith("gain")]
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    names = [row.name for row in scores]
    axes.plot([row.baseline for row in scores], names, "x", color="grey", label=baseline)
    runs = [(run, row.name) for row in scores for run in row.runs]
    axes.plot(*zip(*runs, strict=True), "o", alpha=0.5, label="one seed")
    axes.set_xlabel("%")
    axes.legend()
    figure.savefig(path)


def main() -> None:
    experiments = {
        "vin": (vin_rows, "step toward the goal"),
        "agent": (agent_rows, "random actions"),
    }
    parser = argparse.ArgumentParser(prog="./run experiment", description=__doc__)
    parser.add_argument("name", choices=experiments)
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")
    parser.add_argument("--driver", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--out", type=Path, required=True, help="where models and the plot go")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    measure, baseline = experiments[arguments.name]
    rows = measure(Bench(arguments.driver, arguments.out))

    print("On real data." if DATA else "On generated worlds, since FORESIM_DATA is not set.")
    print(f"Percent, over {SEEDS} seeds, with 95% intervals. The baseline: {baseline}.\n")
    print(f"{'':29} {'mean':>14} {'worst':>6} {'baseline':>9}")
    for row in rows:
        print(
            f"{row.name:29} {row.mean:6.2f} +- {row.margin:4.2f} {min(row.runs):6.1f}"
            f" {row.baseline:9.1f}  {row.remark}"
        )
    picture = arguments.out / f"{arguments.name}.png"
    plot(rows, baseline, picture)
    print(f"\nWrote {picture}")
    if arguments.json:
        summary = {r.name: {"ours": r.mean / 100, "baseline": r.baseline / 100} for r in rows}
        print(json.dumps({"summary": summary}))


if __name__ == "__main__":
    main()
