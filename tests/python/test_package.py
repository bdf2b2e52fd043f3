"""The Python layer: conversions, errors, pickling, threads and the collector."""

import copy
import gc
import itertools
import multiprocessing
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import load_file

import foresim
from foresim import Env, Imagination, Planner, Policy, Trainer

WALLS = np.array([[0, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0]])


def small_run(slots=8, **options):
    env = Env.objectnav(foresim.generate_rooms(4), slots, training=True)
    policy = Policy.for_env(env, encoder_size=16, state_size=12, **options)
    return env, policy, Trainer.actor_critic(policy, env)


def update(env, trainer, seed):
    env.reset(seed)
    trainer.collect(env)
    trainer.backward()
    trainer.apply(0.01)


@pytest.mark.parametrize(
    "grid",
    [
        WALLS.tolist(),
        WALLS.astype(bool),
        WALLS.astype(">f8"),
        np.asfortranarray(WALLS.astype(np.uint8)),
        WALLS.repeat(2, 1).astype(np.uint8)[:, ::2],
        foresim.Map(100 * WALLS),
    ],
)
def test_any_form_of_a_map_gives_the_same_route(grid):
    route = Planner.shortest().plan(grid).route((0, 0), (3, 0))
    assert route.points.tolist() == [[0, 0], [1, 1], [1, 2], [2, 2], [3, 2], [3, 1], [3, 0]]
    assert route.length == pytest.approx(5 + 2**0.5) == route.cost


def test_a_route_that_fails_is_false_and_says_why():
    plan = Planner.shortest().plan(WALLS)
    plan.set_map([[1]], at=(2, 2))
    route = plan.route((0, 0), (3, 0))
    assert (bool(route), route.status, route.points[-1].tolist()) == (False, "no_route", [1, 0])
    assert plan.route((9, 0), (3, 0)).status == "start_outside"


def test_an_origin_may_be_an_array():
    plan = Planner.shortest().plan(WALLS, resolution=2, origin=np.array([10, 20, 0]))
    assert plan.to_positions([(0, 0)]).tolist() == [[11, 21]]


def test_a_spent_budget_is_not_an_endless_one():
    plan = Planner.shortest().plan(np.zeros((50, 50)))
    plan.set_goals((0, 0))
    assert not plan.solve(0)


def test_the_goal_status_says_whose_answers_a_plan_gives():
    plan = Planner.shortest().plan(np.pad(np.zeros((50, 50)), 1, constant_values=1))
    statuses = []
    for goal, budget in ((1, 1), None), ((9, 9), 1), ((0, 0), None), ((99, 0), None):
        plan.set_goals(goal)
        plan.solve(budget)
        statuses.append(plan.goal_status)
    assert statuses == ["ok", "in_progress", "goal_blocked", "goal_outside"]


def test_layers_budgets_and_crowds():
    east_only = np.full((3, 4), 255)
    east_only[2, 2] = 1 << foresim.MOVES.index((1, 0))
    plan = Planner.shortest().plan(WALLS, costs=np.full((3, 4), 2), allowed_moves=east_only)
    assert plan.route((3, 0), (0, 0)).status == "no_route"
    plan.set_goals([(3, 0), (3, 1)])
    assert sum(1 for _ in iter(lambda: plan.solve(1), True)) > 1
    directions, values = steering = plan.sample([(2, 2), (3, 0), (-4, 0)])
    assert (steering.status, plan.sample([(2, 2)]).status) == ("start_outside", "ok")
    assert (directions.tolist(), values.tolist()) == ([[1, 0], [0, 0], [0, 0]], [-4, 0, -np.inf])
    d_values = np.zeros((3, 4))
    d_values[2, 2] = 1
    assert np.argwhere(plan.backward(d_values) == -1).tolist() == [[1, 3], [2, 3]]


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: Planner.shortest().plan(100 * WALLS), ValueError, "needs an encoding"),
        (lambda: Planner.shortest().plan(255 * WALLS, encoding="occupancy"), ValueError, "255"),
        (lambda: Planner.shortest().plan(WALLS, radius=-1), foresim.ArgumentError, "radius is -1"),
        (lambda: Planner.shortest().plan(WALLS).values(), foresim.StateError, "not solved"),
        (lambda: Planner.shortest().plan("site.yaml"), TypeError, "Map.read"),
        (lambda: Planner.shortest().plan(WALLS, origin=(1, 2)), ValueError, "origin has the shape"),
        (lambda: Planner.vin().plan(WALLS, radius=1), foresim.UnsupportedError, "no radius"),
        (lambda: Planner.costs(hiden=3), TypeError, "there are moves"),
        (lambda: Planner.costs(hidden=2**32 + 4), ValueError, "hidden is 4294967300"),
        (lambda: Planner.load("absent"), OSError, "absent"),
        (lambda: Planner.from_bytes(b"x" * 99), foresim.FormatError, "safetensors|header"),
        (lambda: Env.gridworld().step([0.5]), ValueError, "0.5, which is no int32"),
        (lambda: Env.gridworld().reset(-1), ValueError, "seed is -1, expected 0 or more"),
        (lambda: Policy(3, 2).agents().act(np.zeros(3)), ValueError, r"expected \(1, 3\)"),
        (lambda: Policy(3, 2).agents().act([[0, np.nan, 0]]), ValueError, "NaN"),
        (lambda: Trainer.actor_critic(Planner.vin()), TypeError, "expected a Policy"),
        (lambda: Trainer.following(Planner.costs()).act([[0]]), ValueError, "made for following"),
        (lambda: pickle.dumps(Planner.shortest().plan(WALLS)), TypeError, "cannot be pickled"),
    ],
)
def test_mistakes_are_explained(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def everything():
    env, policy, trainer = small_run(2)
    env.reset(0)
    plan = Planner.costs(channels=1).plan(
        WALLS, costs=WALLS + 1, allowed_moves=WALLS, features=WALLS
    )
    plan.route((0, 0), (1, 1))
    terrain = Planner.costs().terrain(WALLS, resolution=1)
    imagination = Imagination(3, 2)
    robot = foresim.Robot(env.rooms)
    predictor = foresim.Predictor(robot.classes[:2])
    trainers = [
        trainer,
        Trainer.imitation(Planner.vin(), 4, 3),
        Trainer.following(Planner.costs()),
        Trainer.foresight(imagination),
        Trainer.hindsight(predictor, replay_size=8),
    ]
    maps = [plan, terrain, terrain.plan(), predictor, robot, robot.mapper(predictor, size=16)]
    return [env, policy, policy.agents(2), *maps, imagination, foresim.GridWorld(4), *trainers]


@pytest.mark.parametrize("closed", [False, True])
def test_no_argument_crashes_a_method(closed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd = [
        None,
        -1,
        2**40,
        1.5,
        "x",
        b"\0",
        [],
        np.zeros((2, 2))[::-1],
        np.ones((3, 4), "i8"),
        np.zeros(3, object),
        Planner.vin(),
    ]
    refused = 0
    for handle in everything():
        if closed:
            handle.close()
        names = [n for n in dir(type(handle)) if n[0] != "_" and n not in ("close", "evaluate")]
        for name, count in itertools.product(names, range(3)):
            for arguments in itertools.product(odd, repeat=count):
                try:
                    getattr(handle, name)(*arguments)
                except (foresim.Error, TypeError, ValueError, AttributeError):
                    refused += 1
    assert refused > 10_000


def test_a_closed_handle_says_so_and_its_children_live_on():
    env, policy, trainer = small_run()
    agents = policy.agents(8)
    for parent in (policy, *env.rooms):
        parent.close()
    with pytest.raises(foresim.StateError, match="policy is closed"):
        policy.save("never")
    del policy
    gc.collect()
    update(env, trainer, 0)
    env.reset(1)
    assert (agents.play(env) != foresim.Outcome.RUNNING).all()


@pytest.mark.parametrize(
    "make",
    [
        Planner.shortest,
        Planner.costs,
        Planner.vin,
        lambda: Imagination(5, 2),
        lambda: foresim.Predictor(["Sofa", "Mug"]),
        lambda: Policy(80, 3, image=(5, 5, 3), goal_size=2),
    ],
)
def test_models_pickle_and_open_with_safetensors(make, tmp_path):
    model = make()
    model.weights = np.random.default_rng(0).normal(size=model.weights.size)
    for other in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert (type(other), other.config) == (type(model), model.config)
        assert other.weights.tobytes() == model.weights.tobytes()
    model.save(tmp_path / "model")
    fresh = make()
    fresh.load_state_dict(load_file(tmp_path / "model"))
    assert fresh.to_bytes() == model.to_bytes()


def test_a_bad_state_dict_changes_nothing():
    planner = Planner.vin()
    before = planner.to_bytes()
    ones = {name: np.ones_like(tensor) for name, tensor in planner.state_dict().items()}
    for bad in [{"w": ones["w"].T}, {"w": np.nan * ones["w"]}, {"v": 1}]:
        with pytest.raises(ValueError, match=r"[vw]"):
            planner.load_state_dict(ones | bad)
    assert planner.to_bytes() == before


def test_a_pickled_trainer_goes_on_with_the_same_bits():
    env, policy, trainer = small_run()
    update(env, trainer, 0)
    other_env, other_policy, other = pickle.loads(pickle.dumps((env, policy, trainer)))
    assert other.model is other_policy
    update(env, trainer, 1)
    update(other_env, other, 1)
    assert other_policy.to_bytes() == policy.to_bytes()
    assert other_env.take_score() == env.take_score()


def test_envs_and_agents_pickle_in_mid_episode():
    env, policy, _ = small_run()
    agents = policy.agents(8)
    env.reset(2**100)
    env.step(agents.act(*env.observe()))
    other_env, others = pickle.loads(pickle.dumps((env, agents)))
    assert agents.play(env).tolist() == others.play(other_env).tolist()
    assert np.array_equal(agents.states(), others.states())
    assert np.array_equal(env.observe()[0], other_env.observe()[0])
    other_env.reset(2**101)
    env.reset(2**100)
    assert not np.array_equal(env.observe()[0], other_env.observe()[0])


def test_a_python_loop_gives_the_bits_of_collect():
    class Hidden:
        def __init__(self, env):
            self.shape, self.reset, self.observe, self.step = (
                env.shape,
                env.reset,
                env.observe,
                env.step,
            )

    (env, policy, trainer), (_, other_policy, other) = small_run(), small_run()
    update(env, trainer, 3)
    update(Hidden(env), other, 3)
    assert other_policy.to_bytes() == policy.to_bytes()


def test_threads_never_see_half_an_update():
    policy = Policy(4, 3, encoder_size=512, state_size=256, imagine=False)
    versions = [policy.weights, -policy.weights]

    def logits(agents):
        agents.reset()
        agents.act(np.ones((1, 4)))
        return agents.logits().tobytes()

    expected = set()
    for policy.weights in versions:
        expected.add(logits(policy.agents()))

    def work(role):
        agents = policy.agents()
        for step in range(150):
            if role == 0:
                policy.weights = versions[step % 2]
            assert logits(agents) in expected

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_threads_share_a_plan_that_another_closes():
    plan = Planner.shortest().plan(np.zeros((200, 200)))

    def work(goal):
        if goal == 30:
            plan.close()
        try:
            return plan.route((0, 0), (goal, 199)).points[-1].tolist() == [goal, 199]
        except foresim.StateError:
            return None

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(60))) == {True, None}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_trains_without_the_parents_threads():
    foresim.configure(threads=3)
    env, _, trainer = small_run(64)
    foresim.configure()
    update(env, trainer, 0)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: [update(env, trainer, i) for i in range(20)]
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_leaves_nothing_locked_by_another_thread():
    plan, room = Planner.shortest().plan(WALLS), foresim.Room.generate("kitchen", 0)
    turns = threading.Barrier(2)

    def stay_inside_calls():
        with foresim._handle.locked([foresim._handle.context(), room, plan]):
            turns.wait()
            turns.wait()

    def use_all():
        Env.objectnav([room])
        with pytest.raises(foresim.StateError, match="forked"):
            plan.values()

    threading.Thread(target=stay_inside_calls).start()
    child = multiprocessing.get_context("fork").Process(target=use_all, daemon=True)
    turns.wait()
    child.start()
    turns.wait()
    child.join(30)
    assert child.exitcode == 0
    assert plan.route((0, 0), (1, 1))


def test_a_spawned_worker_takes_a_grid_world():
    world = foresim.GridWorld(9, 7, corners="forbid", max_obstacles=2)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        np.testing.assert_equal(pool.apply(world.generate, [range(9)]), world.generate(range(9)))


def test_an_imagination_learns_a_hosts_sub_goals():
    imagination, random = Imagination(4, 2), np.random.default_rng(0)
    trainer = Trainer.foresight(imagination)
    places = np.array([[1, 1, 0, 0], [0, 0, -1, 1]])
    for goal in [0, 1] * 200:
        states = places[goal] + random.normal(0, 0.05, (5, 4))
        subgoal = trainer.review(states, [0, 0, 0, 0, 1], foresim.Outcome.SUCCESS)
        assert subgoal == imagination.attend(states).argmax()
        trainer.store(np.zeros(4), states[subgoal], np.eye(2)[goal])
        trainer.backward()
        trainer.apply(0.003)
    np.testing.assert_allclose(imagination.imagine(np.zeros((2, 4)), np.eye(2)), places, atol=0.15)


def test_rooms_and_episodes_come_from_files(data):
    rooms = foresim.read_rooms(data / "ithor/rooms", "test")
    episodes = foresim.read_episodes(data / "ithor/episodes-test.csv", rooms)
    env = Env.objectnav(pickle.loads(pickle.dumps(rooms)))
    for episode in episodes:
        env.start(episode)
        env.step([5])
    assert (len(rooms), env.take_score().success) == (20, 0.146)


def test_an_agent_can_be_handed_anothers_sub_goal():
    policy = Policy(4, 3, imagination_scale=1)
    policy.weights = np.random.default_rng(0).normal(0, 0.2, policy.weights.size)
    agents, views = policy.agents(2), np.eye(4)[:2]

    def logits_with(imagined):
        agents.reset()
        if imagined is not None:
            agents.set_imagined(imagined)
        agents.act(views)
        return agents.logits()

    own, imagined = logits_with(None), agents.imagined()
    assert np.array_equal(logits_with(imagined), own)
    assert (logits_with(imagined[::-1]) != own).all()
    assert np.array_equal(logits_with(None), own)
    with pytest.raises(foresim.StateError, match="has acted"):
        agents.set_imagined(imagined)
