"""foresim train search, and eval and info of its model."""

import json
import signal
import subprocess

import numpy as np
import pytest
from matplotlib.image import imread
from paths import ROOT
from safetensors.numpy import load_file

import foresim

STRATEGIES = ["imagine", "blind", "nearest", "utility"]
RELEASED = ROOT / "tests/abi/v1/files"
PLACES = [(1, 3.5), (7, 0.5), (7.5, 3.5)]


def write_house(folder, name, split, things=("Sofa", "Rubber duck", "Kettle"), **changes):
    """Two rooms of 4 by 4 m, with a door in the middle of the wall between them."""
    house = {
        "format": "foresim-room/1",
        "name": name,
        "kind": "house",
        "split": split,
        "grid_step": 0.25,
        "camera_height": 1.5,
        "cells": [[i, j] for i in range(1, 32) for j in range(1, 16) if i != 16 or 7 <= j <= 9],
        "walls": [
            *([0, z, 8, z] for z in [0, 4]),
            *([x, 0, x, 4] for x in [0, 8]),
            *([4, z, 4, z + 1.5] for z in [0, 2.5]),
        ],
        "objects": [
            {"type": thing, "center": [x, 1, z], "size": [0.2] * 3, "movable": True, "solid": True}
            for thing, (x, z) in zip(things, PLACES, strict=False)
        ],
        **changes,
    }
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.json").write_text(json.dumps(house))
    return folder


@pytest.fixture(scope="module")
def houses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("houses")
    write_house(folder, "home", "train")
    write_house(folder, "cottage", "val")
    write_house(folder, "flat", "test", ["sofa", "RubberDuck", "Anvil"])
    return folder


@pytest.fixture(scope="module")
def model(driver, houses, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "search.safetensors"
    driver("train", "search", "--rooms", houses, "--tours", 8, "--out", path)
    return path


@pytest.fixture
def evaluate(driver, houses, model):
    def run(*options, searches=8):
        *lines, last = driver.json(
            "eval", model, "--rooms", houses, "--searches", searches, *options
        )
        return lines, last["summary"]

    return run


def starts_of(lines):
    return [(s["room"], s["target"], s["path"][0], s["yaw"], s["shortest"]) for s in lines]


def test_a_model_has_the_classes_of_the_training_houses_and_their_ranges(driver, model):
    [facts] = driver.json("info", model)
    assert (facts["kind"], facts["classes"]) == ("predictor", ["Kettle", "Rubber duck", "Sofa"])
    ranges = np.exp(load_file(model)["detector.log_ranges"][:3])
    assert facts["ranges"] == pytest.approx(
        dict(zip(facts["classes"], ranges, strict=True)), abs=0.006
    )


def test_training_depends_on_the_seed_and_the_training_houses_alone(driver, model, tmp_path):
    alone = write_house(tmp_path / "houses", "home", "train")
    command = ["train", "search", "--rooms", alone, "--tours", 8, "--out", tmp_path / "m"]
    summary = driver.json(*command, "--threads", 3)[0]["summary"]
    assert (tmp_path / "m").read_bytes() == model.read_bytes()
    assert summary["tours"] == 8 < summary["steps"]
    driver(*command, "--seed", 1)
    assert (tmp_path / "m").read_bytes() != model.read_bytes()


def test_an_interrupted_run_resumes_to_the_same_bits(driver, houses, tmp_path):
    what = ["train", "search", "--rooms", str(houses), "--tours", "40"]
    command = [*what, "--out", str(tmp_path / "model")]
    with subprocess.Popen([driver.path, *command], stderr=subprocess.PIPE, text=True) as run:
        assert "% done" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert "--resume" in run.stderr.read()
    assert run.returncode == 130
    driver.refuses(*command, saying="holds an unfinished run")
    driver.refuses(*command, "--resume", "--seed", 1, saying="belongs to the run")
    driver(*command, "--resume", "--threads", 1)
    driver(*what, "--out", tmp_path / "unbroken")
    assert (tmp_path / "model").read_bytes() == (tmp_path / "unbroken").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "unbroken"]


def test_each_line_agrees_with_its_path(evaluate):
    lines, _ = evaluate()
    places = dict(zip(["sofa", "RubberDuck", "Anvil"], PLACES, strict=True))
    assert sum(line["success"] for line in lines) >= 6
    for line in lines:
        moves = np.linalg.norm(np.diff(line["path"], axis=0), axis=1)
        assert line["room"] == "flat"
        assert 0 < moves.min() <= moves.max() < 0.2501
        assert line["travelled"] == pytest.approx(moves.sum())
        best = line["shortest"] / max(line["shortest"], line["travelled"])
        assert line["spl"] == pytest.approx(line["success"] * best)
        if line["success"]:
            assert np.hypot(*np.subtract(line["path"][-1], places[line["target"]])) < 1.15


def test_the_summary_has_the_means_and_their_intervals(evaluate):
    lines, summary = evaluate()
    assert (summary["search"], summary["episodes"], summary["rooms"]) == ("imagine", 8, 1)
    for key in ["spl", "travelled", "turned"]:
        values = [line[key] for line in lines]
        mean, half = np.mean(values), 1.96 * np.std(values, ddof=1) / 8**0.5
        assert summary[key] == pytest.approx(mean)
        assert summary[f"{key}_interval"] == pytest.approx([mean - half, mean + half])
    share = np.mean([line["success"] for line in lines])
    assert summary["success"] == share
    wilson = np.roots([1 + 1.96**2 / 8, -2 * share - 1.96**2 / 8, share**2])
    assert summary["success_interval"] == pytest.approx(sorted(wilson))
    assert evaluate(searches=1)[1]["spl_interval"] is None


def test_every_strategy_gets_the_same_searches(evaluate):
    runs = [evaluate("--search", strategy) for strategy in STRATEGIES]
    assert [summary["search"] for _, summary in runs] == STRATEGIES
    assert all(starts_of(lines) == starts_of(runs[0][0]) for lines, _ in runs)
    assert len({summary["travelled"] for _, summary in runs}) >= 3


def test_options_change_only_what_they_name(evaluate):
    usual, summary = evaluate("--threads", 1)
    assert evaluate("--threads", 3, "--drift", 0.02, "--noise", "on") == (usual, summary)
    assert evaluate(searches=3)[0] == usual[:3]
    for option in [("--drift", 0), ("--noise", "off")]:
        lines, _ = evaluate(*option)
        assert starts_of(lines) == starts_of(usual)
        assert lines != usual
    assert starts_of(evaluate("--seed", 1)[0]) != starts_of(usual)
    assert {line["room"] for line in evaluate("--split", "val")[0]} == {"cottage"}


def test_classes_that_the_model_lacks_are_counted(driver, houses, model, evaluate):
    lines, summary = evaluate()
    anvils = sum(line["target"] == "Anvil" for line in lines)
    assert (summary["unknown_classes"], summary["unknown_targets"]) == (1, anvils)
    done = driver("eval", model, "--rooms", houses, "--searches", 8)
    assert f"lacks 1 of the rooms' 3 classes, so it is blind to the target in {anvils} " in (
        done.stderr
    )
    assert f" {100 * summary['spl']:.1f} (" in done.stdout


def test_without_rooms_it_searches_generated_houses(driver, model):
    *lines, last = driver.json("eval", model, "--searches", 2)
    assert (len(lines), last["summary"]["rooms"]) == (2, 100)


def test_a_picture_shows_the_drive_and_changes_no_result(driver, houses, model, evaluate, tmp_path):
    picture = tmp_path / "search.png"
    assert evaluate("--png", picture) == evaluate()
    colours = np.round(255 * imread(picture)[..., :3]) @ [1 << 16, 1 << 8, 1]
    drive, wall = (np.sum(colours[:-40] == colour) for colour in [0x2F6FDE, 0x4A5160])
    assert min(drive, wall) > 100
    driver.refuses("eval", model, "--png", houses / "flat.json", saying="is not a PNG")


@pytest.fixture
def listing(houses, model, tmp_path):
    def command(*rows, header="room,x,z,rotation,target"):
        (tmp_path / "episodes.csv").write_text("\n".join([header, *rows]))
        return ["eval", model, "--rooms", houses, "--episodes", tmp_path / "episodes.csv"]

    return command


def test_listed_searches_start_as_written_in_houses_of_any_split(driver, listing):
    rows = ["home,2.13,1.07,0,rubber_duck", "flat,5,2,90,ANVIL", "home,6,1,-202.5,Sofa"]
    *lines, last = driver.json(*listing(*rows))
    assert [(s["room"], s["path"][0], s["success"]) for s in lines] == [
        ("home", [2.13, 1.07], True),
        ("flat", [5, 2], True),
        ("home", [6, 1], True),
    ]
    assert [s["target"].lower()[:4] for s in lines] == ["rubb", "anvi", "sofa"]
    assert np.degrees([s["yaw"] for s in lines]) == pytest.approx([90, 0, -67.5])
    assert [last["summary"][key] for key in ["episodes", "rooms", "unsolvable"]] == [3, 2, 0]
    with_horizons = listing(
        *(f"\n,{row}" for row in rows), header="horizon,room,x,z,rotation,target"
    )
    assert driver.json(*with_horizons, "--searches", 2, "--threads", 1)[:-1] == lines[:2]


def test_a_listed_search_errs_by_the_seed_and_its_row(driver, listing):
    command = listing(*["home,2,1,0,Kettle"] * 2)
    first, second, _ = driver.json(*command)
    assert first["path"] != second["path"]
    assert first["path"] != driver.json(*command, "--seed", 1)[0]["path"]
    assert driver.json(*listing("flat,5,2,0,Anvil", "home,2,1,0,Kettle"))[1] == second


def test_a_start_too_near_a_wall_moves_away_from_it(driver, listing):
    command = listing("home,3.952,0.75,0,Sofa", "home,4.048,0.75,0,Sofa")
    west, east, _ = driver.json(*command)
    for line, given, clear in [(west, 3.952, 3.81), (east, 4.048, 4.19)]:
        assert line["path"][0] == [given, 0.75]
        assert line["path"][1][0] == pytest.approx(clear, abs=0.005)
        assert np.hypot(*np.subtract(*line["path"][:2])) == pytest.approx(0.142, abs=0.005)
        assert line["success"]
    assert "moved 2 of the 2 starts" in driver(*command).stderr


def test_an_unsolvable_row_is_a_failure_and_is_counted(driver, listing, tmp_path):
    command = listing("home,2,1,0,Sofa", "home,2,1,0,Anvil", "home,-3,1,0,Sofa")
    _, absent, outside, last = driver.json(*command, "--png", tmp_path / "search.png")
    for line, start in [(absent, [2, 1]), (outside, [-3, 1])]:
        assert [line[key] for key in ["solvable", "success", "spl"]] == [False, False, 0]
        assert line["path"] == [start]
    assert (last["summary"]["unsolvable"], last["summary"]["success"]) == (2, pytest.approx(1 / 3))
    done = driver(*command)
    assert "line 3: the robot cannot get to a target" in done.stderr
    assert "counted as failures: 2" in done.stdout
    done = driver(*listing("home,2,1,0,Anvil"), "--png", tmp_path / "search.png", status=2)
    assert "no solvable search" in done.stderr


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("castle,2,1,0,Sofa", "no room is named 'castle'"),
        ("home,2,1,0,Piano", "target is 'Piano'"),
        ("home,2,1,north,Sofa", "rotation is 'north'"),
        ("home,2,1,0", "target is missing"),
        ("home,4,1,0,Sofa", "the robot would start touching an obstacle"),
    ],
)
def test_a_bad_row_is_named(driver, listing, row, words):
    driver.refuses(*listing("home,2,1,0,Sofa", row), saying=f"episodes.csv: line 3: {words}")


def test_python_reads_the_errands_that_the_command_runs(driver, houses, model, listing):
    command = listing("home,2.13,1.07,45,KETTLE")
    robot = foresim.Robot([foresim.Room.read(houses / f"{n}.json") for n in ["cottage", "home"]])
    mapper = robot.mapper(foresim.Predictor.load(model))
    [errand] = foresim.read_errands(command[-1], robot.rooms, mapper)
    assert errand == foresim.Errand(1, "Kettle", 2.13, 1.07, pytest.approx(np.pi / 4), 0)
    robot.start(errand)
    assert robot.result().shortest == pytest.approx(driver.json(*command)[0]["shortest"])


@pytest.mark.parametrize(
    ("house", "words"),
    [
        ({"split": "val"}, "none of its 1 rooms has the split"),
        ({"things": []}, "object"),
        ({"cells": [[28, 2]], "walls": [[6.9, 0, 6.9, 1]]}, "the robot"),
    ],
)
def test_houses_that_allow_no_search_are_explained(driver, model, tmp_path, house, words):
    out = tmp_path / "m"
    for split, command in [("train", ["train", "search", "--out", out]), ("test", ["eval", model])]:
        folder = write_house(tmp_path / split, "odd", **{"split": split, **house})
        done = driver(*command, "--rooms", folder, status=2)
        assert f"{folder}: " in done.stderr
        assert words in done.stderr
    assert not out.exists()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("train search", "needs --out"),
        ("train search --out m --tours 0", "--tours is '0'"),
        ("train search --out m --steps 5", "train search has no option --steps"),
        ("train agent --out m --tours 5", "train agent has no option --tours"),
        ("eval MODEL --search random", "expected imagine, blind, nearest or utility"),
        ("eval MODEL --searches 0", "--searches is '0'"),
        ("eval MODEL --split val", "--split needs --rooms"),
        ("eval MODEL --rooms r --split all", "expected train, val or test"),
        ("eval MODEL --rooms r --episodes e --split val", "do not go together"),
        ("eval MODEL --greedy", "is a search model, so it takes no"),
        ("eval MODEL --sensor rgb", "is a search model, so it takes no"),
        ("eval MODEL --size 8", "is a search model, so it takes no"),
        ("eval MODEL --map m --demos d", "is not a cost planner"),
        ("eval AGENT --search nearest", "is not a search model, so it takes no --search;"),
        ("eval AGENT --noise off", "is not a search model, so it takes no --noise"),
        ("eval AGENT --png p", "takes no --png"),
    ],
)
def test_mistakes_in_usage_are_explained(driver, model, command, words):
    files = {"MODEL": model, "AGENT": RELEASED / "mapper.safetensors"}
    driver.refuses(*(files.get(word, word) for word in command.split()), saying=words)
