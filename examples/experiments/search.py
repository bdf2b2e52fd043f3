"""A robot that imagines where its target is, beside baselines on the same searches."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import search_film
import search_runs as runs
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.stats import t as students_t
from search_runs import CONDITIONS, HANDICAPS, Job, Record
from table import DATA, Bench, Summary, side_by_side

import foresim

SEEDS = range(3)
SHORT_SEEDS = range(2)
RESAMPLES = 2000
SMALL_SIDE_CM = 30
BASELINES = ("nearest", "utility")
ONE_MODEL = (*BASELINES, "untrained")

Array = NDArray[Any]
Measures = dict[str, Array]  # Each is [seeds, searches], with NaN for a search that does not count.

LEGEND = """\
SPL and success are in percent; metres and full turns are for one search. A small target's largest
side is under 0.3 m. Each 95% interval covers both the houses and the training seeds. The nearest
and utility rules use a model only for the detector's ranges, so they run with the first seed's
alone, as the untrained predictor runs once. A difference is paired by search."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # Half the width of its 95% interval.

    def __str__(self) -> str:
        return "-" if math.isnan(self.mean) else f"{self.mean:6.1f} +- {self.margin:4.1f}"


def estimate(values: Array, houses: Array) -> Estimate:
    """The mean of [seeds, searches]. Searches in one house are alike, so houses are resampled.

    The variances from houses and from seeds add up, with Satterthwaite's degrees of freedom.
    """
    counted = ~np.isnan(values[0])
    values = values[:, counted]
    if not counted.any():
        return Estimate(math.nan, math.nan)
    _, house = np.unique(houses[: len(counted)][counted], return_inverse=True)
    sums, counts = np.bincount(house, values.mean(0)), np.bincount(house)
    if len(counts) < 2:
        return Estimate(float(values.mean()), math.nan)
    drawn = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    parts = [((sums[drawn].sum(1) / counts[drawn].sum(1)).var(), len(counts) - 1)]
    if len(values) > 1:
        parts.append((values.mean(1).var(ddof=1) / len(values), len(values) - 1))
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts) if variance else 1
    return Estimate(float(values.mean()), float(students_t.ppf(0.975, freedom) * variance**0.5))


def measures_of(records: list[Record], is_small: Array) -> Measures:
    spl, metres, radians = (
        np.array([record[field] for record in records]) * unit
        for field, unit in (("spl_per_mille", 0.1), ("decimetres", 0.1), ("radians", 1))
    )
    is_small = is_small[: spl.shape[1]]
    return {
        "SPL": spl,
        "success": 100.0 * (spl > 0),
        "metres": metres,
        "turns": radians / math.tau,
        "SPL, small": np.where(is_small, spl, math.nan),
        "SPL, other": np.where(is_small, math.nan, spl),
    }


def difference(ours: Measures, theirs: Measures) -> Measures:
    """On the searches that `ours` has. One run of a baseline stands beside every seed."""
    return {name: own - theirs[name][:, : own.shape[1]] for name, own in ours.items()}


@dataclass(frozen=True)
class Section:
    title: str
    remark: str
    rows: dict[str, dict[str, Estimate]]


def section_of(title: str, searches: Record, records: dict[str, list[Record]]) -> Section:
    houses, is_small = np.array(searches["house"]), np.array(searches["side_cm"]) < SMALL_SIDE_CM
    rows = {searcher: measures_of(own, is_small) for searcher, own in records.items()}
    better = max(BASELINES, key=lambda name: rows[name]["SPL"].mean())
    rows["imagine less the better baseline"] = difference(rows["imagine"], rows[better])
    rows["imagine less blind"] = difference(rows["imagine"], rows["blind"])
    for handicap in filter(rows.__contains__, HANDICAPS):
        rows[f"{handicap} less imagine"] = difference(rows[handicap], rows["imagine"])
    remark = (
        f"{len(houses):,} searches in {len(set(houses))} houses, {is_small.sum()} for small things."
        f" The better baseline is {better}."
    )
    if handicapped := records.get(HANDICAPS[0]):
        remark += f" Each handicap has the first {len(handicapped[0]['radians'])} searches."
    estimates = {
        row: {name: estimate(values, houses) for name, values in measures.items()}
        for row, measures in rows.items()
    }
    return Section(title, remark, estimates)


@dataclass(frozen=True)
class Report:
    heading: str
    sections: list[Section]
    trainings: dict[str, list[Record]]

    def show(self) -> None:
        print(f"{self.heading}\n{LEGEND}")
        for section in self.sections:
            print(f"\n{section.title}: {section.remark}")
            print(f"{'':32}", *(f"{name:>15}" for name in section.rows["imagine"]))
            for row, estimates in section.rows.items():
                print(f"{row:32}", *(f"{each!s:>15}" for each in estimates.values()))
        print()
        for source, times in self.trainings.items():
            wall, cpu = (", ".join(f"{t[kind]:.0f}" for t in times) for kind in ("wall", "cpu"))
            print(f"Training on {source}, {runs.TRAINING_THREADS} threads: {wall} s; CPU: {cpu} s")

    def plot(self, path: Path) -> None:
        scores = {
            f"{section.title}, {row}": estimates["SPL"]
            for section in self.sections
            for row, estimates in section.rows.items()
            if row in runs.SEARCHERS
        }
        figure = Figure(figsize=(9, 1.5 + 0.3 * len(scores)), layout="constrained")
        axes = figure.subplots()
        means, margins = [e.mean for e in scores.values()], [e.margin for e in scores.values()]
        axes.errorbar(means, list(scores), xerr=margins, fmt="o")
        axes.set_xlabel("SPL, %")
        axes.invert_yaxis()
        figure.savefig(path)

    def summary(self) -> Summary:
        return {
            f"{section.title}, {row}": {
                name: [None if math.isnan(number) else number for number in (e.mean, e.margin)]
                for name, e in estimates.items()
            }
            for section in self.sections
            for row, estimates in section.rows.items()
        }


def jobs_in(condition: str, seeds: range) -> list[Job]:
    return [
        Job(condition, searcher, seed)
        for searcher in runs.SEARCHERS
        if condition == "procthor" or searcher not in HANDICAPS
        for seed in (seeds[:1] if searcher in ONE_MODEL else seeds)
    ]


def chosen_conditions(bench: Bench) -> list[str]:
    available = list(CONDITIONS) if DATA and not bench.short else ["generated"]
    if bench.only not in (None, *available):
        raise SystemExit(f"--only is {bench.only!r}, expected one of {', '.join(available)}")
    return [bench.only] if bench.only else available


def measure(bench: Bench) -> Report:
    conditions, seeds = chosen_conditions(bench), SHORT_SEEDS if bench.short else SEEDS
    jobs = [job for condition in conditions for job in jobs_in(condition, seeds)]
    trainings = {
        source: [
            runs.kept(
                bench, f"training-{source}-{s}", functools.partial(runs.train, bench, source, s)
            )
            for s in seeds
        ]
        for source in dict.fromkeys(CONDITIONS[condition].trained_on for condition in conditions)
    }
    # Before the runs, which would race to unpack the houses and to train the models.
    searches = {
        c: runs.kept(bench, f"{c}-searches", functools.partial(runs.describe_searches, bench, c))
        for c in conditions
    }
    for job in jobs:
        if not runs.is_done(bench, job):
            runs.robot_in(bench, CONDITIONS[job.condition])
            runs.train(bench, CONDITIONS[job.condition].trained_on, job.seed)

    records: dict[str, dict[str, list[Record]]] = {condition: {} for condition in conditions}
    played = side_by_side(runs.record_of, [(bench, job) for job in jobs])
    for job, record in zip(jobs, played, strict=True):
        records[job.condition].setdefault(job.searcher, []).append(record)
    if "generated" in conditions and (model := runs.model_path(bench, "generated", 0)).exists():
        candidates = 1 if bench.short else search_film.CANDIDATES
        search_film.write(foresim.Predictor.load(model), bench.out / "search.gif", candidates)

    houses = "generated houses" if conditions == ["generated"] else "real data"
    heading = f"On {houses}{', for validation' * bench.validate}, with {len(seeds)} seeds."
    sections = [section_of(CONDITIONS[c].title, searches[c], records[c]) for c in conditions]
    return Report(heading, sections, trainings)
