"""The foresim command, as a user runs it."""

import json
import signal
import subprocess

import numpy as np
import pytest
from matplotlib.image import imread
from paths import ROOT
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

HEADER = "room,x,z,rotation,horizon,target\n"


def write_room(folder, name, split="train", pot_z=3.58):
    pot = {"type": "Pot", "center": [0, 1.4, pot_z], "size": [0.2] * 3}
    room = {
        "format": "foresim-room/1",
        "name": name,
        "kind": "kitchen",
        "split": split,
        "grid_step": 0.25,
        "camera_height": 1.5,
        "cells": [[i, j] for i in range(-2, 3) for j in range(13)],
        "objects": [{**pot, "movable": True, "solid": True}],
    }
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.json").write_text(json.dumps(room))
    return folder


def write_maps(path, metadata=None, **changes):
    """Two 4x6 maps; a wall cuts the second's start off from its goal."""
    obstacles = np.zeros((2, 4, 6), np.uint8)
    obstacles[1, :, 3] = 1
    tensors = {
        "obstacles": obstacles,
        "goal": np.array([[4, 2], [5, 0]], np.int64),
        "start": np.array([[1, 1], [0, 0]], np.int32),
        "start_time": np.zeros(1, np.float32),
        **changes,
    }
    save_file({name: t for name, t in tensors.items() if t is not None}, path, metadata)
    return path


def test_demo_writes_models_and_pictures(driver, tmp_path):
    out = tmp_path / "a b" / "c"
    [line] = driver.json("demo", "--epochs", 1, "--steps", 20000, "--out", out)
    costs, aisle = line["summary"]["costs"], line["summary"]["costs"]["aisle"]
    assert costs["excess_removed"] > 0.95 > 0.7 > costs["baseline_excess_removed"]
    assert (aisle["wrong_way"], aisle["right_way"], aisle["baseline_wrong_way"]) == (0, 20, 20)
    assert min(imread(out / name).std() for name in ["lanes.png", "aisle.png"]) > 0.05
    assert line["summary"]["agent"]["episodes"] == 1000
    assert 0.9 < line["summary"]["planner"]["baseline_success"] < 0.97
    assert driver.json("info", out / "planner.safetensors")[0]["weights"] == 3260
    assert driver.json("info", out / "agent.safetensors")[0]["metadata"]["imagine"] == "1"
    for name in ["planner.png", "agent.png"]:
        pixels = imread(out / name)
        assert pixels.shape[1] == 688
        assert len(np.unique(pixels.reshape(-1, 3), axis=0)) > 50
    mapper = line["summary"]["mapper"]
    assert mapper["episodes"] == mapper["frontier"]["episodes"] == 10
    assert mapper["frontier"]["search"] in ["nearest", "utility"]
    for baseline in ["frontier", "blind"]:
        low, high = mapper[f"gain_over_{baseline}_interval"]
        gain = mapper["spl"] - mapper[baseline]["spl"]
        assert low < mapper[f"gain_over_{baseline}"] == pytest.approx(gain)
        assert high - gain == pytest.approx(gain - low)
    assert driver.json("info", out / "search.safetensors")[0]["kind"] == "predictor"
    assert imread(out / "search.png").std() > 0.05


def test_short_training_beats_the_baselines(driver, planner, agent):
    planned = driver.json("eval", planner, "--size", 8)[-1]["summary"]
    assert planned["success"] > 0.97
    found = driver.json("eval", agent)[-1]["summary"]
    assert found["success"] > 3 * found["random"]["success"]
    assert found["long_success"] > 0.2


def test_eval_lists_each_rollout_and_reports_an_unsolvable_one(driver, planner, tmp_path):
    done = driver("eval", planner, "--data", write_maps(tmp_path / "maps"), "--json")
    solved, cut_off, last = map(json.loads, done.stdout.splitlines())
    assert solved["success"]
    assert (solved["path"][0], solved["path"][-1]) == ([1, 1], [4, 2])
    assert solved["shortest"] == pytest.approx(2 + 2**0.5)
    assert (cut_off["success"], cut_off["solvable"]) == (False, False)
    assert (last["summary"]["success"], last["summary"]["unsolvable"]) == (0.5, 1)
    assert "problem 1 has no route" in done.stderr


def test_demonstrations_that_are_not_shortest_are_what_is_learned(driver, tmp_path):
    always_south = write_maps(
        tmp_path / "maps",
        sample_map=np.zeros(3, np.int32),
        sample_cell=np.array([[1, 1], [1, 2], [4, 2]], np.int32),
        sample_action=np.ones(3, np.uint8),
    )
    done = driver("train", "vin", "--data", always_south, "--epochs", 3000, "--out", tmp_path / "m")
    assert "only the demonstrations serve as labels" in done.stderr
    path = driver.json("eval", tmp_path / "m", "--data", always_south)[0]["path"]
    assert path[:3] == [[1, 1], [1, 2], [1, 3]]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"goal": None}, "has no tensor 'goal'"),
        ({"start": None}, "no problems to solve"),
        ({"goal": np.array([[4, 2], [3, 0]], np.int32)}, "goal[1], at x 3 and y 0, is a blocked"),
        ({"start": np.array([[1, 4], [0, 0]], np.int32)}, "start[0] has 4, expected 0 to 3"),
        ({"start": np.zeros((3, 2), np.int32)}, "must have the shape [2, 2]"),
        ({"obstacles": np.zeros((2, 4, 6), np.float32)}, "is F32, expected"),
        ({"obstacles": np.zeros((0, 4, 6), np.uint8)}, "at least one map"),
        ({"sample_map": np.zeros(3, np.int32)}, "has no tensor 'sample_cell'"),
        ({"metadata": {"moves": "4"}}, "is for 4 moves"),
        ({"metadata": {"corners": "maybe"}}, "'corners' is 'maybe'"),
    ],
)
def test_bad_maps_are_explained(driver, planner, tmp_path, changes, words):
    maps = write_maps(tmp_path / "maps", **changes)
    driver.refuses("eval", planner, "--data", maps, saying=words)


def test_eval_lists_each_episode_at_any_thread_count(driver, agent, tmp_path):
    rooms = write_room(tmp_path / "rooms", "galley", "test")
    episodes = tmp_path / "episodes.csv"
    episodes.write_text(HEADER + "galley,0,0,0,0,Sink\n" + "galley,0,1,0,0,Pot\n" * 1100)
    command = ["eval", agent, "--rooms", rooms, "--episodes", episodes, "--json"]
    done = driver(*command, "--threads", 1)
    assert done.stdout == driver(*command, "--threads", 3).stdout
    assert "line 2: no solution: room 'galley' has no Sink" in done.stderr

    *lines, last = map(json.loads, done.stdout.splitlines())
    assert (lines[0]["success"], lines[0]["spl"], lines[0]["solvable"]) == (False, 0, False)
    for line in lines[1:]:
        assert line["spl"] == pytest.approx(line["success"] * 5 / len(line["actions"]))
    summary = last["summary"]
    assert (summary["episodes"], summary["long_episodes"], summary["unsolvable"]) == (1101, 1100, 1)
    assert summary["spl"] == pytest.approx(np.mean([line["spl"] for line in lines]))
    assert summary["spl"] > 0

    episodes.write_text(HEADER + "galley,0,0,0,0,Pot\ngalley,9,0,0,0,Pot\n")
    driver.refuses(*command, saying="episodes.csv: line 3: (9, 0) is not a walkable cell")


def test_training_reads_only_the_training_split(driver, tmp_path):
    rooms = write_room(tmp_path / "rooms", "held-out", "val", pot_z=2)
    command = ["train", "agent", "--rooms", rooms, "--steps", 3000, "--imagine", "off", "--out"]
    driver.refuses(*command, tmp_path / "a", saying="none of its 1 rooms has the split 'train'")
    write_room(rooms, "seen")
    assert driver.json(*command, tmp_path / "a")[-1]["summary"]["steps"] >= 3000
    (rooms / "held-out.json").unlink()
    driver(*command, tmp_path / "b", "--threads", 3)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert not any(name.startswith("imaginer") for name in load_file(tmp_path / "a"))


@pytest.mark.parametrize(
    "what", [["agent", "--steps", "150000"], ["vin", "--size", "8", "--epochs", "20"]]
)
def test_an_interrupted_run_resumes_to_the_same_bits(driver, tmp_path, what):
    command = ["train", *what, "--out", str(tmp_path / "model")]
    driver.refuses(*command, "--resume", saying="no such checkpoint")
    with subprocess.Popen([driver.path, *command], stderr=subprocess.PIPE, text=True) as run:
        assert "% done" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert "--resume" in run.stderr.read()
    assert run.returncode == 130
    assert driver.json("info", tmp_path / "model.checkpoint")[0]["kind"] == "checkpoint"

    driver.refuses("eval", tmp_path / "model.checkpoint", saying="is a checkpoint")
    driver.refuses(*command, saying="holds an unfinished run")
    driver.refuses(*command, "--resume", "--seed", 1, saying="belongs to the run")
    driver(*command, "--resume", "--threads", 1)
    driver("train", *what, "--out", tmp_path / "unbroken")
    assert (tmp_path / "model").read_bytes() == (tmp_path / "unbroken").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "unbroken"]


def test_models_pass_through_the_safetensors_package(driver, planner, agent, tmp_path):
    copy = tmp_path / "copy"
    with safe_open(agent, "np") as file:
        metadata = file.metadata()
    tensors = load_file(agent)
    assert tensors["lstm.weight_ih_l0"].shape == (4 * 96, 128)
    save_file(tensors, copy, metadata)
    assert driver.json("eval", copy) == driver.json("eval", agent)

    tensors["actor.bias"][0] += 1
    save_file(tensors, copy, metadata)
    driver.refuses("eval", copy, saying="copy: the file was altered")
    copy.write_bytes(agent.read_bytes()[:-1])
    driver.refuses("info", copy, saying="copy: is cut short")

    save_file(load_file(planner), copy, {"k": "10", "format": "pt"})
    assert driver.json("eval", copy) == driver.json("eval", planner)
    save_file(load_file(planner), copy)
    driver.refuses("eval", copy, saying="has no metadata 'k'")


def test_info_keeps_a_files_text_as_text(driver, tmp_path):
    name = 'a "room"\\ \x1b[2J \u00e9'
    [path] = write_room(tmp_path, name).iterdir()
    [facts] = driver.json("info", path)
    assert (facts["name"], facts["cells"], facts["targets"]) == (name, 65, {"Pot": 1})
    assert "\x1b" not in driver("info", path).stdout


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "expected a command"),
        ("train", "unknown command 'train'"),
        ("train vin", "needs --out"),
        ("info", "needs a file"),
        ("info a b", "unexpected argument 'b'"),
        ("info absent", "absent: cannot open"),
        ("demo --colour", "unknown option --colour"),
        ("demo --out", "--out needs a value"),
        ("demo --resume", "demo has no option --resume"),
        ("demo --threads 0", "--threads is '0'"),
        ("demo --seed 1 --seed=2", "--seed takes one value, but was given '1' and '2'"),
        ("plan m --from 1,1 --to 2,2 --to 3,3", "--to takes one value"),
        ("plan m --from 1,1 --to 2,2 --lanes a --lanes b", "--lanes takes one value"),
        ("train costs --map a --demos c --radius 1 --map b --demos d --radius 2", "one value"),
        ("train costs --demos c --map a --map b --demos d --out m", "--demos must follow the"),
        ("train costs --map a --map b --demos d --out m", "none is for a"),
        ("train costs --map a --demos c --map b --out m", "none is for b"),
        ("train costs --map a --demos c --lanes p --map b --demos d --lanes p --out m", "two maps"),
        ("info m.yaml --occupied-from 101", "expected a whole number from 1 to 100"),
        ("info model --occupied-from 50", "is not a map"),
        ("demo --seed -1", "--seed is '-1'"),
        ("train agent --out m --steps 3M", "--steps is '3M'"),
        ("train agent --out m --imagine maybe", "expected on or off"),
        (
            "train agent --out m --sensor sonar",
            "expected detector, noisy, rgb, depth or noisy-depth",
        ),
        ("train agent --out m --agent org --sensor rgb", "needs the sensor detector or noisy"),
        ("train vin --out m --size 8 --data d", "do not go together"),
        ("train vin --size 8 --out absent/m", "absent/m: cannot write"),
        ("train vin --size 8 --out .", "is a folder"),
        ("train agent --out m --graph-depth 1", "only --agent org has"),
        ("train agent --out m --agent a3c", "expected lstm, savn, org, mapper or ppo"),
        ("train agent --out m --drift 0.1", "only --agent mapper"),
        ("eval m --map a", "needs both --map MAP and --demos"),
        ("eval m --radius 1", "eval with --radius needs both"),
        ("eval m --map a --demos c --map b --demos d", "eval takes one --map"),
        ("eval m --episodes e", "needs --rooms"),
        ("eval m --rooms r --episodes e --houses on", "do not go together"),
    ],
)
def test_mistakes_in_usage_are_explained(driver, command, words):
    driver.refuses(*command.split(), saying=words)


def test_a_model_of_the_wrong_kind_is_explained(driver, planner, agent, tmp_path):
    maps = write_maps(tmp_path / "maps")
    driver.refuses("eval", maps, saying="is a data set")
    driver.refuses("eval", planner, "--map", "m", "--demos", "d", saying="is not a cost planner")
    costs = ROOT / "tests/abi/v1/files/costs.safetensors"
    driver.refuses("eval", costs, saying="expected foresim eval MODEL --map MAP --demos")
    driver.refuses("eval", agent, "--data", maps, saying="is an agent")
    driver.refuses("eval", planner, "--rooms", ".", "--episodes", "e", saying="is not an agent")
    driver.refuses("train", "vin", "--data", maps, "--out", maps, saying="will not be replaced")


def test_help_and_version(driver):
    assert "foresim train agent" in driver("train", "vin", "--help").stdout
    assert driver("--version").stdout.startswith("foresim 1.")
