"""The first-person view, and the rgb and noisy sensors."""

import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import foresim
from foresim import CLASSES, Env, Episode, Outcome, Room

FLOOR, WALL, CEILING = -1, -2, -3
DONE = 5
BOOK = ("Book", [0, 1.5, 3, 0.3, 0.3, 0.3])


def view_of(*objects, size=64, horizon=0, **room):
    """From a camera 1.5 m above the origin, which faces +z."""
    types, boxes = zip(*objects, strict=True)
    env = Env.objectnav([Room([[0, 0]], types, boxes, camera_height=1.5, **room)])
    env.start(Episode(0, "Book", 0, 0, 0, horizon), allow_unsolvable=True)
    return env.render(0, size)


def pixels(view, label):
    return np.count_nonzero(view.labels == label)


def test_a_box_is_where_perspective_puts_it():
    view = view_of(("Sofa", [1, 2, 4.5, 2, 1, 1]), size=200)
    expected = np.zeros((200, 200), bool)
    expected[75:100, 100:150] = True
    assert np.array_equal(view.labels == 0, expected)
    assert np.allclose(view.depth[expected], 4)


def test_the_shell_has_its_labels_and_depths():
    view = view_of(BOOK, walls=[[-9, 2, 9, 2]], size=100)
    assert view.labels[[0, 50, 99], 50].tolist() == [CEILING, WALL, FLOOR]
    assert np.allclose(view.depth[[0, 50, 99], 50], [1 / 0.99, 2, 1.5 / 0.99])
    assert pixels(view, 0) == 0
    assert view_of(BOOK, horizon=30, size=101).depth[50, 50] == pytest.approx(3)


def test_a_wall_ends_where_it_ends():
    labels = view_of(BOOK, walls=[[-1, 2, 0, 2]]).labels[31]
    assert np.flatnonzero(labels == WALL).tolist() == list(range(16, 32))


def test_only_a_solid_box_hides_and_only_what_is_beyond_it():
    alone = pixels(view_of(BOOK), 0)
    before, around = ("Shelf", [0, 1.5, 2, 1, 1, 0.2]), ("Shelf", [0, 1.5, 3, 1, 1, 1])
    assert pixels(view_of(BOOK, before), 0) == 0 < alone
    assert pixels(view_of(BOOK, before, solid=[True, False]), 0) == alone
    assert pixels(view_of(BOOK, around), 0) == alone
    sofa = ("Sofa", [0, 1.5, 5, 2, 2, 1])
    behind_glass = view_of(sofa, before, solid=[True, False])
    assert pixels(behind_glass, 0) >= 0.45 * pixels(view_of(sofa), 0)
    assert pixels(behind_glass, 1) > 0


def test_a_speck_shows_and_so_does_a_hidden_thing_in_reach():
    for x in np.linspace(-2, 2, 23):
        assert 1 <= pixels(view_of(("Pen", [x, 1, 4, 0, 0, 0])), 0) <= 9
    screen = ("Shelf", [0, 1.5, 0.7, 1, 1, 0.1])
    assert pixels(view_of(("Book", [0, 1.5, 1.4, 0.1, 0.1, 0.1]), screen), 0) > 0
    assert pixels(view_of(("Book", [0, 1.5, 1.7, 0.1, 0.1, 0.1]), screen), 0) == 0


def test_a_look_varies_between_rooms_and_still_tells_the_type():
    def colours(kind):
        views = [view_of((kind, [0, 1.5, 2 + i / 100, 1, 1, 1])) for i in range(20)]
        return np.array([view.rgb[view.labels == 0].mean(0) for view in views])

    books, toasters = colours("Book"), colours("Toaster")
    spread = max(books.std(0).max(), toasters.std(0).max())
    assert books.std(0).min() > 8
    assert np.linalg.norm(books.mean(0) - toasters.mean(0)) > 3 * spread


@pytest.mark.parametrize("rearrange", [0, 1])
def test_only_rearranging_redraws_the_looks(rearrange):
    room = Room([[0, 0]], ["Fridge"], [[0, 1, 1, 1, 2, 0.5]])
    env = Env.objectnav([room], 200, rearrange=rearrange)
    env.reset(0)
    views = env.render(size=16).rgb
    assert (len(np.unique(views, axis=0)) > 16) == rearrange  # The room has 16 poses.


def test_the_rgb_sensor_shows_the_view_then_the_agents_state():
    env, plain = (
        Env.objectnav(None, 8, training=True, sensor=sensor, image_size=24)
        for sensor in ("rgb", "detector")
    )
    for each in env, plain:
        each.reset(1)
        each.step(np.arange(8) % DONE)
    assert (env.shape.layout, env.shape.image, env.shape.detections) == ("rgb/1", (24, 24, 3), None)
    image, state = np.split(env.observe()[0], [24 * 24 * 3], axis=1)
    assert np.array_equal(image, env.render(size=24).rgb.reshape(8, -1) / 128 - 1)
    assert np.array_equal(state, plain.observe()[0][:, -30:])


def test_the_noisy_detector_misses_and_invents_at_its_rates():
    env, plain = (Env.objectnav(None, 3000, sensor=sensor) for sensor in ("noisy", "detector"))
    assert (env.shape.detections, plain.shape.detections) == ((22, 5, 3), (22, 5, 0))
    env.reset(1)
    plain.reset(1)
    noisy, exact = env.observe()[0], plain.observe()[0]
    table, truth = noisy[:, :176].reshape(-1, 22, 8), exact[:, :110].reshape(-1, 22, 5)
    reported, there = table[..., 0] > 0, truth[..., 0] > 0
    assert reported[there].mean() == pytest.approx(0.5, abs=0.02)
    assert reported[~there].mean() == pytest.approx(0.05, abs=0.005)
    real, invented = table[reported & there], table[reported & ~there]
    assert np.array_equal(real[:, 1:5], truth[reported & there][:, 1:])
    assert (abs(real.mean(0) - invented.mean(0)) < 0.5 * real.std(0)).all()
    assert not table[~reported].any()
    target = table[noisy[:, -22:] > 0]
    assert np.array_equal(noisy[:, 176:181], target[:, :5] * [4, 16, 16, 16, 16])
    assert np.array_equal(noisy[:, 181:], exact[:, 115:])


def test_noise_is_fixed_by_the_episode_and_the_pose():
    env = Env.objectnav([Room.generate("kitchen", 1)], 3, sensor="noisy")
    env.reset(0)
    pose = vars(env.pose())
    for slot, target in enumerate(["Fridge", "Fridge", "Sink"]):
        env.start(Episode(**pose | {"target": target}), slot, allow_unsolvable=True)
    tables = []
    for _ in range(16):
        tables.append(env.observe()[0][:, :176])
        env.step([1, 1, 1])
    first_turn, second_turn = np.split(np.array(tables), 2)
    assert np.array_equal(first_turn, second_turn)
    assert np.array_equal(first_turn[:, 0], first_turn[:, 1])
    assert not np.array_equal(first_turn[:, 0], first_turn[:, 2])


@pytest.mark.parametrize("sensor", ["noisy", "rgb"])
def test_gymnasium_takes_each_sensor(sensor):
    env = gymnasium.make("foresim/ObjectNav-v0", sensor=sensor, render_mode="rgb_array").unwrapped
    check_env(env)
    observation, _ = env.reset(seed=0)
    assert np.array_equal(env.render()[:, :256], env.native.render(0).rgb)
    if sensor == "rgb":
        assert np.array_equal(observation["image"], env.native.render(0, 32).rgb)
    envs = gymnasium.make_vec("foresim/ObjectNav-v0", 3, sensor=sensor, autoreset_mode="SameStep")
    assert envs.reset(seed=0)[0] in envs.observation_space
    observations, *_, info = envs.step([DONE, 0, 1])
    assert observations in envs.observation_space
    assert info["final_obs"][0] in envs.single_observation_space


@pytest.mark.parametrize("training", [False, True])
def test_a_target_in_reach_shows_in_real_rooms(data, training):
    rooms = foresim.read_rooms(data / "ithor/rooms")
    types = [np.array(room.contents["types"]) for room in rooms]
    env, shown = Env.objectnav(rooms, 1000, training=training), []
    for seed in range(20):
        env.reset(seed)
        for slot in np.flatnonzero(env.step(np.full(1000, DONE))[1] == Outcome.SUCCESS).tolist():
            pose, labels = env.pose(slot), env.render(slot, 64).labels
            shown.append(pose.target in types[pose.room][np.unique(labels[labels >= 0])])
    print(f"{sum(shown)} of {len(shown)} show")
    assert len(shown) > 1000
    assert np.mean(shown) > 0.995


def test_the_camera_agrees_with_the_real_simulators_boxes(data):
    room = Room.read(data / "ithor/rooms/FloorPlan227.json")
    path = data / "ithor/offline-sample/FloorPlan227/objects_bb.json"
    env, types = Env.objectnav([room]), room.contents["types"]
    single = {name for name in CLASSES if types.count(name) == 1}
    errors, missing = [], 0
    for state, boxes in list(json.loads(path.read_text()).items())[::3]:
        x, z, rotation, horizon = map(float, state.split("|"))
        env.start(Episode(0, "Television", x, z, int(rotation), int(horizon)))
        labels = env.render(0, 300).labels
        for name in single & boxes.keys():
            ys, xs = np.nonzero(labels == types.index(name))
            missing += xs.size == 0
            if xs.size:
                drawn = [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]
                errors.append(np.subtract(drawn, boxes[name][:4]))
    edges = np.abs(errors)
    print(len(errors), missing, np.median(edges), np.percentile(edges, 90))
    assert len(errors) > 20 * missing
    assert np.median(edges, axis=0).max() <= 3
    assert np.percentile(edges, 90) <= 10
