"""Agreement with other people's weights, maps and recorded runs."""

import csv
from ctypes import c_uint8

import numpy as np
import pytest
import raw_api as api
from safetensors.numpy import load_file


@pytest.mark.parametrize("size", [8, 16])
@pytest.mark.parametrize("cpu", [0, 1], ids=["best", "plain"])
def test_imported_weights_give_pytorchs_logits(data, size, cpu):
    context = api.create("context_create", api.config("context_config", cpu=cpu))
    path = data / f"checkpoints/neupy_vin_{size}.safetensors"
    plan = api.create("plan_create", api.create("planner_load_file", context, path), size, size)
    maps = load_file(data / f"gridworld/test-{size}.safetensors")
    expected = np.load(data / f"checkpoints/neupy_vin_{size}_expected.npz")
    for i in range(8):
        api.call("plan_set_map", plan, maps["obstacles"][i])
        api.call("plan_set_goals", plan, maps["goal"][i])
        api.call("plan_solve", plan)
        for name, call in [("logits", "plan_logits"), ("value", "plan_values")]:
            ours = np.zeros(expected[name][i].shape, np.float32)
            api.call(call, plan, ours)
            np.testing.assert_allclose(ours, expected[name][i], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("size", [8, 16])
def test_imported_weights_keep_their_score_and_the_expert_its_lengths(foresim, data, size):
    maps = data / f"gridworld/test-{size}.safetensors"
    model = data / f"checkpoints/neupy_vin_{size}.safetensors"
    *lines, last = foresim.json("eval", model, "--data", maps)
    assert last["summary"]["success"] == 0.998
    lengths = [line["shortest"] for line in lines]
    np.testing.assert_allclose(lengths, load_file(maps)["optimal_length"], rtol=1e-6)


def test_every_recorded_run_ends_in_its_recorded_state(data):
    with (data / "ithor/recorded-runs.csv").open() as file:
        runs = list(csv.DictReader(file))
    names = sorted({run["room"] for run in runs})
    context = api.create("context_create", None)
    rooms = [api.create("room_read", context, data / f"ithor/rooms/{name}.json") for name in names]
    env = api.env_over(context, rooms, max_steps=1000)
    reward = api.pointer(np.zeros(1, np.float32))

    assert len(runs) == 1000
    for run in runs:
        x, z, rotation, horizon = map(float, run["start"].split("|"))
        pose = {"x": x, "z": z, "rotation": int(rotation), "horizon": int(horizon)}
        start = api.config("episode", room=names.index(run["room"]), allow_unsolvable=1, **pose)
        api.call("env_start", env, 0, start)
        for action in run["actions"]:
            taken = api.pointer(np.array([action], np.int32))
            api.call("env_step", env, taken, reward, np.zeros(1, c_uint8))
        end = api.read("env_get_pose", "episode", env, 0)
        assert [end.x, end.z, end.rotation, end.horizon] == [*map(float, run["end"].split("|"))]


def test_the_benchmarks_episodes_have_their_known_counts(foresim, agent, data):
    def summary(split):
        episodes = data / f"ithor/episodes-{split}.csv"
        lines = foresim.json("eval", agent, "--rooms", data / "ithor/rooms", "--episodes", episodes)
        assert len(lines) == 1001
        return lines[-1]["summary"]

    test = summary("test")
    assert test["done_at_once"]["success"] == 0.146
    assert (test["long_episodes"], test["unsolvable"]) == (537, 0)
    assert summary("val")["unsolvable"] == 14
