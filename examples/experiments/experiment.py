"""Measure published scores: on real data if FORESIM_DATA is set, and else on generated worlds."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import control
import defaults
import foresim_table
import gridworld
import gridworld_rl
import gym_tasks
import learned_habit
import learned_walls
import mapper
import mars
import pose_trials
import search
import search_runs
import trips
import webnav
from table import Bench, Table


def learned_costs(bench: Bench) -> Table:
    rows = learned_walls.measure() + learned_habit.measure(bench)
    return Table(rows, "for walls, the untrained planner; for habits, wall inflation")


EXPERIMENTS: dict[
    str,
    Callable[[Bench], Table | gym_tasks.Report | pose_trials.Report | search.Report | trips.Report],
] = {
    "vin": defaults.vin,
    "agent": defaults.agent,
    "learned-costs": learned_costs,
    "trips": trips.measure,
    "poses": pose_trials.measure,
    "foresim": foresim_table.measure,
    "search": search.measure,
    "mapper": mapper.measure,
    "gym": gym_tasks.measure,
    "gridworld": gridworld.measure,
    "gridworld-rl": gridworld_rl.measure,
    "mars": mars.measure,
    "control": control.measure,
    "webnav": webnav.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run experiment", description=__doc__)
    parser.add_argument("name", choices=EXPERIMENTS)
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")
    parser.add_argument(
        "--short",
        action="store_true",
        help="a first look at trips, poses, foresim, search, mapper, gym or a VIN domain",
    )
    parser.add_argument(
        "--only",
        metavar="PART",
        help=f"for foresim: noisy or rgb; for trips: one of {', '.join(trips.PARTS)};"
        f" for poses: one of {', '.join(pose_trials.PARTS)};"
        f" for search: one of {', '.join(search_runs.CONDITIONS)}; for gym: a task's id",
    )
    parser.add_argument(
        "--validate", action="store_true", help="for trips, poses and search: score validation data"
    )
    parser.add_argument("--driver", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--out", type=Path, required=True, help="where models and the plot go")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    try:
        table = EXPERIMENTS[arguments.name](
            Bench(
                arguments.driver, arguments.out, arguments.short, arguments.only, arguments.validate
            )
        )
    except FileNotFoundError as error:
        raise SystemExit(f"{error}. docs/results.md lists what FORESIM_DATA must hold.") from None

    table.show()
    picture = arguments.out / f"{arguments.name}.png"
    table.plot(picture)
    print(f"\nWrote {picture}")
    if arguments.json:
        print(json.dumps({"summary": table.summary()}))


if __name__ == "__main__":
    main()
