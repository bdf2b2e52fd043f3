"""The manual's page on the forklift, and the car that it drives in IR-SIM."""

import importlib
import re

import manual
import numpy as np
import pytest
from paths import ROOT

import foresim

CAR = ROOT / "examples/hosts/irsim/car.py"

# Where the page's route, and then the shortest, cross the row of rooms with the one-way aisle.
CROSSINGS = """
shortest = foresim.Planner.shortest().terrain(site).pose_plan(footprint, 0.9).route(start, goal)
print(*(each.poses[abs(each.poses[:, 1] - 8.5).argmin(), 0] for each in (route, shortest)))
"""


def test_the_forklift_learns_the_one_way_aisle_from_a_bag_and_arrives(python, demo, tmp_path):
    (tmp_path / "demo-output").symlink_to(demo)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = python("-c", manual.script_of(ROOT / "docs/forklift.md") + CROSSINGS)
    ours, shortest = map(float, re.search(r"trips: (\S+) m, against (\S+) m", printed).groups())
    assert ours < 0.6 * shortest
    assert "Arrived after" in printed
    in_aisle = [9.5 < float(x) < 11.75 for x in printed.splitlines()[-1].split()]
    assert in_aisle == [False, True]


def test_the_car_turns_round_in_a_corridor(python, tmp_path):
    foresim.Map(np.pad(np.zeros((20, 80), np.int8), 1, constant_values=100), 0.1).write(
        tmp_path / "corridor.yaml"
    )
    printed = python(CAR, "corridor.yaml", 3, 1.1, 0, 4, 1.1, 3.14)
    assert re.search(r"reached the goal .* with [1-9] cusps", printed)


@pytest.mark.parametrize(("row", "collides"), [(10, True), (29, False)])
def test_irsim_stops_the_car_at_a_post_that_the_planner_was_not_told_of(monkeypatch, row, collides):
    monkeypatch.syspath_prepend(CAR.parent)
    car = importlib.import_module("car")
    grid = foresim.Map(np.zeros((40, 80), np.int8), 0.1, (-2, -1, 0))
    route = car.plan_on(foresim.Planner.shortest().terrain(grid)).route((0, 0, 0), (4, 0, 0))
    grid.occupancy[row, 50] = 100
    world = car.make_world(grid)
    car.place(world, (0, 0, 0))
    assert (car.follow(world, route), world.robot.collision_flag) == (not collides, collides)
