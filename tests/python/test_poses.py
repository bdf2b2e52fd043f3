"""Pose plans in Python. The C suites check the routes' geometry."""

import threading

import numpy as np
import pytest

import foresim

CART = [(0.6, 0.35), (-0.6, 0.35), (-0.6, -0.35), (0.6, -0.35)]
WEST, EAST = (2, 1.5, 1), (8, 1.5, -2)


@pytest.fixture
def terrain():
    walls = np.zeros((80, 100), np.uint8)
    walls[:45, 48:52] = 1
    return foresim.Planner.shortest().terrain(walls, resolution=0.1)


def test_a_route_has_exact_ends_and_directions(terrain):
    route = terrain.pose_plan(CART, turning_radius=0.8).route(WEST, EAST, via=[(5, 7)])
    assert route
    assert (tuple(route.poses[0]), tuple(route.poses[-1])) == (WEST, EAST)
    assert np.hypot(*(route.poses[:, :2] - (5, 7)).T).min() < 1e-9
    steps = np.diff(route.poses[:, :2], axis=0)
    ahead = steps[:, 0] * np.cos(route.poses[1:, 2]) + steps[:, 1] * np.sin(route.poses[1:, 2])
    assert np.array_equal(np.sign(ahead), route.directions[1:])
    assert route.length == pytest.approx(np.hypot(*steps.T).sum(), rel=1e-3)
    assert route.cost > route.length


def test_a_failure_says_where_and_why(terrain):
    plan = terrain.pose_plan(CART)
    route = plan.route(WEST, EAST[:2], via=[(2, 6), (5, 2)])
    assert not route
    assert (route.status, route.stop, route.poses.shape) == ("goal_blocked", 2, (0, 3))
    assert "via point" in route.reason
    assert plan.fits([WEST, (5, 2, 0), (-1, 0, 0)]).tolist() == [True, False, False]


def test_budgets_and_new_walls(terrain):
    plan = terrain.pose_plan(CART, turning_radius=0.8, reverse=False)
    plan.set_trip(WEST, EAST)
    calls = 1
    while not plan.solve(2000):
        calls += 1
    assert calls > 5
    assert np.array_equal(plan.path().poses, plan.route(WEST, EAST).poses)
    terrain.set_map(np.ones((35, 1), np.uint8), at=(50, 45))
    assert (plan.path().status, plan.path().length) == ("in_progress", 0)
    assert plan.solve()
    assert "as wide as the body" in plan.path().reason


def test_threads_plan_while_the_map_changes(terrain):
    routes = []

    def drive():
        plan = terrain.pose_plan(CART, states=4096)
        routes.extend(plan.route(WEST, EAST) for _ in range(5))

    threads = [threading.Thread(target=drive) for _ in range(2)]
    for thread in threads:
        thread.start()
    for tick in range(20):
        terrain.set_map(np.full((1, 1), tick % 2, np.uint8), at=(99, 79))
    for thread in threads:
        thread.join()
    assert [route.status for route in routes] == ["ok"] * 10


@pytest.mark.parametrize(
    ("footprint", "words"),
    [
        ([], "empty"),
        ([(1, 1), (-1, -1), (1, -1), (-1, 1)], "crosses itself"),
        (np.multiply(CART, 1000), "larger than the map"),
        ([0.6, 0.35, -0.6], "shape"),
    ],
)
def test_a_bad_footprint_is_named(terrain, footprint, words):
    with pytest.raises(foresim.ArgumentError, match=words):
        terrain.pose_plan(footprint)


def test_a_bad_trip_is_named(terrain):
    plan = terrain.pose_plan(CART)
    with pytest.raises(foresim.ArgumentError, match="heading of goal is NaN"):
        plan.route(WEST, (8, 1.5, np.nan))
    with pytest.raises(foresim.ArgumentError, match="start has the shape"):
        plan.route(WEST[:2], EAST)


def test_a_footprint_may_be_nav2s_text_and_degrees_are_doubted(terrain):
    plan = terrain.pose_plan("[[0.6, 0.35], [-0.6, 0.35], [-0.6, -0.35], [0.6, -0.35]]")
    assert plan.route(WEST, EAST).length == terrain.pose_plan(CART).route(WEST, EAST).length
    with pytest.warns(UserWarning, match="90 is read as radians"):
        plan.set_trip(WEST, (8, 1.5, 90))
    with pytest.raises(foresim.ArgumentError, match="same unit"):
        terrain.pose_plan(CART, turning_radius=800)
