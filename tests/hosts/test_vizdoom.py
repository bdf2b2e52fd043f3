"""Our agent on ViZDoom's pixels. Learning the maze takes too long for a test."""

import contextlib
import importlib

import numpy as np
from paths import EXAMPLES

import foresim
from foresim.gym import GymBatch


def test_frames_are_small_and_the_time_limit_is_not_terminal(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.chdir(tmp_path)  # The engine leaves its settings there.
    example = importlib.import_module("vizdoom_home")
    with contextlib.closing(GymBatch(example.make, 1, max_steps=155)) as envs:
        assert envs.shape.image == (30, 40, 1)
        envs.reset(0)
        first = envs.observe()[0]
        # Action 1 only turns, so the vest stays out of reach.
        outcomes = [envs.step([1])[1][0] for _ in range(155)]
        assert outcomes == [foresim.Outcome.RUNNING] * 154 + [foresim.Outcome.TIMEOUT]
        assert envs.observe()[0].std() > 0.1
        assert not np.array_equal(envs.observe()[0], first)
        envs.reset(0)
        assert np.array_equal(envs.observe()[0], first)


def test_the_example_trains_and_scores_both_policies(python):
    printed = python(EXAMPLES / "vizdoom_home.py", "--steps", 2000, "--slots", 4, "--episodes", 40)
    rates = dict(line.rstrip("%").split(": ") for line in printed.splitlines())
    assert list(rates) == ["random policy", "trained agent"]
    assert 0 < float(rates["random policy"]) < 50
