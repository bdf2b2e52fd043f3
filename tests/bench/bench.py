"""Time the library beside its peers, on one thread, with both sides called from Python."""

import argparse
import os
import statistics
import warnings
from argparse import Namespace
from pathlib import Path

import agent_races
import crowd_races
import field_races
import footprint
import game_frames
import instruction_sets
import learning_race
import onnxruntime
import pose_races
import ppo_races
import route_races
import route_times
import scaling
import scipy
import search_times
import torch
import trip_races
import vin_races
from timing import ROUNDS, Row

import foresim

CPUS = ["best", "plain", "sse2", "avx2", "avx512", "neon"]
PRODUCTS = ["auto", "own", "blis"]


def show_sides() -> None:
    cpus = instruction_sets.in_use
    print(
        f"libforesim on {cpus['ours']},"
        f" ONNX Runtime {onnxruntime.__version__} on {cpus['ONNX Runtime']},"
        f" PyTorch {torch.__version__} on {cpus['PyTorch']},"
        f" SciPy {scipy.__version__}; medians of {ROUNDS} interleaved rounds"
    )
    if (cpus["ours"], cpus["ONNX Runtime"]) == ("avx2", "avx512"):
        print(
            "ONNX Runtime has no setting for AVX2, and this machine cannot hide AVX-512 from it."
            " Each side's share of peak is for its own instruction set."
        )
    print()


def show(rows: list[Row]) -> None:
    for row in rows:
        ours, theirs = statistics.median(row.ours), statistics.median(row.theirs)
        low, middle, high = statistics.quantiles(row.ratios)
        print(
            f"{row.work:38} {row.peer:30} {ours * 1e6:9.1f} {theirs * 1e6:9.1f}"
            f" {middle:6.2f}  {low:.2f} to {high:.2f}",
            flush=True,
        )


def bench_vin(_: Namespace) -> None:
    for size in (16, 28, 64, 128):
        show(vin_races.race_forward(size))
    for size in (16, 28):
        show(vin_races.race_training(size))
    for cpu in sorted(set(instruction_sets.in_use.values())):
        billions = instruction_sets.peak(cpu) / 1e9
        print(f"The core's peak with {cpu}: {billions:.0f} billion multiply-adds a second")


def bench_agent(_: Namespace) -> None:
    training = agent_races.Training()
    for batch in (1, 256):
        show(agent_races.race_step(training, batch))
    show(agent_races.race_training(training))


def bench_pixels(_: Namespace) -> None:
    show(agent_races.race_training(agent_races.Training(pixels=True)))
    print(agent_races.report_rendering())


def bench_mapper(settings: Namespace) -> None:
    print(search_times.report_steps())
    print(search_times.report_decisions(settings.driver))


def bench_game(_: Namespace) -> None:
    print(game_frames.report())


def bench_python(settings: Namespace) -> None:
    show(agent_races.race_driver(settings.driver))


def bench_fields(settings: Namespace) -> None:
    planners = {
        "uniform": foresim.Planner.shortest(),
        "learned": field_races.keep_right_planner(settings.driver),
    }
    for costs, planner in planners.items():
        for name, walls in field_races.maps().items():
            show(field_races.race_field(planner, walls, f"Field, {name}, {costs}"))
        show(field_races.race_update(planner, f"Update of 5x5 cells, {costs}"))
    for costs, planner in planners.items():
        print(field_races.report_scaling(planner, costs))


def bench_trips(_: Namespace) -> None:
    for name, problem in trip_races.problems().items():
        show(trip_races.race_trips(name, *problem))


def bench_routes(settings: Namespace) -> None:
    for line in route_races.report(field_races.keep_right_planner(settings.driver)):
        print(line, flush=True)
    print(route_times.report_python())
    print(route_times.report_first_route(settings.driver, settings.cpu, settings.products))


def bench_graph(_: Namespace) -> None:
    print(route_times.report_graph())


def bench_crowd(_: Namespace) -> None:
    rows, note = crowd_races.race_detour()
    show(rows)
    print(note)
    print(crowd_races.report_frames())


def bench_scaling(settings: Namespace) -> None:
    show(scaling.race_threads(settings.cpu, settings.products))
    for job in scaling.JOBS:
        print(scaling.report_growth(job))


def bench_footprint(settings: Namespace) -> None:
    show(footprint.race_first_action())
    print(footprint.report_size(settings.lean_build))


def bench_learning(settings: Namespace) -> None:
    print(learning_race.report(settings.cpu, settings.products))


def bench_ppo(_: Namespace) -> None:
    for settings in ppo_races.SETTINGS:
        show(ppo_races.race_learners(settings))
    print(ppo_races.report_long_episodes())


def bench_gym(_: Namespace) -> None:
    for task in ppo_races.TASKS:
        print(ppo_races.report_time_to_target(task), flush=True)


def bench_pendulum(settings: Namespace) -> None:
    print(ppo_races.report_native_pendulum(settings.driver.parents[1] / "swing_pendulum"))


PARTS = {
    "vin": bench_vin,
    "agent": bench_agent,
    "pixels": bench_pixels,
    "mapper": bench_mapper,
    "game": bench_game,
    "python": bench_python,
    "fields": bench_fields,
    "trips": bench_trips,
    "routes": bench_routes,
    "crowd": bench_crowd,
    "poses": lambda _: print(*pose_races.report(), sep="\n"),
    "graph": bench_graph,
    "scaling": bench_scaling,
    "footprint": bench_footprint,
    "learning": bench_learning,
    "ppo": bench_ppo,
    "gym": bench_gym,
    "pendulum": bench_pendulum,
}


def main() -> None:
    warnings.filterwarnings("ignore", "the map shows none of the sites")
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+")
    parser.add_argument(
        "--cpu", choices=CPUS, default="best", help="our kernels; avx2 holds the peers to it too"
    )
    parser.add_argument("--products", choices=PRODUCTS, default="auto")
    parser.add_argument("--driver", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--lean-build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    instruction_sets.choose(arguments.cpu, arguments.products)
    torch.set_num_threads(1)

    show_sides()
    print(f"{'Work':38} {'Peer':30} {'ours, us':>9} {'peer, us':>9} {'ratio':>6}  quartiles")
    parts = arguments.only or list(PARTS)
    if (arguments.cpu, arguments.products) != ("best", "auto"):
        parts = [
            part for part in parts if part not in ("game", "pendulum", "python")
        ]  # Always the best.
    for part in parts:
        if part in ("routes", "crowd", "poses") and not os.environ.get("FORESIM_DATA"):
            print(f"The part {part} needs the Moving AI maps, under FORESIM_DATA.")
        else:
            PARTS[part](arguments)


if __name__ == "__main__":
    main()
