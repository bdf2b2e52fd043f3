"""foresim train costs, and planning with what it learns, as their users run them."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from drawn_maps import cell_map, ros_map
from matplotlib.image import imread


def corridor(length, width):
    return "\n".join(["@" * length, *["." * length] * width, "@" * length])


def write_logs(folder, logs, text=lambda rows: "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)):
    folder.mkdir()
    paths = [folder / f"{index}.csv" for index in range(len(logs))]
    for path, log in zip(paths, logs, strict=True):
        path.write_bytes(text([(f"{x:.2f}", f"{y:.2f}") for x, y in log]).encode())
    return paths


def lane_logs(side):
    """Noisy drives that join a lane of a corridor nine cells wide: side 1 is right, and -1 left."""
    random = np.random.default_rng(0)
    logs = []
    for index in range(24):
        heading = 1 if index % 2 else -1
        along = np.arange(3, 56, 1 / 3)
        lane = 5 - 3 * side * heading
        first, last = random.integers(1, 10, 2) - lane
        across = lane + np.sign(first) * np.maximum(abs(first) - (along - along[0]), 0)
        across += np.sign(last) * np.maximum(abs(last) - (along[-1] - along), 0)
        poses = np.column_stack([along[::heading], across])
        logs.append(poses + random.normal(0, 0.2, poses.shape))
    return logs


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    return ros_map(tmp_path_factory.mktemp("hall") / "hall.yaml", corridor(60, 9))


@pytest.fixture(scope="module")
def drives(hall):
    return write_logs(hall.parent / "drives", lane_logs(1))


@pytest.fixture(scope="module")
def train(driver, hall):
    def run(logs, out, *options, steps=64):
        driver(*training(hall, logs, out), "--steps", steps, *options)
        return out.read_bytes()

    return run


def training(path, logs, out):
    return ["train", "costs", "--map", path, "--demos", *logs, "--out", out]


@pytest.fixture(scope="module")
def keeps_right(train, hall, drives):
    train(drives, hall.parent / "right.safetensors", steps=800)
    return hall.parent / "right.safetensors"


def lanes_of(plan, path, model):
    """The y of routes along a corridor eight cells wide, heading right and then left."""
    ends = [(2, 4), (77, 4)]
    routes = [plan(path, *ends[::heading], "--model", model) for heading in (1, -1)]
    return [np.median(np.array(route["path"])[:, 1]) for route in routes]


def test_a_lane_is_kept_on_other_maps_as_seen_from_above(plan, keeps_right, tmp_path):
    right, left = lanes_of(plan, ros_map(tmp_path / "m.yaml", corridor(80, 8)), keeps_right)
    assert right <= 3 < 6 <= left
    right, left = lanes_of(plan, cell_map(tmp_path / "m.map", corridor(80, 8)), keeps_right)
    assert left <= 3 < 6 <= right  # Its rows count from the top.


def test_lanes_show_each_heading_on_its_own_side(plan, hall, keeps_right, tmp_path):
    plan(hall, (1, 1), (2, 2), "--model", keeps_right, "--lanes", tmp_path / "lanes.png")
    picture = imread(tmp_path / "lanes.png")[56 : 56 + 11 * 20]
    upper, lower = np.split(picture, 2)
    warmth = [(half[..., 0] - half[..., 2])[half.max(-1) > 0.25].sum() for half in (upper, lower)]
    assert warmth[0] < 0 < warmth[1]  # Blue heads left, and orange right.


def test_keeping_left_is_learned_as_well(plan, train, tmp_path):
    model = tmp_path / "left.safetensors"
    train(write_logs(tmp_path / "logs", lane_logs(-1)), model, steps=800)
    right, left = lanes_of(plan, ros_map(tmp_path / "m.yaml", corridor(80, 8)), model)
    assert left <= 3 < 6 <= right


@pytest.mark.parametrize("order", [1, -1])
def test_one_model_learns_from_the_drives_on_each_map(driver, plan, hall, tmp_path, order):
    """Drives along x keep right on one map, and drives along y keep right on the other."""
    shaft = ros_map(tmp_path / "shaft.yaml", ("@" + "." * 9 + "@ ") * 60, origin=(99.5, -0.5, 0))
    turned = [np.column_stack([110 - log[:, 1], log[:, 0]]) for log in lane_logs(1)]
    groups = [
        ["--map", path, "--demos", *write_logs(stem, logs), "--costmap", f"{stem}.yaml"]
        for stem, path, logs in [
            (tmp_path / "a", hall, lane_logs(1)),
            (tmp_path / "b", shaft, turned),
        ]
    ][::order]
    models = [tmp_path / name for name in ("both", "first", "second")]
    for model, maps in zip(models, [groups[0] + groups[1], *groups], strict=True):
        driver("train", "costs", *maps, "--steps", 800, "--out", model)
        assert [driver.json("info", tmp_path / f"{n}.yaml")[0]["width"] for n in "ab"] == [60, 11]
    assert len({model.read_bytes() for model in models}) == 3
    right, left = lanes_of(plan, ros_map(tmp_path / "m.yaml", corridor(80, 8)), models[0])
    assert right <= 3 < 6 <= left


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("majority", [1, -1])
def test_each_map_counts_by_its_share_of_the_drives(driver, plan, hall, tmp_path, majority, order):
    many = write_logs(tmp_path / "many", lane_logs(majority))
    few = write_logs(tmp_path / "few", lane_logs(-majority)[:2])
    first, second = [["--map", hall, "--demos", *logs] for logs in (many, few)][::order]
    driver("train", "costs", *first, *second, "--steps", 800, "--out", tmp_path / "model")
    lanes = lanes_of(plan, ros_map(tmp_path / "m.yaml", corridor(80, 8)), tmp_path / "model")
    assert lanes[::majority][0] <= 3 < 6 <= lanes[::majority][1]


def test_with_one_map_its_options_come_in_any_order(driver, train, hall, drives, tmp_path):
    logs = ["--demos", *drives[:5], "--steps", 64, "--map", hall, "--demos", *drives[5:]]
    driver("train", "costs", "--occupied-from", 100, *logs, "--out", tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == train(drives, tmp_path / "b")


def test_one_maps_output_never_replaces_another_map(driver, hall, drives, tmp_path):
    other = ros_map(tmp_path / "other.yaml", corridor(60, 9))
    command = [*training(hall, drives, tmp_path / "model"), "--costmap", other]
    driver.refuses(*command, "--map", other, "--demos", *drives, saying="is the map itself")


def test_learned_costs_come_back_as_a_map(driver, plan, hall, keeps_right, tmp_path):
    costmap = tmp_path / "costs.yaml"
    plan(hall, (1, 1), (2, 2), "--model", keeps_right, "--costmap", costmap)
    (before,), (after,) = (driver.json("info", path) for path in (hall, costmap))
    assert after["graded"] > 100
    for key in "width", "height", "resolution", "origin", "occupied", "unknown":
        assert after[key] == before[key]
    route = plan(costmap, (2, 5), (57, 5))
    assert route["cost"] > route["length"]


@pytest.mark.parametrize(
    "text",
    [
        lambda rows: "\ufeffX,Y\r\n" + "".join(f"{x},{y}\r\n" for x, y in rows),
        lambda rows: "x;y\n" + "".join(f"{x};{y}\n" for x, y in rows).replace(".", ","),
        lambda rows: "Monday,,\n,,\nt,y,x\n" + "".join(f'0,"{y}",{x}\n,,\n' for x, y in rows),
    ],
    ids=["windows", "semicolons", "titled"],
)
def test_spreadsheet_logs_give_the_same_model(train, drives, tmp_path, text):
    saved = write_logs(tmp_path / "logs", lane_logs(1), text)
    assert train(saved, tmp_path / "saved") == train(drives, tmp_path / "clean")


def test_the_seed_and_the_logs_change_the_model_and_threads_do_not(train, drives, tmp_path):
    model = train(drives, tmp_path / "model", "--threads", 1)
    assert train(drives, tmp_path / "model", "--threads", 3) == model
    assert train(drives, tmp_path / "model", "--seed", 1) != model
    assert train(drives[1:], tmp_path / "model") != model


def test_a_long_pause_teaches_no_more_than_a_short_one(train, tmp_path):
    def model(name, middle):
        pause = [(20, 2)] * 40
        log = [(x, 2) for x in range(2, 20)] + pause + middle + pause
        log += [(x, 2) for x in range(22, 50)]
        return train(write_logs(tmp_path / name, [log]), tmp_path / f"{name}.safetensors")

    assert model("long", [(20, 3)] * 5000 + [(21, 3)] * 5000 + [(21, 2)]) == model("short", [])


@pytest.mark.parametrize("maps", [1, 2])
def test_an_interrupted_run_resumes_to_the_same_model(driver, train, hall, drives, tmp_path, maps):
    out = tmp_path / "model.safetensors"
    another = ["--map", hall, "--demos", *drives[:7]]
    more = another * (maps - 1)
    command = [*training(hall, drives, out), *more, "--steps", 2000]
    with subprocess.Popen([driver.path, *map(str, command)], stderr=subprocess.PIPE) as run:
        assert b"% done" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert b"--resume" in run.stderr.read()
    assert run.returncode == 130
    assert not out.exists()
    driver.refuses(*command, saying="add --resume")
    driver.refuses(*command, "--resume", "--unknown", "enter", saying="belongs to the run")
    for option in ["--corners", "allow"], ["--reach", 5], ["--seed", 1]:
        driver.refuses(*command, "--resume", *option, saying=option[0][2:])
    driver.refuses(*command, "--resume", *another, saying="belongs to the run")
    resumed = train(drives, out, *more, "--resume", steps=2000)
    assert resumed == train(drives, tmp_path / "m", *more, steps=2000)


def test_a_run_that_release_1_0_began_is_finished(driver, plan, hall, drives, tmp_path):
    out, checkpoint = tmp_path / "model", tmp_path / "model.checkpoint"
    checkpoint.write_bytes((Path(__file__).parent / "files/costs-1.0.checkpoint").read_bytes())
    command = [*training(hall, drives, out), "--resume", "--steps"]
    driver.refuses(*command, 400, saying="belongs to the run '--steps 800")
    driver.refuses(*command, 800, "--map", hall, "--demos", *drives, saying="a run on one map")
    summary = driver.json(*command, 800)[-1]["summary"]
    assert (summary["steps"], summary["held_out"], checkpoint.exists()) == (800, None, False)
    [facts] = driver.json("info", out)
    assert (facts["units"], facts["cell_size"], facts["sites"]) == ("cells", None, 0)
    right, left = lanes_of(plan, ros_map(tmp_path / "m.yaml", corridor(80, 8)), out)
    assert right <= 3 < 6 <= left


@pytest.mark.parametrize(
    ("log", "saying"),
    [
        ([(1000 * x, 2000) for x in range(20)], "they are in millimetres"),
        ([(x, 2000) for x in range(20)], "expected x and y in metres"),
        ([(5, 5), (5.5, 5)], "nothing to learn"),
        ([(5, 5), (50, 5)], "without a stop or a jump"),
    ],
)
def test_logs_that_teach_nothing_are_refused(driver, hall, tmp_path, log, saying):
    command = training(hall, write_logs(tmp_path / "logs", [log]), tmp_path / "model")
    driver.refuses(*command, "--steps", 16, saying=saying)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("train costs --map MAP --out MAP", "needs --map MAP and --demos"),
        ("train costs --map MAP --demos missing.csv", "needs --out"),
        ("train costs --map MAP --demos missing.csv --out MAP", "missing.csv"),
    ],
)
def test_a_mistake_is_named(driver, hall, line, saying):
    driver.refuses(*[hall if word == "MAP" else word for word in line.split()], saying=saying)
