"""The houses, models and runs of the search experiment, and the record that is kept of each."""

import functools
import json
import math
import resource
import shutil
import tarfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from table import DATA, Bench, say

import foresim

KEPT = Path(__file__).parent / "results/search"
SEARCHES = 1000
FEWER_SEARCHES = 300  # For a run with a handicap.
GENERATED_HOUSES = 100
SHORT_SEARCHES = 8
SHORT_TOURS = 2
DEMO_TOURS = 240  # Generated houses are trained on as briefly as in the demo.
TRAINING_THREADS = 2
SCANNED_SIDE = 0.5  # Metres. A scan of a home lacks the objects that are smaller.

Record = dict[str, Any]


@dataclass(frozen=True)
class Condition:
    title: str
    source: str  # Of its houses: an archive's name, or "generated".
    trained_on: str
    least_side: float = 0  # Smaller objects are taken out.


CONDITIONS = {
    "procthor": Condition("ProcTHOR", "procthor", "procthor"),
    "flats": Condition("flats", "flats", "procthor"),
    "bare-flats": Condition("flats without small things", "flats", "procthor", SCANNED_SIDE),
    "generated": Condition("generated", "generated", "generated"),
}

# Each searcher's settings for its mapper.
SEARCHERS: dict[str, dict[str, Any]] = {
    "imagine": {},
    "blind": {"strategy": "blind"},
    "nearest": {"strategy": "nearest"},
    "utility": {"strategy": "utility"},
    "untrained": {},
    "bearings only": {},
    "no scan matching": {"match_scans": False},
}
HANDICAPS = ("bearings only", "no scan matching")


@dataclass(frozen=True)
class Job:
    condition: str
    searcher: str
    seed: int  # Of the model's training.

    @property
    def name(self) -> str:
        return f"{self.condition}-{self.searcher.replace(' ', '-')}-{self.seed}"


def _written(path: Path, make: Callable[[], Record]) -> Record:
    """What the file holds. If there is none, make it first."""
    if not path.exists():
        text = json.dumps(make(), separators=(",", ":")) + "\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(text)
        path.with_suffix(".part").replace(path)
    return dict(json.loads(path.read_text()))


def _is_published(bench: Bench) -> bool:
    return not (bench.short or bench.validate)


def kept(bench: Bench, name: str, make: Callable[[], Record]) -> Record:
    """A published figure is measured once. Any other is measured each time."""
    return _written(KEPT / f"{name}.json", make) if _is_published(bench) else make()


def unpacked(bench: Bench, source: str) -> Path:
    assert DATA
    folder, partial = bench.out / "houses" / source, bench.out / "houses/partial"
    if not folder.exists():
        shutil.rmtree(partial, ignore_errors=True)
        with tarfile.open(DATA / f"houses/{source}.tar.xz") as archive:
            archive.extractall(partial, filter="data")
        (partial / source).rename(folder)
    return folder


def largest_sides(contents: dict[str, Any]) -> Any:
    return contents["boxes"][:, 3:].max(1)


def side_of_target(robot: foresim.Robot, errand: foresim.Errand) -> float:
    """The largest side of any object that would end the search."""
    contents = robot.rooms[errand.room].contents
    return float(largest_sides(contents)[np.array(contents["types"]) == errand.target].max())


def _without_small_things(house: foresim.Room, least_side: float) -> foresim.Room:
    contents = house.contents
    stays = largest_sides(contents) >= least_side
    for field in ("types", "boxes", "movable", "solid"):
        contents[field] = np.array(contents[field])[stays]
    return foresim.Room(**contents)


def spare_houses(count: int) -> list[foresim.Room]:
    """Generated houses that no model here trains in, and that are not those of the test."""
    return foresim.generate_houses(count, "train", seed=1000)


@functools.cache
def robot_in(bench: Bench, condition: Condition) -> foresim.Robot:
    if condition.source != "generated":
        split = "val" if bench.validate else "test"
        houses = foresim.read_rooms(unpacked(bench, condition.source), split)
    elif _is_published(bench):
        houses = foresim.generate_houses(GENERATED_HOUSES, "test")
    else:
        houses = spare_houses(SHORT_SEARCHES if bench.short else GENERATED_HOUSES)
    if condition.least_side:
        houses = [_without_small_things(house, condition.least_side) for house in houses]
    return foresim.Robot(houses)


def model_path(bench: Bench, source: str, seed: int) -> Path:
    return bench.out / f"search-{'short-' * bench.short}{source}-{seed}.safetensors"


def train(bench: Bench, source: str, seed: int) -> Record:
    """Train a model unless it is there, and return the seconds that this took."""
    path = model_path(bench, source, seed)

    def timed() -> Record:
        say(f"Training on {source}, seed {seed}")
        if source == "generated":
            options = ["--tours", str(SHORT_TOURS if bench.short else DEMO_TOURS)]
        else:
            options = ["--rooms", str(unpacked(bench, source))]
        options += ["--threads", str(TRAINING_THREADS), "--seed", str(seed)]
        Path(f"{path}.checkpoint").unlink(missing_ok=True)  # A resumed run would seem faster.
        began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
        bench.command("train", "search", *options, "--out", path)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return {"wall": round(time.monotonic() - began, 1), "cpu": round(cpu, 1)}

    if not path.exists():
        path.with_suffix(".json").unlink(missing_ok=True)
    return _written(path.with_suffix(".json"), timed)


def _search_count(bench: Bench, searcher: str = "imagine") -> int:
    if bench.short:
        return SHORT_SEARCHES
    return FEWER_SEARCHES if searcher in HANDICAPS else SEARCHES


def describe_searches(bench: Bench, condition: str) -> Record:
    """The house of each search, and its target's largest side in centimetres."""
    robot = robot_in(bench, CONDITIONS[condition])
    errands = [robot.reset(seed) for seed in range(_search_count(bench))]
    return {
        "house": [errand.room for errand in errands],
        "side_cm": [math.floor(100 * side_of_target(robot, errand)) for errand in errands],
    }


def _run_on_bearings(robot: foresim.Robot, mapper: foresim.Mapper, target: str) -> None:
    mapper.reset()
    mapper.search(target)
    outcome = foresim.Outcome.RUNNING
    while outcome == foresim.Outcome.RUNNING:
        pose, scan, detections = robot.sense()
        bearings = [seen._replace(distance=None) for seen in detections]
        outcome = robot.drive(mapper.step(pose, scan, bearings))


def play(bench: Bench, job: Job) -> Record:
    """Search i is drawn from the seed i. A search has an SPL of 0 only if it fails."""
    condition = CONDITIONS[job.condition]
    robot = robot_in(bench, condition)
    predictor = foresim.Predictor.load(model_path(bench, condition.trained_on, job.seed))
    if job.searcher == "untrained":
        predictor = foresim.Predictor(predictor.classes, job.seed)
    mapper, results = robot.mapper(predictor, **SEARCHERS[job.searcher]), []
    for seed in range(_search_count(bench, job.searcher)):
        errand = robot.reset(seed)
        if job.searcher == "bearings only":
            _run_on_bearings(robot, mapper, errand.target)
        else:
            robot.run(mapper)
        results.append(robot.result())
    say(f"{job.name}: SPL {100 * np.mean([r.spl for r in results]):.1f}")
    return {
        "spl_per_mille": [round(1000 * r.spl) for r in results],
        "decimetres": [round(10 * r.travelled) for r in results],
        "radians": [round(r.turned) for r in results],
    }


def is_done(bench: Bench, job: Job) -> bool:
    return _is_published(bench) and (KEPT / f"{job.name}.json").exists()


def record_of(bench: Bench, job: Job) -> Record:
    return kept(bench, job.name, lambda: play(bench, job))
