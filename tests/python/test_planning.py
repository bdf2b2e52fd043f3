"""foresim plan, as its users run it."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest
from commands import pair
from drawn_maps import cell_map, ros_map
from matplotlib.image import imread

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


def colour_count(picture, colour):
    return (np.round(255 * picture[..., :3]) == list(colour.to_bytes(3, "big"))).all(-1).sum()


@pytest.fixture
def rooms(tmp_path):
    return cell_map(tmp_path / "rooms.map", ROOMS)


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


# ---- Mistakes ----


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
    ],
)
def test_a_mistake_is_named(driver, rooms, line, saying):
    words = line.replace("ENDS", "--from 1,1 --to 2,2").split()
    driver.refuses(*[rooms if word == "MAP" else word for word in words], saying=saying)
