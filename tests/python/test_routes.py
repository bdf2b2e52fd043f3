"""Routes in Python: shapes, batches and the index, on maps and on graphs."""

import numpy as np
import pytest

import foresim
from foresim import Planner


@pytest.fixture
def walls():
    return np.random.default_rng(0).random((90, 120)) < 0.25


def random_ends(count):
    return np.random.default_rng(1).integers(0, [120, 90], (2, count, 2))


@pytest.mark.parametrize("shape", [{}, {"turns": True}, {"smooth": True}])
def test_a_batch_holds_the_single_routes(walls, shape):
    plan = Planner.shortest().plan(walls)
    starts, goals = random_ends(2000)
    routes = plan.routes(starts, goals, **shape)
    assert len(routes) == 2000
    assert 0.3 < routes.ok.mean() < 0.7
    assert len(routes.points) > (30_000 if shape else 70_000)  # Cells fill more than one buffer.
    for index in (*range(0, 2000, 37), -1):
        batched, single = routes[index], plan.route(starts[index], goals[index], **shape)
        assert (batched.status, batched.cost) == (single.status, single.cost)
        assert np.array_equal(batched.points, single.points)
        assert [routes.lengths[index], single.cost] == pytest.approx([single.length] * 2)


def test_turns_are_the_ends_and_bends():
    route = Planner.shortest().plan(np.zeros((9, 9))).route((0, 0), (8, 3), turns=True)
    assert route.points.tolist() == [[0, 0], [3, 3], [8, 3]]


def test_an_empty_batch_is_empty_and_a_mistaken_one_is_explained(walls):
    plan = Planner.shortest().plan(walls)
    assert list(plan.routes(np.empty((0, 2)), np.empty((0, 2)))) == []
    with pytest.raises(foresim.ArgumentError, match="goals"):
        plan.routes([(0, 0), (1, 1)], [(2, 2)])
    with pytest.raises(foresim.ArgumentError, match="not both"):
        plan.route((0, 0), (1, 1), smooth=True, turns=True)


@pytest.mark.parametrize("shared", [False, True])
def test_an_index_changes_no_cost_and_is_not_used_once_stale(walls, shared):
    factors = np.random.default_rng(2).uniform(0.5, 3, walls.shape)
    owner = (Planner.shortest().terrain if shared else Planner.shortest().plan)(
        walls, costs=factors
    )
    plan = owner.plan() if shared else owner
    ends = random_ends(100)
    expected = plan.routes(*ends).costs
    with pytest.raises(foresim.OutOfMemoryError, match="needs more"):
        owner.build_index()
    assert not owner.build_index(memory=10_000_000, budget=1000)
    while not owner.build_index(budget=100_000):
        assert plan.route(ends[0, 0], ends[1, 0]).cost == expected[0]
    assert plan.routes(*ends).costs == pytest.approx(expected, rel=1e-6)
    owner.set_costs(2 * factors)
    assert plan.routes(*ends).costs == pytest.approx(2 * expected, rel=1e-6)


def test_a_plan_can_be_read_after_a_route_as_if_its_trip_were_solved():
    plan = Planner.shortest().plan(np.zeros((9, 9)))
    readers = {
        lambda: plan.goal_status: "ok",
        lambda: len(plan.path((0, 0)).points): 9,
        lambda: plan.values()[0, 0]: -8,
        lambda: plan.sample([(0, 0)])[0].tolist(): [[1, 0]],
    }
    for read, expected in readers.items():
        plan.route((0, 0), (8, 0))
        assert read() == expected


def test_a_trip_on_a_graph_agrees_with_its_plan_and_obeys_a_budget():
    random = np.random.default_rng(0)
    graph = foresim.Graph(2 * np.arange(301), random.integers(300, size=600))
    rewards = -random.uniform(0, 1, 600)
    trip, goal = graph.trip(rewards), int(graph.targets[0])
    values = graph.plan().solve(np.where(np.arange(300) == goal, 0, -np.inf), rewards)
    waits = 0
    for start in range(300):
        while (nodes := trip.route(start, goal, budget=5)) is None:
            waits += 1
        assert trip.reward == pytest.approx(values[start])
        assert nodes[[0, -1]].tolist() == [start, goal] if len(nodes) else np.isinf(trip.reward)
    assert waits > 300
    trip.edge_rewards[:] = -np.inf
    assert len(trip.route(0, goal)) == 0


@pytest.mark.parametrize("shape", [{"turns": True}, {"smooth": True}])
def test_a_way_out_of_inflated_cells_is_allowed_in_any_shape(shape):
    cells = np.zeros((5, 12), np.uint8)
    cells[:, :3] = 253
    plan = Planner.shortest().plan(cells, encoding="costmap")
    assert plan.measure(plan.route((0, 2), (10, 2), **shape).points) == pytest.approx((10, 10))
    assert plan.path((0, 2), smooth=True).cost == pytest.approx(10)


def test_a_curve_to_its_own_start_is_one_point():
    plan = Planner.shortest().plan(np.zeros((9, 9)))
    assert plan.route((3.2, 3.1), (3.2, 3.1), smooth=True).points.tolist() == [[3.2, 3.1]]


def test_a_start_that_moves_gets_its_own_substitute_for_a_blocked_goal():
    walls = np.zeros((100, 100), bool)
    walls[40:61, 40:61] = True
    plan = Planner.shortest().plan(walls)
    plan.route((0, 0), (1, 1))
    plan.set_trip((5, 20), (50, 50))
    assert not plan.solve(110)
    plan.set_trip((70, 50), (50, 50))
    while not plan.solve(20):
        pass
    assert plan.path((70, 50)).points[-1].tolist() == [61, 50]


def test_very_dear_cells_do_not_make_an_indexed_route_wander():
    factors = np.ones((60, 100))
    factors[:, 30:50] = 1e6
    plan = Planner.shortest().plan(np.zeros((60, 100)), costs=factors)
    length = plan.route((24, 13), (79, 40)).length
    plan.build_index(memory=10_000_000)
    plan.route((0, 0), (1, 1))
    assert plan.route((24, 13), (79, 40)).length == length
