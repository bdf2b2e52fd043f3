"""foresim plan with a footprint, a turning radius or via points, as its users run it."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pytest
import shapely
from numpy.typing import NDArray
from paths import ROOT
from PIL import Image

if TYPE_CHECKING:
    from conftest import Driver

CELL = 0.05
FLOOR = (0, 0, 10, 5.6)
WALLS = [  # Left, bottom, right and top, in metres.
    *[(0, 0, 10, 0.1), (0, 5.5, 10, 5.6), (0, 0, 0.1, 5.6), (9.9, 0, 10, 5.6)],
    *[(2.2, 2.0, 3.0, 5.6), (4.6, 3.9, 8.2, 4.5)],  # Two racks.
    *[(x, 0, x + 0.2, 1.6) for x in (4.6, 5.9, 7.2, 8.5)],  # Berths, open at the top.
    *[(6.3, 0.3, 7.0, 1.3), (8.9, 0.3, 9.7, 1.3)],  # Pallets in two of them.
]
FORKLIFT = [(0.9, 0.35), (-0.3, 0.35), (-0.3, -0.35), (0.9, -0.35)]
BODY = ["--footprint", ",".join(str(number) for corner in FORKLIFT for number in corner)]
CAR = [*BODY, "--turning-radius", "0.8"]
START, BERTH = (1.1, 4.7, -1.5708), (7.95, 0.6, 1.5708)
FORWARD, BACKWARD = (0x1C, 0x7E, 0xD6), (0xF0, 0x74, 0x0F)

Line = dict[str, Any]


def write_warehouse(folder: Path, origin: tuple[float, float, float] = (0, 0, 0)) -> Path:
    greys = np.full((round(FLOOR[3] / CELL), round(FLOOR[2] / CELL)), 254, np.uint8)
    for left, bottom, right, top in np.rint(np.array(WALLS) / CELL).astype(int):
        greys[bottom:top, left:right] = 0
    Image.fromarray(greys[::-1]).save(folder / "warehouse.pgm")
    path = folder / "warehouse.yaml"
    path.write_text(
        f"image: warehouse.pgm\nresolution: {CELL}\norigin: {list(origin)}\n"
        "negate: 0\nfree_thresh: 0.196\noccupied_thresh: 0.65\n"
    )
    return path


@pytest.fixture
def warehouse(tmp_path: Path) -> Path:
    return write_warehouse(tmp_path)


def ends(start: tuple[float, ...] = START, goal: tuple[float, ...] = BERTH) -> list[str]:
    return ["--from", ",".join(map(str, start)), "--to", ",".join(map(str, goal))]


def walls() -> shapely.Geometry:
    return shapely.union_all([shapely.box(*wall) for wall in WALLS])


def check_clear(path: list[list[float]]) -> None:
    x, y, yaw = np.array(path).T[:, :, None]
    corners = x + 1j * y + np.exp(1j * yaw) * (np.array(FORKLIFT) @ [1, 1j])
    bodies = shapely.polygons(np.dstack([corners.real, corners.imag]))
    assert not shapely.intersects(bodies, walls()).any()


def check_drivable(line: Line, turning_radius: float) -> None:
    assert line["status"] == "ok"
    path, directions = np.array(line["path"]), np.array(line["directions"])
    steps = np.diff(path[:, :2], axis=0) @ [1, 1j]
    turns = np.angle(np.exp(1j * np.diff(path[:, 2])))
    assert max(abs(steps).max(), abs(turns).max()) <= 0.1
    along = steps * np.exp(-1j * (path[:-1, 2] + turns / 2))
    np.testing.assert_allclose(along, directions[1:] * abs(steps), atol=1e-7)
    assert (abs(turns) * turning_radius <= abs(steps) + 1e-9).all()
    assert line["length"] == pytest.approx(abs(steps).sum(), rel=1e-3)
    assert line["cusps"] == np.count_nonzero(np.diff(directions[directions != 0]))


def pixels_of(path: Path, colour: tuple[int, int, int]) -> int:
    pixels: NDArray[np.uint8] = np.array(Image.open(path).convert("RGB"))
    return int((pixels == colour).all(axis=2).sum())


def test_a_forklift_backs_into_a_berth(driver: Driver, warehouse: Path) -> None:
    [line] = driver.json("plan", warehouse, *ends(), *CAR)
    check_drivable(line, 0.8)
    check_clear(line["path"])
    assert (line["path"][0], line["path"][-1]) == (list(START), list(BERTH))
    assert (line["directions"][0], line["directions"][-1]) == (1, -1)
    assert "reason" not in line

    [brief] = driver.json("plan", warehouse, *ends(), *CAR, "--no-paths")
    assert brief == {name: line[name] for name in ["status", "length", "cost", "cusps"]}
    title, *rows = driver("plan", warehouse, *ends(), *CAR).stdout.splitlines()
    assert title.startswith(f"ok: {len(rows)} poses, length {line['length']:.3f} m")
    table = np.column_stack([line["path"], line["directions"]])
    np.testing.assert_array_equal(np.loadtxt(rows, delimiter=","), table)


def test_without_a_turning_radius_it_turns_on_the_spot(driver: Driver, warehouse: Path) -> None:
    [line] = driver.json("plan", warehouse, *ends((6, 2.8, 0), (6, 2.8, 1)), *BODY)
    check_drivable(line, 0)
    assert (line["length"], set(line["directions"])) == (0, {0})


def test_reversing_has_a_price_and_can_be_forbidden(driver: Driver, warehouse: Path) -> None:
    back = ["plan", warehouse, *ends((7, 2.8, 0), (6, 2.8, 0)), *CAR]
    assert driver.json(*back)[0]["cost"] == pytest.approx(1.5)
    assert driver.json(*back, "--reverse-factor", 2)[0]["cost"] == pytest.approx(2)
    [line] = driver.json("plan", warehouse, *ends(goal=(8, 2.8)), *CAR, "--reverse", "off")
    check_drivable(line, 0.8)
    assert set(line["directions"]) == {1}
    done = driver("plan", warehouse, *ends(), *CAR, "--reverse", "off", "--json", status=1)
    assert json.loads(done.stdout)["status"] == "no_route"


def test_a_margin_keeps_the_body_from_walls(driver: Driver, warehouse: Path) -> None:
    along_rack = ["plan", warehouse, *ends((3.8, 3.45, 0), (8.6, 3.45, 0)), *CAR]
    for margin, least, most in [(0, 0.09, 0.11), (0.3, 0.29, 1)]:
        path = np.array(driver.json(*along_rack, "--margin", margin)[0]["path"])
        assert least < 3.9 - 0.35 - path[len(path) // 2, 1] < most


def test_a_start_with_no_yaw_has_0_if_that_fits(driver: Driver, warehouse: Path) -> None:
    [line] = driver.json("plan", warehouse, *ends((5, 2.8), (8, 2.8)), *CAR)
    assert line["path"][0] == [5, 2.8, 0]
    [line] = driver.json("plan", warehouse, *ends(BERTH[:2], (6, 2.8)), *CAR)
    assert line["path"][0] == [*BERTH[:2], math.pi / 2]


def test_digits_suffice_far_from_the_origin(driver: Driver, tmp_path: Path) -> None:
    origin = (612345.678, 9876543.21, 0.4)
    corner, turn = complex(*origin[:2]), complex(math.cos(origin[2]), math.sin(origin[2]))

    def placed(x: float, y: float, yaw: float) -> tuple[float, float, float]:
        position = corner + turn * complex(x, y)
        return position.real, position.imag, yaw + origin[2]

    path = write_warehouse(tmp_path, origin)
    [line] = driver.json("plan", path, *ends(placed(*START), placed(*BERTH)), *CAR)
    check_drivable(line, 0.8)
    assert line["path"][-1] == list(placed(*BERTH))


@pytest.mark.parametrize(
    "text",
    [
        "[[0.9, 0.35], [-0.3, 0.35], [-0.3, -0.35], [0.9, -0.35]]",
        '"[ [0.9,0.35],\n  [-0.3,0.35],\n  [-0.3,-0.35],\n  [0.9,-0.35] ]"',
        "((.9, .35), (-.3, .35), (-.3, -.35), (.9, -.35), (.9, .35),)",
        "[0.9, 0.35, -0.3, 0.35, -0.3, -0.35, 0.9, -0.35]",
        "0.9,0.35 -0.3,0.35; -0.3 -0.35 0.9 -0.35",
    ],
)
def test_a_footprint_may_be_pasted(driver: Driver, warehouse: Path, text: str) -> None:
    command = ["plan", warehouse, *ends(goal=(4, 2.8))]
    assert driver(*command, "--footprint", text).stdout == driver(*command, *BODY).stdout


@pytest.mark.parametrize("radius", [0, 0.4])
def test_a_turning_radius_alone_steers_a_disc(
    driver: Driver, warehouse: Path, radius: float
) -> None:
    [line] = driver.json("plan", warehouse, *ends(), "--turning-radius", 0.8, "--radius", radius)
    check_drivable(line, 0.8)
    gap = shapely.distance(shapely.linestrings(np.array(line["path"])[:, :2]), walls())
    assert radius < gap < radius + 0.11


def test_a_body_passes_its_via_points_in_order(driver: Driver, warehouse: Path) -> None:
    vias = ["--via", "8.8,3", "--via", "3.8,4"]
    [line] = driver.json("plan", warehouse, *ends(), *vias, *CAR)
    check_drivable(line, 0.8)
    check_clear(line["path"])
    places = np.array(line["path"])[:, :2] @ [1, 1j]
    first, second = abs(places - (8.8 + 3j)), abs(places - (3.8 + 4j))
    assert max(first.min(), second.min()) < 1e-6
    assert first.argmin() < second.argmin()


@pytest.mark.parametrize("shape", [[], ["--smooth"]])
def test_a_point_joins_its_legs(driver: Driver, warehouse: Path, shape: list[str]) -> None:
    stops = [START[:2], (6.01, 5.01), (9.01, 3.01), BERTH[:2]]
    legs = [driver.json("plan", warehouse, *ends(*stops[i : i + 2]), *shape)[0] for i in range(3)]
    vias = ["--via", "6.01,5.01", "--via", "9.01,3.01"]
    done = driver("plan", warehouse, *ends(), *vias, *shape, "--reverse", "off", "--json")
    line = json.loads(done.stdout)
    assert line["path"] == legs[0]["path"] + legs[1]["path"][1:] + legs[2]["path"][1:]
    for measure in ["length", "cost"]:
        assert line[measure] == pytest.approx(sum(leg[measure] for leg in legs))
    assert "a yaw is ignored" in done.stderr
    assert "never reverses" in done.stderr


def test_a_point_stops_at_the_leg_that_fails(driver: Driver, warehouse: Path) -> None:
    vias = ["--via", "4,3", "--via", "6,4"]
    done = driver("plan", warehouse, *ends(), *vias, "--json", status=1)
    assert "via point 2 is a wall" in done.stderr
    assert math.dist(json.loads(done.stdout)["path"][-1], (6, 4)) < 0.2


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        (ends(start=(-3, 1)), "start_outside", "the start is off the map"),
        (ends(start=(*BERTH[:2], 0)), "start_blocked", "touches a wall at the start"),
        (ends(goal=(*BERTH[:2], 0)), "goal_blocked", "touches a wall at the goal"),
        ([*ends(), "--via", "4,3", "--via", "40,3"], "goal_outside", "via point 2 is off the map"),
        ([*ends(), "--via", "6,4.2"], "goal_blocked", "a wall at via point 1, whatever"),
        (
            [*ends((7.95, 1.2, -1.5708)), "--via", "4,3", "--reverse", "off"],
            "no_route",
            "via point 1 is not reached: the body has no room",
        ),
    ],
)
def test_a_failure_has_a_reason(
    driver: Driver, warehouse: Path, words: list[str], status: str, reason: str
) -> None:
    picture = warehouse.with_name("route.png")
    done = driver("plan", warehouse, *words, *CAR, "--json", "--png", picture, status=1)
    line = json.loads(done.stdout)
    assert (line["status"], line["path"], line["directions"]) == (status, [], [])
    assert reason in line["reason"]
    assert line["reason"] in done.stderr
    assert picture.exists()


def test_trips_have_yaws(driver: Driver, warehouse: Path) -> None:
    rows = [(START, BERTH), (BERTH, (4, 3)), ((5, 2.8), (8, 2.8, 0)), (START, (6, 4.2, 0))]
    table = warehouse.with_name("trips.csv")
    fields = [",".join(map(str, (*pose, "")[:3])) for row in rows for pose in row]
    text = "".join(
        f"{start},{goal}\n" for start, goal in zip(fields[::2], fields[1::2], strict=True)
    )
    table.write_text("from_x,from_y,from_yaw,to_x,to_y,to_yaw\n" + 3 * text)
    command = ["plan", warehouse, "--trips", table, *CAR]
    lines = driver.json(*command, "--threads", 3)
    assert lines == 3 * lines[:4] == driver.json(*command, "--threads", 1)
    assert lines[:3] == [driver.json("plan", warehouse, *ends(*row), *CAR)[0] for row in rows[:3]]
    done = driver(*command)
    assert done.stdout.splitlines()[3].endswith("the body touches a wall at the goal")
    assert "from_yaw is missing in 3 of 12 trips" in done.stderr
    assert "to_yaw" not in done.stderr
    table.write_text("from_x,from_y,from_yaw,to_x,to_y,to_heading\n5,2.8,180,8,2.8,90\n")
    notices = driver(*command).stderr
    assert "has no to_yaw" in notices
    assert "radians, not degrees" in notices


def test_a_long_scenario_keeps_its_order(driver: Driver, tmp_path: Path) -> None:
    hall, scenario = tmp_path / "hall.map", tmp_path / "hall.scen"
    hall.write_text("type octile\nheight 5\nwidth 40\nmap\n" + 5 * ("." * 40 + "\n"))
    lengths = [1 + row % 31 for row in range(300)]
    rows = "".join(f"0\thall.map\t40\t5\t3\t2\t{3 + length}\t2\t{length}\n" for length in lengths)
    scenario.write_text("version 1\n" + rows)
    lines = driver.json("plan", hall, "--scen", scenario, *CAR, "--no-paths")
    assert [line["length"] for line in lines] == pytest.approx(lengths, abs=0.01)


def test_a_model_prices_the_poses(driver: Driver, warehouse: Path, planner: Path) -> None:
    command = ["plan", warehouse, *ends(), *CAR]
    [line] = driver.json(*command, "--model", ROOT / "tests/abi/v1/files/costs.safetensors")
    check_drivable(line, 0.8)
    check_clear(line["path"])
    assert line["cost"] != pytest.approx(driver.json(*command)[0]["cost"], rel=1e-3)
    driver.refuses(*command, "--model", planner, saying="takes no --footprint")


def test_the_picture_shows_reversing(driver: Driver, warehouse: Path) -> None:
    berth, ahead = warehouse.with_name("berth.png"), warehouse.with_name("ahead.png")
    driver("plan", warehouse, *ends(), *CAR, "--png", berth)
    driver("plan", warehouse, *ends(goal=(8, 2.8)), *CAR, "--png", ahead)
    key = 120  # Each colour has a dot there.
    assert pixels_of(ahead, BACKWARD) < key < pixels_of(berth, BACKWARD) / 2
    assert pixels_of(ahead, FORWARD) > 5 * key


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["--footprint", ""], "--footprint needs a value, but is empty"),
        (["--footprint", "[]"], "the footprint is empty"),
        (["--footprint", "0,0,1,0,2,0"], "the footprint is empty"),
        (["--footprint", "1,1,-1,-1,1,-1,-1,1"], "the footprint crosses itself"),
        (["--footprint", "60,35,-60,35,-60,-35,60,-35"], "the footprint is larger than the map"),
        (["--footprint", "0,0,1,0,1"], "an odd count of numbers, 5"),
        (["--footprint", "0,0,1,,0,1,1"], "lacks a number"),
        (["--footprint", "0,0,1m,0,1,1"], "has '1m' where a number should be"),
        (["--footprint", "0,0,1,nan,1,1"], "has 'nan' where"),
        (["--footprint", "[[0,0,0],[1,0,0],[1,1,0],[0,1,0]]"], "a corner of 3 numbers"),
        ([*BODY, "--radius", "0.3"], "do not go together"),
        (["--turning-radius", "-1"], "expected 0 or more"),
        (["--turning-radius", "nan"], "--turning-radius is 'nan'"),
        ([*BODY, "--reverse", "maybe"], "expected on or off"),
        ([*BODY, "--reverse-factor", "0.5"], "expected 1 to 1000"),
        ([*BODY, "--states", "5"], "from 1024 to"),
        (["--margin", "0.1"], "--margin needs --footprint"),
        (["--via", "4,3,0"], "with no yaw"),
        ([*BODY, *257 * ["--via", "4,3"]], "the number of via points"),
    ],
)
def test_a_mistake_is_named(driver: Driver, warehouse: Path, words: list[str], saying: str) -> None:
    driver.refuses("plan", warehouse, *ends(), *words, saying=saying)


def test_mistakes_in_a_trip_are_named(driver: Driver, warehouse: Path) -> None:
    plan = ["plan", warehouse, *CAR]
    driver.refuses(*plan, *ends(start=(1, 1, math.nan)), saying="whose heading is NaN")
    driver.refuses(*plan, *ends(goal=(1, 1, math.inf)), saying="whose heading is infinite")
    driver.refuses(*plan, "--trips", "trips.csv", "--via", "4,3", saying="--via is for one route")
    assert "radians, not degrees" in driver(*plan, *ends(goal=(6, 2.8, 90))).stderr
