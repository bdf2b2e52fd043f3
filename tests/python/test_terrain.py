"""Terrains in Python: plans that share one, under changes, threads, Ctrl-C and a fork."""

import gc
import itertools
import multiprocessing
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import foresim
from foresim import Planner, Trainer

SIDE = 70
WAIT = 60  # Seconds, after which a thread is taken to be stuck.


def walls_with_door(row):
    walls = np.zeros((SIDE, SIDE), np.uint8)
    walls[:, 35] = 1
    walls[row : row + 5, 35] = 0
    return walls


def door_of(route):
    """The first row of the door that a route takes, if doors begin at multiples of ten."""
    return int(route.points[route.points[:, 0] == 35][0, 1]) // 10 * 10


def learned(seed, **config):
    planner = Planner.costs(reach=6, **config)
    planner.weights = np.random.default_rng(seed).normal(0, 0.3, planner.weights.size)
    return planner


def facts(route):
    return route.status, route.points.tolist(), route.length, route.cost


@pytest.mark.parametrize("smooth", [False, True])
def test_a_shared_plan_answers_as_one_with_its_own_map_after_each_change(smooth):
    random, planner = np.random.default_rng(0), learned(0, channels=1)
    options = {
        "resolution": 0.5,
        "origin": (3, -2, 0),
        "radius": 0.4,
        "costs": np.ones((SIDE, SIDE)),
        "allowed_moves": np.full((SIDE, SIDE), 255),
        "features": np.zeros((SIDE, SIDE)),
    }
    terrain, own = (
        make(walls_with_door(10), **options) for make in (planner.terrain, planner.plan)
    )
    shared, costs = terrain.plan(), set()
    for setter, *arguments in [
        ("set_map", walls_with_door(50)),
        ("set_map", np.ones((4, 30)), (0, 30)),
        ("set_costs", random.uniform(1, 3, (SIDE, SIDE))),
        ("set_allowed_moves", np.full((SIDE, 9), 15), (40, 0)),
        ("set_features", random.normal(size=(SIDE, SIDE))),
    ]:
        for holder in terrain, own:
            getattr(holder, setter)(*arguments)
        route = shared.route((5, 0), (35, 1), smooth)
        assert route
        assert facts(route) == facts(own.route((5, 0), (35, 1), smooth))
        costs.add(route.cost)
    assert len(costs) == 5


def test_a_vin_and_a_front_end_work_on_a_terrain():
    image = np.random.default_rng(0).normal(size=(48, 64))
    for planner in Planner.vin().with_front_end(), Planner.shortest().with_front_end():
        terrain, own = planner.terrain(np.zeros((6, 8))), planner.plan(np.zeros((6, 8)))
        shared = terrain.plan()
        for scale in 1, -2:
            for holder, plan in (terrain, shared), (own, own):
                holder.set_image(scale * image)
                plan.set_goals((1, 1))
                plan.solve()
            np.testing.assert_array_equal(shared.values(), own.values())


@pytest.mark.parametrize("by", ["assignment", "training"])
def test_new_weights_reach_a_shared_plan_even_after_its_terrain_is_closed(by):
    planner = learned(0)
    with planner.terrain(walls_with_door(10)) as terrain:
        plan = terrain.plan()
    before = plan.costs()
    if by == "assignment":
        planner.weights = learned(1).weights
    else:
        trainer = Trainer.following(planner)
        assert trainer.follow(plan, [[(x, 1 + x % 7) for x in range(30)]])
        trainer.apply(0.1)
    fresh = planner.plan(walls_with_door(10))
    assert facts(plan.route((1, 1), (60, 60))) == facts(fresh.route((1, 1), (60, 60)))
    assert not np.array_equal(plan.costs(), before)
    for call in terrain.plan, terrain.update, lambda: terrain.set_map(walls_with_door(0)):
        with pytest.raises(foresim.StateError, match="terrain is closed"):
            call()


def test_a_terrain_is_freed_with_its_last_plan():
    plan = Planner.shortest().terrain(walls_with_door(10)).plan()
    terrain = weakref.ref(plan._terrain)
    gc.collect()
    assert plan.route((1, 1), (60, 1))
    del plan
    assert terrain() is None


@pytest.mark.parametrize("budget", [0, 1, 500])
def test_a_budgeted_solve_ends_without_a_call_to_update(budget):
    terrain = learned(0).terrain(walls_with_door(10))
    plan = terrain.plan()
    plan.set_goals((60, 1))
    for door in 10, 50:
        terrain.set_map(walls_with_door(door))
        assert next(frame for frame in range(100_000) if plan.solve(budget)) > 3
        assert door_of(plan.path((1, 1))) == door


def test_a_budgeted_update_takes_several_frames_and_the_crowd_is_steered_meanwhile():
    terrain = learned(0).terrain(walls_with_door(10))
    plan = terrain.plan()
    plan.set_goals((60, 1))
    plan.solve()
    terrain.set_map([[1]], at=(32, 32))
    frames = 0
    while not terrain.update(100):
        frames += 1
        assert plan.sample([(1, 1)])[0].any()
    assert frames > 1


@pytest.mark.parametrize("shared", [False, True])
def test_a_smooth_path_has_a_cost_while_the_map_is_being_updated(shared):
    planner = Planner.shortest()
    holder = (planner.terrain if shared else planner.plan)(walls_with_door(10))
    plan = holder.plan() if shared else holder
    plan.set_goals((60, 1))
    plan.solve()
    holder.set_map([[1]], at=(60, 60))
    smooth, cells = plan.path((1, 1), smooth=True), plan.path((1, 1))
    assert smooth
    assert smooth.length <= smooth.cost + 1e-4
    assert smooth.cost == pytest.approx(smooth.length)
    assert smooth.cost < cells.cost


@pytest.mark.parametrize("shape", [(1, 5000), (1500, 1500)])
def test_long_routes_and_large_maps(shape):
    plan = Planner.shortest().terrain(np.zeros(shape, bool)).plan()
    short = plan.route((0, 0), (2, 0))
    for smooth, count in (True, 2), (False, shape[1]):
        route = plan.route((0, 0), (shape[1] - 1, 0), smooth)
        assert (len(route.points), route.length, route.cost) == (count, *[shape[1] - 1] * 2)
    plan.route((9, 0), (7, 0))
    assert short.points.tolist() == [[0, 0], [1, 0], [2, 0]]


@pytest.mark.parametrize(
    "start", [[1, 2], (1.0, np.int8(2)), np.array([1, 2], ">f4"), range(1, 3), (True, np.array(2))]
)
def test_any_form_of_a_position_gives_the_same_route(start):
    route = Planner.shortest().plan(np.zeros((4, 4))).route(start, (2, 2))
    assert route.points.tolist() == [[1, 2], [2, 2]]


def test_the_origin_moves_and_the_walls_stay_in_the_world():
    terrain = Planner.shortest().terrain(walls_with_door(10), resolution=1, origin=(-0.5, -0.5, 0))
    plan = terrain.plan()
    plan.route((20, 20), (50, 20))
    before = plan.path((20, 20))
    terrain.set_origin((9.5, 4.5))
    assert plan.origin == terrain.origin == (9.5, 4.5, 0)
    assert plan.solve()
    assert facts(plan.path((20, 20))) == facts(before)
    assert plan.route((5, 20), (50, 20)).status == "start_outside"
    assert plan.route((50, 20), (75, 20)).status == "goal_blocked"
    terrain.set_map(np.zeros((SIDE, 10)), at=(60, 0))
    assert plan.route((50, 20), (75, 20)).length == 25


def test_questions_about_walls_need_no_update():
    terrain = Planner.shortest().terrain(np.zeros((SIDE, SIDE)), radius=1)
    terrain.set_map(walls_with_door(10))
    assert terrain.nearest_free((20.25, 30)) == (20.25, 30)
    assert terrain.nearest_free((34.9, 30)) == (33, 30)
    assert terrain.nearest_free((34.9, 30), within=1) is None
    assert terrain.line_of_sight((30, 12), (40, 12)) == foresim.LineOfSight("ok", 10)
    stopped = terrain.line_of_sight((30, 30), (40, 30))
    assert (bool(stopped), stopped.status) == (False, "no_route")
    assert stopped.distance == pytest.approx(3.5, abs=0.01)
    assert terrain.line_of_sight((35, 30), (40, 30)).status == "start_blocked"
    places = [(30, 30), (35, 30), (-9, 0), (15, 30)]
    assert terrain.wall_distances(places, within=8).tolist() == [4.5, 0, 0, 8]
    assert terrain.wall_distances([(15, 30)]).tolist() == [15.5]  # The map's edge.


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda t: t.plan().set_map(walls_with_door(0)), foresim.StateError, "on the terrain"),
        (lambda t: t.plan().solve(), foresim.StateError, "no goal"),
        (lambda t: t.plan().route((0, np.nan), (1, 1)), ValueError, "from"),
        (lambda t: t.plan().route((0, 1, 2), (1, 1)), ValueError, "start has the shape"),
        (lambda t: t.plan().route((0, 1), "12"), TypeError, "goal holds"),
        (lambda t: t.plan().route((0, 1), b"12"), TypeError, "goal holds"),
        (lambda t: t.plan().solve(-1), ValueError, "budget is -1"),
        (lambda t: t.update(0.5), TypeError, "budget is 0.5"),
        (lambda t: t.set_origin((1, 1)), foresim.StateError, "no resolution"),
        (lambda t: t.set_costs(np.ones(t.shape)), foresim.StateError, "no cost_planes"),
        (lambda t: t.nearest_free((1, 1), -1), ValueError, "is -1"),
    ],
)
def test_mistakes_are_explained(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(Planner.shortest().terrain(walls_with_door(10)))


# ---- Threads ----


def pause_inside_route(plan, pause):
    """Call `pause` where the library would search, with whatever locks a search holds."""
    search = plan._routes.route
    plan._routes.route = lambda *arguments: (pause(), search(*arguments))[1]


def test_plans_search_at_once_even_just_after_a_change():
    terrain = Planner.shortest().terrain(walls_with_door(10))
    plans, meeting = [terrain.plan() for _ in range(3)], threading.Barrier(3)
    for plan in plans:
        pause_inside_route(plan, lambda: meeting.wait(WAIT))
    with ThreadPoolExecutor(3) as pool:
        for door in 20, 50:
            terrain.set_map(walls_with_door(door))
            assert set(pool.map(lambda p: door_of(p.route((1, 1), (60, 1))), plans)) == {door}


@pytest.mark.parametrize("change", ["map", "origin", "weights"])
def test_a_change_waits_for_a_search(change):
    planner = learned(0)
    terrain = planner.terrain(walls_with_door(10), resolution=1, origin=(-0.5, -0.5, 0))
    plan, turns = terrain.plan(), threading.Barrier(2)
    expected = facts(plan.route((1, 1), (60, 1)))
    pause_inside_route(plan, lambda: (turns.wait(WAIT), turns.wait(WAIT)))
    changes = {
        "map": lambda: terrain.set_map(walls_with_door(50)),
        "origin": lambda: terrain.set_origin((9.5, -0.5)),
        "weights": lambda: setattr(planner, "weights", learned(1).weights),
    }
    with ThreadPoolExecutor(2) as pool:
        search = pool.submit(plan.route, (1, 1), (60, 1))
        turns.wait(WAIT)
        changing = pool.submit(changes[change])
        threading.Event().wait(0.2)  # Time for a change that does not wait to show itself.
        has_waited = not changing.done()
        turns.wait(WAIT)
        assert has_waited
        assert facts(search.result(WAIT)) == expected
        changing.result(WAIT)


def test_a_change_that_slips_in_after_an_update_is_taken_up():
    terrain = Planner.shortest().terrain(walls_with_door(10))
    plan, update, doors = terrain.plan(), terrain._update, [50]

    def update_and_lose_the_race():
        update()
        if doors:
            terrain.set_map(walls_with_door(doors.pop()))

    terrain._update = update_and_lose_the_race
    plan.set_goals((60, 1))
    assert plan.solve()
    assert door_of(plan.path((1, 1))) == 50


def test_threads_never_see_half_a_change():
    planner = learned(0)
    maps, weights = [walls_with_door(10), walls_with_door(50)], [planner.weights, -planner.weights]
    expected = []
    for walls, planner.weights in itertools.product(maps, weights):
        expected.append(facts(planner.plan(walls).route((1, 1), (60, 60))))
    terrain = planner.terrain(maps[0])

    def work(role):
        plan = terrain.plan()
        for step in range(150):
            if role == 0:
                terrain.set_map(maps[step % 2])
                terrain.update(500)
            elif role == 1:
                planner.weights = weights[step % 2]
            elif role == 2:
                plan = terrain.plan()
            assert facts(plan.route((1, 1), (60, 60))) in expected

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(work, range(5), timeout=10 * WAIT))


def test_ctrl_c_in_an_update_leaves_nothing_locked_or_lost(monkeypatch):
    terrain = learned(0).terrain(walls_with_door(50))
    plan, check = terrain.plan(), foresim._shared_map.check

    def interrupt(status):
        assert check(status) == foresim.abi.FORESIM_IN_PROGRESS
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(foresim._shared_map, "SLICE", 100)
        patch.setattr(foresim._shared_map, "check", interrupt)
        with pytest.raises(KeyboardInterrupt):
            plan.route((1, 1), (60, 1))
    with ThreadPoolExecutor(1) as pool:
        assert door_of(pool.submit(plan.route, (1, 1), (60, 1)).result(WAIT)) == 50


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_closes_only_the_plan_that_was_searching():
    terrain = Planner.shortest().terrain(walls_with_door(10))
    busy, idle, turns = terrain.plan(), terrain.plan(), threading.Barrier(2)
    pause_inside_route(busy, lambda: (turns.wait(WAIT), turns.wait(WAIT)))

    def use_all():
        terrain.set_map(walls_with_door(50))
        assert door_of(idle.route((1, 1), (60, 1))) == 50
        with pytest.raises(foresim.StateError, match="forked"):
            busy.values()

    threading.Thread(target=busy.route, args=[(1, 1), (60, 1)]).start()
    child = multiprocessing.get_context("fork").Process(target=use_all, daemon=True)
    turns.wait(WAIT)
    child.start()
    turns.wait(WAIT)
    child.join(WAIT)
    assert child.exitcode == 0


def test_a_path_is_straightened_unless_it_is_not_allowed():
    walls = np.zeros((9, 9), bool)
    walls[8, 4] = True
    plan = foresim.Planner.shortest().plan(walls)
    cells = plan.route((0, 0), (8, 3)).points
    assert (plan.straighten(cells).tolist(), len(cells)) == ([[0, 0], [8, 3]], 9)
    through_the_wall = [[0, 8], [2, 8], [8, 8]]
    assert plan.straighten(through_the_wall).tolist() == through_the_wall
