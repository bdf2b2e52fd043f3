"""Agreement with other people's weights, maps and recorded runs."""

import csv

import numpy as np
import pytest
from safetensors.numpy import load_file

import foresim


@pytest.mark.parametrize("size", [8, 16])
@pytest.mark.parametrize("cpu", ["best", "plain"])
def test_imported_weights_give_pytorchs_logits(data, size, cpu):
    foresim.configure(cpu=cpu)
    planner = foresim.Planner.load(data / f"checkpoints/neupy_vin_{size}.safetensors")
    foresim.configure()
    maps = load_file(data / f"gridworld/test-{size}.safetensors")
    expected = np.load(data / f"checkpoints/neupy_vin_{size}_expected.npz")
    for i in range(8):
        plan = planner.plan(maps["obstacles"][i])
        plan.set_goals(maps["goal"][i])
        plan.solve()
        for name, ours in [("logits", plan.logits()), ("value", plan.values())]:
            np.testing.assert_allclose(ours, expected[name][i].squeeze(), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("size", [8, 16])
def test_imported_weights_keep_their_score_and_the_expert_its_lengths(driver, data, size):
    maps = data / f"gridworld/test-{size}.safetensors"
    model = data / f"checkpoints/neupy_vin_{size}.safetensors"
    *lines, last = driver.json("eval", model, "--data", maps)
    assert last["summary"]["success"] == 0.998
    lengths = [line["shortest"] for line in lines]
    np.testing.assert_allclose(lengths, load_file(maps)["optimal_length"], rtol=1e-6)


def test_every_recorded_run_ends_in_its_recorded_state(data):
    with (data / "ithor/recorded-runs.csv").open() as file:
        runs = list(csv.DictReader(file))
    names = sorted({run["room"] for run in runs})
    rooms = [foresim.Room.read(data / f"ithor/rooms/{name}.json") for name in names]
    env = foresim.Env.objectnav(rooms, max_steps=1000)

    assert len(runs) == 1000
    for run in runs:
        x, z, rotation, horizon = map(float, run["start"].split("|"))
        start = foresim.Episode(names.index(run["room"]), "Bowl", x, z, int(rotation), int(horizon))
        env.start(start, allow_unsolvable=True)
        for action in run["actions"]:
            env.step([int(action)])
        end = env.pose()
        assert [end.x, end.z, end.rotation, end.horizon] == [*map(float, run["end"].split("|"))]


def test_the_benchmarks_episodes_have_their_known_counts(driver, agent, data):
    def summary(split):
        episodes = data / f"ithor/episodes-{split}.csv"
        lines = driver.json("eval", agent, "--rooms", data / "ithor/rooms", "--episodes", episodes)
        assert len(lines) == 1001
        return lines[-1]["summary"]

    test = summary("test")
    assert test["done_at_once"]["success"] == 0.146
    assert (test["long_episodes"], test["unsolvable"]) == (537, 0)
    assert summary("val")["unsolvable"] == 14
