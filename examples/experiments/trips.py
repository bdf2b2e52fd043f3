"""Routes learned from logged trips, against held-out trips between the same ends."""

import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trip_measures as measures
from grids import Array
from matplotlib.figure import Figure
from table import DATA, Bench, Row, Summary, say, side_by_side
from trip_measures import Router
from trip_scenes import (
    AISLES_Y,
    LABELS,
    MALL,
    ONE_WAY,
    UNUSED,
    Rule,
    Scene,
    generate,
    read_depot,
    read_scene,
)

import foresim

OURS, SHORTEST = "ours", "shortest"
ROUTERS = (OURS, "untrained", "straight", SHORTEST, "nearest")
SHORT_DRAWS = 320
RULE_TRIPS = 20
NEAR = 0.2  # In metres.

LEGEND = """\
Distances are from a route to the held-out trip with the same ends. Intervals are 95%, for one seed.
  ours       the trained model's smooth route
  untrained  the same before training
  straight   the straight line, through any walls
  shortest   the shortest path of cells, pulled straight; a share is of this one's distance
  nearest    the training trip with the nearest ends, shifted to fit"""


@dataclass(frozen=True)
class Line:
    name: str
    figures: dict[str, float]  # By router.
    remark: str = ""
    is_scene: bool = False


@dataclass(frozen=True)
class Setup:
    data: Path
    validate: bool
    draws: int | None  # None for the default.


def routers_of(scene: Scene, planner: foresim.Planner) -> dict[str, Router]:
    untrained = foresim.Planner.costs(**planner.config)
    routers = [
        measures.curve(scene.plan(planner)),
        measures.curve(scene.plan(untrained)),
        measures.straight_line,
        measures.smoothed_shortest(scene.grid, scene.radius),
        measures.nearest_trip([run[:, 1:] for run in scene.training]),
    ]
    return dict(zip(ROUTERS, routers, strict=True))


def judge(
    router: Router, trips: list[Array], measure: Callable[[Array, Array], float], name: str
) -> list[float]:
    """A trip with no route is judged by the straight line, so that no router can skip a trip."""
    routes = [router(trip[0], trip[-1]) for trip in trips]
    if missing := sum(len(route) == 0 for route in routes):
        warnings.warn(f"{name} finds no route for {missing} of {len(trips)} trips", stacklevel=1)
    return [
        measure(route if len(route) else trip[[0, -1]], trip)
        for route, trip in zip(routes, trips, strict=True)
    ]


def judge_all(
    routers: dict[str, Router], trips: list[Array], measure: Callable[[Array, Array], float]
) -> dict[str, list[float]]:
    return {name: judge(router, trips, measure, name) for name, router in routers.items()}


def mean_line(name: str, scores: dict[str, list[float]]) -> Line:
    margin = Row(name, scores[OURS], math.nan).margin
    means = {router: float(np.mean(own)) for router, own in scores.items()}
    return Line(name, means, f"ours +- {margin:.2f} over {len(scores[OURS])} trips")


def share_line(name: str, scene: Scene, planner: foresim.Planner, remark: str = "") -> Line:
    scores = judge_all(routers_of(scene, planner), scene.scored, measures.distance)
    shortest = float(np.mean(scores[SHORTEST]))
    shares = {router: float(np.mean(own)) / shortest for router, own in scores.items()}
    return Line(name, shares, f"of {shortest:.2f} m; {len(scene.scored)} trips{remark}", True)


def overall(name: str, lines: list[Line]) -> list[Line]:
    """The geometric mean of the scenes' shares, and each router's worst."""
    logs = {r: Row(r, [math.log(line.figures[r]) for line in lines], 0) for r in ROUTERS}
    low, high = (math.exp(logs[OURS].mean + sign * logs[OURS].margin) for sign in (-1, 1))
    return [
        Line(
            f"{name}, geometric mean",
            {router: math.exp(row.mean) for router, row in logs.items()},
            f"ours {low:.2f} to {high:.2f} over {len(lines)} scenes",
        ),
        Line(
            f"{name}, worst",
            {router: math.exp(max(row.runs)) for router, row in logs.items()},
            f"ours on {max(lines, key=lambda line: line.figures[OURS]).name}",
        ),
    ]


def timed_training(setup: Setup, name: str, scene: Scene) -> tuple[foresim.Planner, Line]:
    """On every core, from the logs to the tested model."""
    say(name)
    started = time.perf_counter()
    planner, _ = foresim.learn_costs(scene.demos(), draws=setup.draws)
    seconds = {OURS: time.perf_counter() - started}
    return planner, Line(f"{name}, training seconds", seconds, f"{len(scene.training)} trips")


def one_scene(setup: Setup, folder: Path) -> Line:
    say(folder.name)
    scene = read_scene(folder, setup.validate)
    planner, held_out = foresim.learn_costs(scene.demos(), draws=setup.draws)
    remark = f"; training reported {held_out.ours / held_out.shortest:.2f}"
    return share_line(folder.name, scene, planner, remark)


def scenes(setup: Setup) -> list[Line]:
    folders = sorted(path for path in (setup.data / "trips").iterdir() if path.is_dir())
    lines = side_by_side(one_scene, [(setup, folder) for folder in folders])
    return lines + overall("scenes", lines)


def place_of(folder: Path) -> str:
    return folder.name.rsplit("_", 1)[0]


def one_place(setup: Setup, folders: list[Path], place: str) -> list[Line]:
    """Learn the look of the labels elsewhere. Only "nearest" sees the place's own trips."""
    say(f"all but {place}")
    every = {folder: read_scene(folder, setup.validate, labelled=True) for folder in folders}
    elsewhere = [scene.demos() for folder, scene in every.items() if place_of(folder) != place]
    planner = foresim.Planner.costs(channels=LABELS)
    trainer = foresim.Trainer.studying(planner, elsewhere, draws=setup.draws)
    while not trainer.study():
        pass
    return [
        share_line(f"{folder.name}, unseen", scene, planner)
        for folder, scene in every.items()
        if place_of(folder) == place
    ]


def places(setup: Setup) -> list[Line]:
    folders = sorted((setup.data / "trips").glob("sdd-*"))
    jobs = [(setup, folders, place) for place in sorted(set(map(place_of, folders)))]
    lines = [line for own in side_by_side(one_place, jobs) for line in own]
    return lines + overall("unseen places", lines)


def mall(setup: Setup) -> list[Line]:
    few, many = (
        read_scene(setup.data / MALL, setup.validate, training=name)
        for name in ("train", "train-all")
    )
    planner, seconds = timed_training(setup, "mall", few)
    scores = judge_all(routers_of(few, planner), few.scored, measures.distance)
    _, more_seconds = timed_training(setup, "mall, ten times the trips", many)
    return [mean_line("mall, metres", scores), seconds, more_seconds]


def breaches(name: str, rule: Rule, routers: dict[str, Router]) -> Line:
    def breaks_rule(route: Array, _: Array) -> float:
        return any(rule.aisle[0] <= x <= rule.aisle[1] for x in measures.crossings(route, AISLES_Y))

    random = np.random.default_rng(0)
    trips = [
        np.array([(random.uniform(least, most), y) for least, most, y in (rule.starts, rule.goals)])
        for _ in range(RULE_TRIPS)
    ]
    counts = {router: sum(own) for router, own in judge_all(routers, trips, breaks_rule).items()}
    return Line(name, counts, f"of {RULE_TRIPS} trips")


def percent_near(route: Array, drive: Array) -> float:
    return 100 * float(np.mean(measures.gaps(route, drive) <= NEAR))


def depot(setup: Setup) -> list[Line]:
    scene = read_depot(setup.data, setup.validate)
    planner, seconds = timed_training(setup, "depot", scene)
    routers = routers_of(scene, planner)
    return [
        breaches("depot, wrong way", ONE_WAY, routers),
        breaches("depot, unused aisle", UNUSED, routers),
        mean_line(f"depot, % within {NEAR} m", judge_all(routers, scene.scored, percent_near)),
        seconds,
    ]


PARTS = {"scenes": scenes, "mall": mall, "places": places, "depot": depot}


@dataclass(frozen=True)
class Report:
    parts: list[list[Line]]
    validate: bool

    @property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part]

    def show(self) -> None:
        source = "real data" if DATA else "generated scenes, since FORESIM_DATA is not set"
        print(f"On {source}. Scored on {'validation' if self.validate else 'test'} trips.")
        print(LEGEND)
        width = max(len(line.name) for line in self.lines)
        for part in self.parts:
            print(f"\n{'':{width}}", *(f"{router:>9}" for router in ROUTERS))
            for line in part:
                cells = (
                    f"{line.figures[r]:9.2f}" if r in line.figures else " " * 9 for r in ROUTERS
                )
                print(f"{line.name:{width}}", *cells, "", line.remark)

    def plot(self, path: Path) -> None:
        """Each scene's shares; or, if no scene was scored, whatever has rivals."""
        lines = [line for line in self.lines if line.is_scene]
        lines = (lines or [line for line in self.lines if SHORTEST in line.figures])[::-1]
        figure = Figure(figsize=(9, 1.5 + 0.25 * len(lines)), layout="constrained")
        axes = figure.subplots()
        names = [line.name for line in lines]
        for router, marker in zip(ROUTERS, "o+x|.", strict=True):
            axes.plot([line.figures[router] for line in lines], names, marker, label=router)
        axes.legend()
        figure.savefig(path)

    def summary(self) -> Summary:
        return {line.name: line.figures for line in self.lines}


def measure(bench: Bench) -> Report:
    if bench.only not in (None, *PARTS):
        raise SystemExit(f"--only is '{bench.only}', expected one of {', '.join(PARTS)}")
    data = DATA or generate(bench.out / "generated-trips")
    setup = Setup(data, bench.validate, SHORT_DRAWS if bench.short else None)
    chosen = [part for name, part in PARTS.items() if bench.only in (None, name)]
    return Report([part(setup) for part in chosen], bench.validate)
