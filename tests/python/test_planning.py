"""foresim plan and foresim train costs, as their users run them."""

import json
import math
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread, imsave

import foresim

ROOMS = """
@@@@@@@@@@@
@.....@...@
@.....@...@
@.........@
@.....@...@
@.....@@@@@
@.....@.@.@
@@@@@@@@@@@
"""
GREYS = {".": 254, "@": 0, "?": 205, "+": 147}
MOVING_AI = [
    "AR0011SR",
    "Aftershock",
    "Berlin_0_1024",
    "Paris_1_256",
    "arena",
    "brc202d",
    "den312d",
    "maze-32-32-2",
    "maze512-1-0",
    "room-64-64-8",
    "warehouse-10-20-10-2-1",
    "warehouse-20-40-10-2-2",
]


def cell_map(path, picture):
    rows = picture.split()
    header = f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n"
    path.write_text(header + "\n".join(rows) + "\n")
    return path


def ros_map(path, picture, resolution=1, origin=(-0.5, -0.5, 0), mode="trinary", image="pgm"):
    """By default, a position is a column and a row counted from the bottom."""
    greys = np.array([[GREYS[cell] for cell in row] for row in picture.split()], np.uint8)
    image = path.with_suffix(f".{image}")
    if image.suffix == ".png":
        imsave(image, np.dstack([greys] * 3))
    else:
        image.write_bytes(b"P5 %d %d 255\n" % greys.shape[::-1] + greys.tobytes())
    path.write_text(
        f"image: {image.name}\nmode: {mode}\nresolution: {resolution}\norigin: {list(origin)}\n"
        "negate: 0\nfree_thresh: 0.196\noccupied_thresh: 0.65\n"
    )
    return path


def corridor(length, width):
    return "\n".join(["@" * length, *["." * length] * width, "@" * length])


def pair(position):
    return f"{position[0]},{position[1]}"


def colour_count(picture, colour):
    return (np.round(255 * picture[..., :3]) == list(colour.to_bytes(3, "big"))).all(-1).sum()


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
def plan(driver):
    def run(path, start, goal, *options, status=0):
        ends = ["--from", pair(start), "--to", pair(goal)]
        return json.loads(driver("plan", path, *ends, "--json", *options, status=status).stdout)

    return run


@pytest.fixture
def rooms(tmp_path):
    return cell_map(tmp_path / "rooms.map", ROOMS)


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


# ---- Routes ----


def test_a_route_goes_cell_by_cell(driver, plan, rooms):
    route = plan(rooms, (1, 3), (9, 3))
    assert route == {"status": "ok", "length": 8, "cost": 8, "path": [[x, 3] for x in range(1, 10)]}
    text = driver("plan", rooms, "--from", "1,3", "--to", "3,3").stdout
    assert text == "ok: 3 points, length 2.000 cells, cost 2.000\n1,3\n2,3\n3,3\n"


@pytest.mark.parametrize(
    ("start", "goal", "status", "end"),
    [
        ((1, 1), (9, 6), "no_route", [[9, 4]]),
        ((0, 0), (2, 2), "start_blocked", []),
        ((2, 2), (0, 4), "goal_blocked", [[1, 4]]),
        ((-1, 2), (2, 2), "start_outside", []),
        ((2, 2), (2, 8), "goal_outside", []),
    ],
)
def test_each_failure_has_its_status_and_exits_with_1(plan, rooms, start, goal, status, end):
    route = plan(rooms, start, goal, "--smooth", "--png", rooms.with_suffix(".png"), status=1)
    assert (route["status"], route["path"][-1:]) == (status, end)


def test_a_position_off_the_map_is_told_the_units(driver, tmp_path):
    path = ros_map(tmp_path / "m.yaml", ROOMS, 0.1, (-1, 2, 0))
    done = driver("plan", path, "--from", "1,3", "--to", "9,3", status=1)
    assert "from -0.95,2.05 to 0.05,2.75, in metres" in done.stderr


def test_metres_follow_the_origin_and_its_yaw(plan, tmp_path):
    path = ros_map(tmp_path / "m.yaml", ROOMS, 0.25, (-3, -2, 2))
    turn = np.array([[math.cos(2), math.sin(2)], [-math.sin(2), math.cos(2)]])
    centres = (np.array([[x, 4] for x in range(1, 10)]) + 0.5) * 0.25 @ turn + [-3, -2]
    route = plan(path, centres[0] + 0.05, centres[-1] - 0.05)
    np.testing.assert_allclose(route["path"], centres)
    assert route["length"] == pytest.approx(2)


def test_a_centre_on_an_axis_is_printed_as_zero(plan, tmp_path):
    path = ros_map(tmp_path / "m.yaml", "..... .....", 0.1, (-0.35, -0.15, 0))
    assert plan(path, (0, 0), (0, 0))["path"] == [[0, 0]]


def test_a_radius_keeps_off_walls_and_closes_narrow_doors(plan, tmp_path):
    path = ros_map(tmp_path / "m.yaml", ROOMS, 0.05, (-0.025, -0.025, 0))
    assert plan(path, (0.15, 0.2), (0.4, 0.25), "--radius", 0.025)["status"] == "ok"
    assert plan(path, (0.15, 0.2), (0.4, 0.25), "--radius", 0.03, status=1)["status"] == "no_route"
    cells = np.array(plan(path, (0.05, 0.1), (0.15, 0.25), "--radius", 0.05)["path"]) / 0.05
    np.testing.assert_allclose(cells[:2], [[1, 2], [2, 2]])


def test_a_smoothed_route_begins_and_ends_where_asked(plan, tmp_path):
    path = ros_map(tmp_path / "m.yaml", ROOMS, 0.05, (-0.025, -0.025, 0))
    route = plan(path, (0.16, 0.21), (0.41, 0.24), "--radius", 0.02, "--smooth")
    assert [route["path"][0], route["path"][-1]] == [[0.16, 0.21], [0.41, 0.24]]
    assert route["length"] == pytest.approx(np.hypot(*np.diff(route["path"], axis=0).T).sum())
    path = cell_map(tmp_path / "m.map", "... ... ...")
    assert plan(path, (0.25, 0), (2, 1.75), "--smooth")["path"] == [[0.25, 0], [2, 1.75]]


def test_a_network_that_fails_does_not_blame_the_map(driver, planner, tmp_path):
    path = cell_map(tmp_path / "m.map", " ".join(["." * 90] * 90))
    done = driver("plan", path, "--model", planner, "--from", "85,85", "--to", "1,1", status=1)
    assert "the network found no route" in done.stderr


def test_corners_and_moves(plan, tmp_path):
    path = cell_map(tmp_path / "m.map", ".@. ... ...")
    assert plan(path, (0, 0), (2, 0))["length"] == 4
    assert plan(path, (0, 0), (2, 0), "--corners", "allow")["path"] == [[0, 0], [1, 1], [2, 0]]
    assert plan(path, (0, 1), (1, 2))["length"] == pytest.approx(math.sqrt(2))
    assert plan(path, (0, 1), (1, 2), "--moves", 4)["length"] == 2


def test_unknown_cells_are_entered_only_when_asked(plan, tmp_path):
    path = ros_map(tmp_path / "m.yaml", "..?..")
    assert plan(path, (0, 0), (4, 0), status=1)["status"] == "no_route"
    assert plan(path, (0, 0), (4, 0), "--unknown", "enter")["cost"] == 3 + (1 + 2)


def test_graded_cells_cost_more_and_survive_a_costmap(plan, tmp_path):
    path = ros_map(tmp_path / "m.yaml", "..... .+++. .+++.", mode="scale")
    route = plan(path, (0, 1), (4, 1), "--costmap", tmp_path / "copy.yaml")
    assert route["path"][1:-1] == [[1, 2], [2, 2], [3, 2]]
    assert plan(tmp_path / "copy.yaml", (0, 1), (4, 1)) == route
    for graded in path, tmp_path / "copy.yaml":
        assert plan(graded, (0, 0), (1, 0))["cost"] == pytest.approx(1 + 2 * 0.5, abs=0.02)


def test_smoothing_shortens_a_route_and_touches_no_wall(plan, rooms):
    rough, smooth = (plan(rooms, (1, 6), (9, 1), *option) for option in ([], ["--smooth"]))
    assert smooth["length"] < rough["length"]
    points = np.array(smooth["path"])
    assert points[[0, -1]].tolist() == [[1, 6], [9, 1]]
    samples = np.round(np.linspace(points[:-1], points[1:], 200)).astype(int).reshape(-1, 2)
    assert {ROOMS.split()[y][x] for x, y in samples} == {"."}


# ---- Pictures ----


@pytest.mark.parametrize("kind", ["cells", "metres"])
def test_a_picture_shows_the_map_the_right_way_up(plan, rooms, tmp_path, kind):
    out = tmp_path / "route.png"
    for _ in range(2):  # A picture may replace an earlier one.
        if kind == "cells":
            plan(rooms, (1, 6), (9, 1), "--png", out)
        else:
            plan(ros_map(tmp_path / "m.yaml", ROOMS), (1, 1), (9, 6), "--png", out)
    cells = imread(out)[56:, 24:][20::40, 20::40][:8, :11]
    walls = np.array([list(row) for row in ROOMS.split()]) == "@"
    assert ((cells.max(-1) < 0.25) == walls).all()
    assert colour_count(cells[1, 9], 0xE5484D) == 1
    assert cells[1, 7].sum() > cells[1, 1].sum()


def test_lanes_show_each_heading_on_its_own_side(plan, hall, keeps_right, tmp_path):
    plan(hall, (1, 1), (2, 2), "--model", keeps_right, "--lanes", tmp_path / "lanes.png")
    picture = imread(tmp_path / "lanes.png")[56 : 56 + 11 * 20]
    upper, lower = np.split(picture, 2)
    warmth = [(half[..., 0] - half[..., 2])[half.max(-1) > 0.25].sum() for half in (upper, lower)]
    assert warmth[0] < 0 < warmth[1]  # Blue heads left, and orange right.


@pytest.mark.parametrize(
    ("option", "name"), [("--png", "m.png"), ("--lanes", "m.yaml"), ("--costmap", "m.yaml")]
)
def test_no_output_replaces_the_map(driver, tmp_path, option, name):
    path = ros_map(tmp_path / "m.yaml", ROOMS, image="png")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    ends = ["--from", "1,1", "--to", "2,2"]
    driver.refuses("plan", path, *ends, option, f"{tmp_path}/./{name}", saying="not be replaced")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


# ---- Scenarios ----


def test_a_scenario_answers_each_row_in_order(driver, rooms, tmp_path):
    scenario = tmp_path / "rooms.scen"
    rows = ["1 3 9 3 8", "1 1 9 6 5", "1 1 5 1 7"]
    scenario.write_text("version 1\n" + "".join(f"0 rooms.map 11 8 {row}\n" for row in rows))
    for path in rooms, ros_map(tmp_path / "m.yaml", ROOMS, 0.5):
        routes = driver.json("plan", path, "--scen", scenario)
        assert [route["status"] for route in routes] == ["ok", "no_route", "ok"]
        text = driver("plan", path, "--scen", scenario).stdout
        assert text.endswith("2 of 3 rows have a route, and 1 the listed length\n")
    other = cell_map(tmp_path / "other.map", "... ...")
    assert "line 2 is for a 11x8 map" in driver("plan", other, "--scen", scenario).stderr


@pytest.mark.parametrize("name", MOVING_AI)
def test_real_scenarios_have_their_listed_lengths(driver, data, tmp_path, name):
    path = data / "movingai" / f"{name}.map"
    version, *rows = Path(f"{path}.scen").read_text().strip().splitlines()
    rows = rows[:: 10 if name in ("maze512-1-0", "Berlin_0_1024") else 1]
    scenario = tmp_path / "rows.scen"
    scenario.write_text("\n".join([version, *rows]) + "\n")
    lines = [line.split() for line in driver("plan", path, "--scen", scenario).stdout.splitlines()]
    assert {line[2] for line in lines[:-1]} == {"ok"}
    listed = [float(row.split()[-1]) for row in rows]
    np.testing.assert_allclose([float(line[4]) for line in lines[:-1]], listed, rtol=0, atol=0.01)


# ---- Lists of trips ----

TRIPS = [(1, 3, 9, 3), (1, 1, 9, 6), (0, 0, 2, 2), (2, 2, 0, 4), (1, 6, 9, 1), (2, 2, 2, 80)]
STATUSES = ["ok", "no_route", "start_blocked", "goal_blocked", "ok", "goal_outside"]


def write_trips(path, trips):
    rows = [",".join(map(str, trip)) for trip in trips]
    path.write_text("\n".join(["from_x,from_y,to_x,to_y", *rows]) + "\n")
    return path


def without_paths(routes):
    return [{key: route[key] for key in ("status", "length", "cost")} for route in routes]


@pytest.fixture
def trips(tmp_path):
    return write_trips(tmp_path / "trips.csv", TRIPS)


@pytest.mark.parametrize("options", [[], ["--smooth"], ["--moves", 4], ["--radius", 0.3]])
def test_each_row_gets_the_line_that_it_would_get_alone(driver, rooms, trips, options):
    lines = driver("plan", rooms, "--trips", trips, "--json", *options).stdout.splitlines(True)
    assert [json.loads(line)["status"] for line in lines] == STATUSES
    for trip, status, line in zip(TRIPS, STATUSES, lines, strict=True):
        ends = ["--from", pair(trip[:2]), "--to", pair(trip[2:])]
        assert (
            driver("plan", rooms, *ends, "--json", *options, status=status != "ok").stdout == line
        )


def test_text_has_one_line_for_each_row(driver, rooms, trips):
    done = driver("plan", rooms, "--trips", trips)
    lines = done.stdout.splitlines()
    assert lines[0] == "line 2      ok            length      8.000  cost      8.000"
    assert [line.split()[2] for line in lines] == STATUSES
    assert "1 of 6 trips begin or end off the map" in done.stderr
    assert "from 0,0 to 10,7, in cells" in done.stderr


def test_trips_are_in_the_units_of_the_map(driver, tmp_path):
    path = ros_map(tmp_path / "m.yaml", ROOMS, 0.5, (-10, 2, 0))
    trips = write_trips(tmp_path / "trips.csv", [(-9.3, 4.2, -5.2, 4.3)])
    [route] = driver.json("plan", path, "--trips", trips)
    assert route["path"] == [[-9.25 + x / 2, 4.25] for x in range(9)]
    assert route["length"] == route["cost"] == 4


def test_a_spreadsheet_with_yaws_gives_the_same_routes(driver, rooms, trips, tmp_path):
    saved = tmp_path / "saved.csv"
    rows = [f"job;{d};{c},0;1,57;{b};{a};\r\n;;\r\n" for a, b, c, d in TRIPS]
    header = "\ufeffMonday;;\r\nName;To Y;To X;To Yaw;From Y;From X;From Yaw\r\n"
    saved.write_bytes((header + "".join(rows)).encode())
    clean = driver.json("plan", rooms, "--trips", trips)
    assert driver.json("plan", rooms, "--trips", saved) == clean
    starts, goals = foresim.read_trips(saved)
    assert starts.shape == goals.shape == (len(TRIPS), 2)
    np.testing.assert_array_equal(np.hstack([starts, goals]), TRIPS)


def test_a_bad_row_is_named_before_any_route_is_printed(driver, rooms, tmp_path):
    trips = write_trips(tmp_path / "trips.csv", [(1, 3, 9, 3), (1, 3, "dock", 3)])
    saying = "trips.csv: line 3: to_x is 'dock', expected a number"
    driver.refuses("plan", rooms, "--trips", trips, saying=saying)
    with pytest.raises(foresim.FormatError, match=saying):
        foresim.read_trips(trips)


@pytest.mark.parametrize("options", [[], ["--smooth"], ["--moves", 4], ["--model"]])
def test_no_paths_leaves_out_only_the_path(driver, rooms, trips, request, options):
    if options == ["--model"]:
        options = ["--model", request.getfixturevalue("planner")]
    command = ["plan", rooms, "--trips", trips, *options]
    assert driver.json(*command, "--no-paths") == without_paths(driver.json(*command))


def test_no_paths_on_a_single_route(driver, rooms):
    command = ["plan", rooms, "--from", "1,3", "--to", "9,3", "--no-paths"]
    assert driver(*command).stdout == "ok: 9 points, length 8.000 cells, cost 8.000\n"
    assert driver.json(*command) == [{"status": "ok", "length": 8, "cost": 8}]


def test_on_plain_ground_a_route_costs_exactly_its_length(driver, rooms, trips):
    assert all(r["cost"] == r["length"] for r in driver.json("plan", rooms, "--trips", trips))


def test_a_path_longer_than_any_buffer_is_whole(driver, tmp_path):
    path = cell_map(tmp_path / "m.map", "." * 30000)
    ends = [5, 29999, 7000, 7000, 0]
    trips = write_trips(tmp_path / "trips.csv", [(0, 0, x, 0) for x in ends])
    paths = [route["path"] for route in driver.json("plan", path, "--trips", trips)]
    assert paths == [[[x, 0] for x in range(end + 1)] for end in ends]
    lines = driver("plan", path, "--from", "0,0", "--to", "29999,0").stdout.splitlines()
    assert lines[1:] == [f"{x},0" for x in range(30000)]


@pytest.mark.parametrize("scale", [1e-5, 1e-2, 1, 1e5])
def test_numbers_are_printed_to_twelve_digits(driver, tmp_path, scale):
    """A smoothed route ends exactly where it was asked to."""
    path = ros_map(tmp_path / "m.yaml", "." * 4, 2.0 * scale, (-4.0 * scale, -1.0 * scale, 0))
    xs = np.random.default_rng(0).uniform(-3, 3, 300).tolist()
    xs += [1, 0.5, 0.9999999999996, 0.9999999999995, 1.000000000005, 1.234567890125, 2.0004]
    trips = write_trips(tmp_path / "trips.csv", [(x * scale, 0, 3.5 * scale, 0) for x in xs])
    printed = driver("plan", path, "--trips", trips, "--smooth", "--json").stdout
    assert re.findall(r"\[\[(.*?),", printed) == [f"{x * scale:.12g}" for x in xs]


@pytest.mark.parametrize(
    ("ground", "options"), [(".", []), (".", ["--moves", 4]), ("+", []), ("+", ["--radius", 0.6])]
)
def test_a_list_long_enough_for_an_index_has_the_same_costs(driver, tmp_path, ground, options):
    random = np.random.default_rng(0)
    cells = random.choice([".", ground, "@"], (30, 40), p=[0.6, 0.32, 0.08])
    path = ros_map(tmp_path / "m.yaml", " ".join(map("".join, cells)), mode="scale")
    few = random.integers(0, [40, 30, 40, 30], (90, 4)).tolist()
    alone, indexed = (
        driver.json("plan", path, "--trips", write_trips(tmp_path / "t.csv", rows), *options)
        for rows in (few, few * 40)
    )
    assert indexed == indexed[:90] * 40
    assert [r["status"] for r in indexed[:90]] == [r["status"] for r in alone]
    assert [r["cost"] for r in indexed[:90]] == pytest.approx([r["cost"] for r in alone], rel=1e-5)


# ---- Learning ----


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
        ("plan MAP", "either --from X,Y and --to X,Y, or --scen"),
        ("plan MAP --from 1,1", "either --from"),
        ("plan MAP --from 1 --to 2,2", "--from is '1'"),
        ("plan MAP --from 1,nan --to 2,2", "--from is '1,nan'"),
        ("plan MAP --from -1 -2 --to 2,2", "X,Y with no space"),
        ("plan MAP ENDS --radius -1", "expected 0 or more"),
        ("plan MAP ENDS --radius 300", "rooms.map: radius is 300"),
        ("plan MAP ENDS --corners cut", "expected forbid or allow"),
        ("plan MAP ENDS --model MAP", "rooms.map: is not a safetensors file"),
        ("plan MAP ENDS --model MAP --moves 4", "do not go together"),
        ("plan MAP ENDS --resume", "plan has no option --resume"),
        ("plan MAP --scen MAP --png MAP", "--png draws one route"),
        ("plan MAP --trips MAP --png MAP", "--png draws one route"),
        ("plan MAP --trips MAP --scen MAP", "or --trips CSV"),
        ("plan MAP --trips MAP ENDS", "or --trips CSV"),
        ("plan MAP --trips MAP", "rooms.map: has no header line"),
        ("plan missing.yaml ENDS", "missing.yaml"),
        ("train costs --map MAP --out MAP", "needs --map MAP and --demos"),
        ("train costs --map MAP --demos missing.csv", "needs --out"),
        ("train costs --map MAP --demos missing.csv --out MAP", "missing.csv"),
    ],
)
def test_a_mistake_is_named(driver, rooms, line, saying):
    words = line.replace("ENDS", "--from 1,1 --to 2,2").split()
    driver.refuses(*[rooms if word == "MAP" else word for word in words], saying=saying)
