"""Experiments from start to end, at their short settings and on generated data."""

import importlib
import json

import numpy as np
import pytest
from matplotlib.image import imread
from paths import ROOT
from PIL import Image


@pytest.fixture
def run(python, driver, tmp_path, monkeypatch):
    monkeypatch.delenv("FORESIM_DATA", raising=False)

    def summary_of(*arguments):
        options = "--short", "--json", "--driver", driver.path, "--out", tmp_path
        printed = python(ROOT / "examples/experiments/experiment.py", *arguments, *options)
        first, *_, last = printed.splitlines()
        assert "generated" in first
        return json.loads(last)["summary"]

    return summary_of


# For each experiment, the rows that it is about, and the least lead of each over its baseline.
LEADS = {
    "gridworld": {
        f"{domain}, {variant}": lead
        for domain, lead in (("16x16", 0.04), ("15x15 mazes", 0.3))
        for variant in ("VIN", "hierarchical", "symmetric", "transitions")
    },
    "gridworld-rl": {"8x8, VIN": 0.02},
    "mars": {"shaded, VIN": 0.01, "shaded, cost planner": 0.06, "shaded, classifier": 0.06},
    "control": {"VIN by imitation, success": 0.1},
    "webnav": {
        "own best link, from a random page, VIN on categories": 0.01,
        "own best link, from a random page, VIN on every page": 0.06,
        "top four, from a random page, VIN on categories": 0.07,
        "top four, from a random page, VIN on every page": 0.2,
    },
}


@pytest.mark.parametrize("name", LEADS)
def test_a_vin_domain_beats_its_baseline_and_is_drawn(run, tmp_path, name):
    summary = run(name)
    assert all(row.keys() == {"ours", "baseline"} for row in summary.values())
    assert all(row["ours"] >= 0 for label, row in summary.items() if " less " not in label)
    for row, lead in LEADS[name].items():
        assert summary[row]["ours"] > summary[row]["baseline"] + lead, row
    assert max(row["ours"] for row in summary.values()) > 0.5
    assert [imread(path).std() > 0.05 for path in tmp_path.glob("*.png")] == [True, True]


def test_the_foresim_table_is_drawn_again_from_its_kept_runs(run, tmp_path):
    def kept():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/results/*.json")}

    summary = run("foresim", "--only", "noisy")
    assert summary["lstm on noisy, success, ForeSIM"]["ours"] > 0.5
    assert summary["org on noisy, success, ForeSIM"]["ours"] > 0.5
    before = kept()
    assert len(before) == 2 * 3 * 2  # Agents, variants and seeds.
    assert (run("foresim", "--only", "noisy"), kept()) == (summary, before)

    # As after a kill between the end of training and the writing of its record.
    lost = min(before)
    record = lost.read_bytes()
    lost.unlink()
    assert (run("foresim", "--only", "noisy"), lost.read_bytes()) == (summary, record)


def test_the_six_action_mapper_beats_the_recurrent_agent_and_gains_from_distances(run):
    summary = run("mapper")
    mapper, recurrent = (
        summary[f"houses, detector, success, {agent}"]["ours"] for agent in ("mapper", "recurrent")
    )
    assert mapper > recurrent + 0.2
    assert summary["rooms, detector, SPL gained by distances"]["ours"] > 0.02


def test_the_search_experiment_pairs_its_searches_and_films_one(run, tmp_path):
    summary = run("search")
    spl = {row.removeprefix("generated, "): scores["SPL"][0] for row, scores in summary.items()}
    better = max(spl["nearest"], spl["utility"])
    assert spl["imagine less the better baseline"] == pytest.approx(spl["imagine"] - better)
    assert spl["imagine less blind"] == pytest.approx(spl["imagine"] - spl["blind"])
    for searcher in ("imagine", "blind", "nearest", "utility", "untrained"):
        assert summary[f"generated, {searcher}"]["success"][0] > 60
    with Image.open(tmp_path / "search.gif") as film:
        assert film.n_frames > 5


def test_a_searchs_interval_covers_houses_and_seeds(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/experiments")
    estimate = importlib.import_module("search").estimate
    houses = np.arange(1000) // 10
    by_house = np.tile(houses % 2 * 2.0 - 1, (3, 1))  # 100 houses, with a deviation of 1.
    by_seed = np.tile([[-1.0], [0], [1]], 1000)
    assert estimate(by_house, houses).margin == pytest.approx(1.984 / 100**0.5, rel=0.05)
    assert estimate(by_seed, houses).margin == pytest.approx(4.303 / 3**0.5, rel=0.001)
    odd_houses = estimate(np.where(by_house > 0, by_house, np.nan), houses)
    assert (odd_houses.mean, odd_houses.margin) == (1, 0)


def test_learned_trips_beat_the_shortest_routes_and_keep_the_depots_rules(run, tmp_path):
    summary = run("trips")
    for name in ("scenes, geometric mean", "unseen places, geometric mean"):
        shares = summary[name]
        assert shares["ours"] < 0.6 < 0.9 < shares["untrained"] < 1.1
        assert shares["shortest"] == 1
    assert summary["mall, metres"]["ours"] < 0.6 * summary["mall, metres"]["shortest"]
    for rule in ("depot, wrong way", "depot, unused aisle"):
        assert summary[rule]["ours"] <= 4
        assert (summary[rule]["shortest"], summary[rule]["nearest"]) == (20, 0)
    assert imread(tmp_path / "trips.png").std() > 0.05


def test_the_trip_measures_agree_with_geometry(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/experiments")
    measures = importlib.import_module("trip_measures")
    line, peak = np.array([[0, 0], [10, 0]]), np.array([[0, 0], [5, 5], [10, 0]])
    assert measures.distance(line, line + np.array([0, 2])) == pytest.approx(2)
    assert measures.distance(line, peak) == pytest.approx((2.5 + 2.5 / 2**0.5) / 2, rel=0.02)
    assert measures.crossings(peak, 1).tolist() == [1, 9]
    shifted = measures.nearest_trip([line + 50, peak])(np.array([0, 1]), np.array([10, 3]))
    assert shifted.tolist() == [[0, 1], [5, 7], [10, 3]]


def test_routes_over_poses_are_faultless_and_keep_the_depots_rules(run, tmp_path):
    summary = run("poses")
    for way in ("spot", "car"):
        assert summary[f"{way}, solved"] == summary[f"{way}, faultless"] == 100
        for rule in ("wrong way", "unused aisle"):
            assert summary[f"{way}, trained, {rule}"] <= 20
            assert summary[f"{way}, untrained, {rule}"] >= 80
    assert imread(tmp_path / "poses.png").std() > 0.05
