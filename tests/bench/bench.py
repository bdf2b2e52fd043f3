"""Time the library beside its peers, on one thread, with both sides called from Python."""

import argparse
import statistics
from pathlib import Path

import agent_races
import field_races
import onnxruntime
import scipy
import search_times
import torch
import vin_races
from timing import ROUNDS, Row

import foresim

CPUS = ["best", "plain", "sse2", "avx2", "avx512", "neon"]
PRODUCTS = ["auto", "own", "blis"]


def show(rows: list[Row]) -> None:
    for row in rows:
        ours, theirs = statistics.median(row.ours), statistics.median(row.theirs)
        low, middle, high = statistics.quantiles(row.ratios)
        print(
            f"{row.work:34} {row.peer:30} {ours * 1e6:9.1f} {theirs * 1e6:9.1f}"
            f" {middle:6.2f}  {low:.2f} to {high:.2f}",
            flush=True,
        )


def bench_vin(_: Path) -> None:
    for size in (16, 28, 64):
        show(vin_races.race_forward(size))
    for size in (16, 28):
        show(vin_races.race_training(size))


def bench_agent(_: Path) -> None:
    for training in (agent_races.Training(), agent_races.Training(state_size=128)):
        show(agent_races.race_step(training))
        show(agent_races.race_training(training))
    print(agent_races.report_rendering())


def bench_mapper(driver: Path) -> None:
    print(search_times.report_decisions(driver))


def bench_python(driver: Path) -> None:
    show(agent_races.race_driver(driver))


def bench_fields(driver: Path) -> None:
    planners = {
        "uniform": foresim.Planner.shortest(),
        "learned": field_races.keep_right_planner(driver),
    }
    for costs, planner in planners.items():
        for name, walls in field_races.maps().items():
            show(field_races.race_field(planner, walls, f"Field, {name}, {costs}"))
        show(field_races.race_update(planner, f"Update of 5x5 cells, {costs}"))
    for costs, planner in planners.items():
        print(field_races.report_scaling(planner, costs))


PARTS = {
    "vin": bench_vin,
    "agent": bench_agent,
    "mapper": bench_mapper,
    "python": bench_python,
    "fields": bench_fields,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--cpu", choices=CPUS, default="best", help="our kernels; peers choose")
    parser.add_argument("--products", choices=PRODUCTS, default="auto")
    parser.add_argument("--driver", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    cpu = foresim.configure(1, arguments.cpu, arguments.products)
    torch.set_num_threads(1)

    print(
        f"libforesim on {cpu}, ONNX Runtime {onnxruntime.__version__}, PyTorch {torch.__version__},"
        f" SciPy {scipy.__version__}; medians of {ROUNDS} interleaved rounds\n"
    )
    print(f"{'Work':34} {'Peer':30} {'ours, us':>9} {'peer, us':>9} {'ratio':>6}  quartiles")
    parts = [arguments.only] if arguments.only else list(PARTS)
    if (arguments.cpu, arguments.products) != ("best", "auto") and "python" in parts:
        parts.remove("python")  # The command always takes the best kernels.
    for part in parts:
        PARTS[part](arguments.driver)


if __name__ == "__main__":
    main()
