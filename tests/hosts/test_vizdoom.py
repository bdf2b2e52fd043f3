"""Our agent on ViZDoom's pixels. The whole maze takes too long, so it learns the last room."""

import contextlib
import importlib

import gymnasium
import numpy as np
import pytest
from paths import EXAMPLES

import foresim
from foresim.gym import GymBatch


@pytest.fixture
def example(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.chdir(tmp_path)  # The engine leaves its settings there.
    return importlib.import_module("vizdoom_home")


def test_frames_are_small_and_the_time_limit_is_not_terminal(example):
    batch = GymBatch(example.make, 1, success=example.found_the_vest, max_steps=155)
    with contextlib.closing(batch) as envs:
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


class InTheLastRoom(gymnasium.Wrapper):
    """Starts a few steps from the vest, facing any way, so only the pixels tell how far to turn."""

    def reset(self, **options):
        super().reset(**options)
        self.unwrapped.game.send_game_command("warp 1040 -200")
        seen, *_, info = self.step(0)
        return seen, info


def test_the_agent_learns_to_find_the_vest_from_pixels(example):
    def make():
        return InTheLastRoom(example.make(doom_skill=3))  # The scenario's skill forbids warping.

    batch = GymBatch(make, 4, success=example.found_the_vest, max_steps=10, reward_scale=5)
    with contextlib.closing(batch) as envs:
        assert example.random_success(envs, 100) < 0.35
        assert example.train(envs, 6000).evaluate(envs, 100) > 0.7


def test_the_example_trains_and_scores_both_policies(python):
    printed = python(EXAMPLES / "vizdoom_home.py", "--steps", 2000, "--slots", 4, "--episodes", 40)
    rates = dict(line.rstrip("%").split(": ") for line in printed.splitlines())
    assert list(rates) == ["random policy", "trained agent"]
    assert 0 < float(rates["random policy"]) < 50
