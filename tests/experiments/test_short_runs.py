"""Experiments from start to end, at their short settings."""

import json

import pytest
from matplotlib.image import imread
from paths import ROOT

EXPERIMENT = ROOT / "examples/experiments/experiment.py"


@pytest.mark.parametrize("name", ["gridworld", "gridworld-rl", "mars", "control", "webnav"])
def test_an_experiment_runs_on_generated_data(python, driver, tmp_path, monkeypatch, name):
    monkeypatch.delenv("FORESIM_DATA", raising=False)
    arguments = name, "--short", "--json", "--driver", driver.path, "--out", tmp_path
    lines = python(EXPERIMENT, *arguments).splitlines()
    assert "generated" in lines[0]
    rows = json.loads(lines[-1])["summary"].values()
    assert all(row.keys() == {"ours", "baseline"} and row["ours"] >= 0 for row in rows)
    assert max(row["ours"] for row in rows) > 0.5
    # In so few steps of reward, the CNN's step toward the goal is still ahead.
    assert name == "gridworld-rl" or any(row["ours"] > row["baseline"] for row in rows)
    assert [imread(path).std() > 0.05 for path in tmp_path.glob("*.png")] == [True, True]
