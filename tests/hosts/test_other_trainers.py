"""Stable-Baselines3 on our environments, our agent on MiniGrid's, and TensorBoard on our logs."""

import warnings

import gymnasium
import numpy as np
import pytest
from paths import EXAMPLES
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import foresim
from foresim.sb3 import NativeVecEnv

IDS = pytest.mark.parametrize("env_id", ["foresim/GridWorld-v0", "foresim/ObjectNav-v0"])


def percentages(printed):
    return [float(line.split()[-1].rstrip("%")) for line in printed.splitlines() if "%" in line]


@IDS
def test_sb3s_checker_has_no_complaint(env_id):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id))


def adapters(env_id, **config):
    """Ours, and SB3's own."""
    theirs = DummyVecEnv([lambda: gymnasium.make(env_id, **config)] * 4)
    return NativeVecEnv(env_id, 4, **config), theirs


@IDS
@pytest.mark.parametrize("limit", [None, 2, 500])
def test_the_adapter_runs_as_sb3s_own(env_id, limit):
    ours, theirs = adapters(env_id, max_steps=3, max_episode_steps=limit, render_mode="rgb_array")
    for envs in (ours, theirs):
        envs.seed(5)
    assert np.array_equal(ours.reset(), theirs.reset())
    cut = 0
    for actions in np.random.default_rng(0).integers(4, size=(60, 4)):
        (*arrays, infos), (*expected, wanted) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(arrays, expected)
        for info, other in zip(infos, wanted, strict=True):
            np.testing.assert_equal(info, other)
            cut += info["TimeLimit.truncated"]
        np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)
    assert cut > 0
    assert np.array_equal(ours.render(), theirs.render())


def test_the_adapter_passes_options_and_attributes_to_each_env():
    room = foresim.Room([[0, 0], [-1, 0]], ["Pot"], [[1, 1.2, 0, 0.5, 0.5, 0.5]])
    episodes = [foresim.Episode(0, "Pot", -0.25, 0, 45 * n, 30) for n in range(4)]
    answers = []
    for envs in adapters("foresim/ObjectNav-v0", rooms=[room]):
        envs.set_options([{"episode": episode} for episode in episodes])
        envs.set_attr("label", "all")
        envs.set_attr("label", "one", 2)
        answers.append(
            [envs.reset(), envs.get_attr("label"), envs.env_method("step", 1, indices=3)]
        )
    np.testing.assert_equal(*answers)
    assert answers[0][1] == ["all", "all", "one", "all"]


@IDS
def test_ppo_learns(python, env_id):
    first, last = percentages(python(EXAMPLES / "sb3_ppo.py", env_id, 60_000))
    assert last > first + 25


def test_our_agent_learns_to_fetch_in_minigrid(python):
    assert percentages(python(EXAMPLES / "minigrid_tasks.py", "fetch"))[-1] >= 90


def test_a_short_run_of_minigrids_memory_task_is_no_better_than_a_guess(python):
    [success] = percentages(python(EXAMPLES / "minigrid_tasks.py", "memory", "--steps", 30_000))
    assert 0 < success < 60


def test_tensorboard_reads_a_runs_scalars(python, tmp_path):
    python(EXAMPLES / "train_agent.py", 20_000)
    success = EventAccumulator(str(tmp_path / "logs")).Reload().Scalars("success")
    assert success[-1].step >= 20_000
    assert len(success) > 10
