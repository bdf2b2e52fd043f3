"""Our environments in Gymnasium, and Gymnasium's under our trainer."""

import pickle
import re
import warnings
from operator import methodcaller

import gymnasium
import manual
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from paths import ROOT

import foresim
from foresim import Outcome
from foresim.gym import GymBatch

IDS = pytest.mark.parametrize("env_id", ["foresim/GridWorld-v0", "foresim/ObjectNav-v0"])


@IDS
def test_gymnasiums_checker_has_no_complaint(env_id):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id).unwrapped)


@IDS
def test_an_env_pickles_in_mid_episode(env_id):
    env = gymnasium.make(env_id, render_mode="rgb_array")
    for seed in range(99):
        env.reset(seed=seed)
        if not env.step(1)[2]:
            break
    other = pickle.loads(pickle.dumps(env))
    assert np.array_equal(env.render(), other.render())
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) >= 4
    for action in [2, 0, 1, 3] * 30:
        results = env.step(action), other.step(action)
        assert data_equivalence(*results)
        assert results[0][0] in env.observation_space
        if results[0][2] or results[0][3]:
            assert data_equivalence(env.reset(), other.reset())


def vector_envs(env_id, mode=AutoresetMode.NEXT_STEP, **config):
    """Ours, and Gymnasium's own."""
    native = gymnasium.make_vec(env_id, 5, autoreset_mode=mode, **config)
    assert type(native).__name__ == "NativeVectorEnv"
    return native, gymnasium.make_vec(env_id, 5, "sync", {"autoreset_mode": mode}, **config)


def alike(pair, act):
    ours, theirs = map(act, pair)
    assert data_equivalence(ours, theirs, exact=True), (ours, theirs)
    return ours


@IDS
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("max_episode_steps", [None, -1, 2, 3, 500])
def test_the_native_vector_env_runs_as_gymnasiums_own(env_id, mode, max_episode_steps):
    pair = vector_envs(env_id, mode, max_steps=3, max_episode_steps=max_episode_steps)
    alike(pair, lambda envs: envs.reset(seed=2**70))
    ends = np.zeros(2)
    for actions in np.random.default_rng(0).integers(pair[0].single_action_space.n, size=(60, 5)):
        _, _, terminated, truncated, _ = alike(pair, methodcaller("step", actions))
        ends += terminated.sum(), truncated.sum()
        if mode == AutoresetMode.DISABLED and (ended := terminated | truncated).any():
            alike(pair, lambda envs, ended=ended: envs.reset(options={"reset_mask": ended}))
    assert ends.all()


@pytest.mark.parametrize("sensor", ["detector", "rgb"])
def test_a_vector_env_starts_a_given_episode_and_keeps_its_own_limit(sensor):
    room = foresim.Room([[0, 0], [-1, 0]], ["Pot"], [[1, 1.2, 0, 0.5, 0.5, 0.5]], kind="kitchen")
    pair = vector_envs("foresim/ObjectNav-v0", rooms=[room], sensor=sensor, max_episode_steps=500)
    episode = foresim.Episode(0, "Pot", -0.25, 0, 135, 30)
    alike(pair, lambda envs: envs.reset(seed=0, options={"episode": episode}))
    assert [pair[0].native.pose(slot) for slot in range(5)] == [episode] * 5
    cuts = [alike(pair, lambda envs: envs.step(np.ones(5, int)))[3].all() for _ in range(100)]
    assert cuts == [False] * 99 + [True]


@IDS
def test_a_vector_env_reaches_each_envs_attributes(env_id):
    pair = vector_envs(env_id, render_mode="rgb_array", max_episode_steps=2)
    alike(pair, lambda envs: envs.reset(seed=7))
    assert alike(pair, lambda envs: envs.np_random_seed) == (7, 8, 9, 10, 11)
    for name in ("render_mode", "action_space", "spec", "action_masks", "render"):
        alike(pair, methodcaller("get_attr", name))
    for values, expected in [("all", ("all",) * 5), ([*range(5)], (*range(5),))]:
        alike(pair, methodcaller("set_attr", "label", values))
        assert alike(pair, methodcaller("get_attr", "label")) == expected
    for envs in pair:
        envs.set_attr("np_random", [np.random.default_rng(n) for n in range(5)])
        with pytest.raises(AttributeError):
            envs.get_attr("absent")
        with pytest.raises(ValueError, match="5"):
            envs.set_attr("label", [1, 2])
    alike(pair, methodcaller("step", np.ones(5, int)))
    alike(pair, methodcaller("reset"))
    alike(pair, methodcaller("call", "reset", seed=3))
    alike(pair, methodcaller("call", "step", 1))


class Recall(gymnasium.Env):
    """A picture shows two colours for a moment. Later, pick the side of the colour asked for."""

    action_space = spaces.Discrete(3, start=-1)  # Left, wait, right.
    observation_space = spaces.Dict(
        {
            "wanted": spaces.Discrete(2),
            "camera": spaces.Box(0, 255, (3, 8, 8), np.uint8),
            "clock": spaces.Box(0, 2),
        }
    )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left, self.wanted = self.np_random.integers(2, size=2)
        self.clock = 0
        return self.view()

    def view(self):
        camera = np.zeros((3, 8, 8), np.uint8)
        if self.clock == 0:
            camera[self.left, :, :4] = camera[1 - self.left, :, 4:] = 255
        seen = {"wanted": self.wanted, "camera": camera, "clock": np.float32([self.clock])}
        return seen, {"action_mask": np.array([1, 0, 1] if self.clock == 2 else [0, 1, 0])}

    def step(self, action):
        assert (action == 0) == (self.clock < 2)
        self.clock = min(2, self.clock + 1)
        seen, info = self.view()
        right = action == (-1 if self.left == self.wanted else 1)
        return seen, float(right), action != 0, False, info | {"is_success": right}


@pytest.mark.parametrize("imagine", [True, False])
def test_the_agent_learns_from_images_goals_masks_and_memory(imagine):
    envs = GymBatch(Recall, goal="wanted", max_steps=3, reward_scale=5)
    assert envs.shape == foresim.Shape(32, 8 * 8 * 3 + 1 + 2, 2, 3, 3, "gymnasium/1", (8, 8, 3))
    envs.reset(0)
    picture = envs.observe()[0][0, :192].reshape(8, 8, 3)
    assert picture[:, :4, envs.envs[0].left].min() == 1 == picture.max()

    policy = foresim.Policy.for_env(envs, imagine=imagine, encoder_size=32, state_size=32)
    trainer = foresim.Trainer.actor_critic(policy, envs)
    assert policy.evaluate(envs, 200) < 0.7
    with foresim.Run(trainer, 25_000) as run:
        for seed in run:
            envs.reset(seed)
            trainer.collect(envs)
            trainer.backward()
            run.apply()
    assert policy.evaluate(envs, 200) > 0.95


def test_each_way_to_end_has_its_outcome():
    def outcomes(**options):
        envs = GymBatch("CartPole-v1", 2, **options)
        envs.reset(0)
        for step in range(15):
            ends = envs.step([0, step % 2])[1]
        return ends.tolist()

    assert outcomes() == [Outcome.FAILURE, Outcome.RUNNING]
    assert outcomes(max_steps=15) == [Outcome.FAILURE, Outcome.SUCCESS_AT_LIMIT]
    assert outcomes(max_steps=15, success=lambda *_: False) == [Outcome.FAILURE, Outcome.TIMEOUT]
    survived = outcomes(max_steps=15, success=lambda reward, terminated, info: not terminated)
    assert survived == [Outcome.FAILURE, Outcome.SUCCESS_AT_LIMIT]


def test_frozen_lakes_goal_is_a_success_in_each_episode():
    envs = GymBatch(lambda: gymnasium.make("FrozenLake-v1", desc=["HSG"], is_slippery=False), 2)
    for seed in range(2):
        envs.reset(seed)
        assert envs.step([0, 2])[1].tolist() == [Outcome.FAILURE, Outcome.SUCCESS]


@pytest.mark.parametrize(
    ("env_id", "expert"),
    [
        ("MountainCar-v0", lambda seen: 2 * (seen[:, 1] >= 0)),
        ("MountainCarContinuous-v0", lambda seen: np.where(seen[:, 1:] >= 0, 1, -1)),
        ("Acrobot-v1", lambda seen: 2 * (seen[:, 5] > 0)),
        (  # Up from the start, right along the cliff, and down at its end.
            "CliffWalking-v1",
            lambda seen: np.select([seen[:, 36] == 1, seen[:, 35] == 1], [0, 2], 1),
        ),
    ],
)
def test_winning_without_a_prize_is_a_success(env_id, expert):
    def play(max_steps):
        envs = GymBatch(env_id, 4, max_steps=max_steps)
        envs.reset(0)
        return [envs.step(expert(envs.observe()[0]))[1] for _ in range(max_steps)][-1].tolist()

    assert play(500) == [Outcome.SUCCESS] * 4
    assert play(5) == [Outcome.TIMEOUT] * 4


class Fall(gymnasium.Env):
    """Pays more at each step, until action 1 ends it. Nothing tells if that is good."""

    observation_space = action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.steps = 0
        return 0, {}

    def step(self, action):
        self.steps += 1
        return action, self.steps, action == 1, False, {}


def test_an_env_that_gives_no_verdict_is_given_none():
    envs = GymBatch(Fall, 2, max_steps=1)
    envs.reset(0)
    with pytest.warns(match="pass `success`"):
        assert envs.step([1, 0])[1].tolist() == [Outcome.TERMINATED, Outcome.TRUNCATED]
    assert np.isnan(foresim.Policy.for_env(envs).evaluate(envs, 10))


@pytest.mark.filterwarnings("ignore:the environment did not say")
def test_with_no_verdict_an_agent_learns_as_if_it_never_succeeded():
    def train(**options):
        envs = GymBatch(Fall, 8, max_steps=3, **options)
        trainer = foresim.Trainer.actor_critic(foresim.Policy.for_env(envs, state_size=8), envs)
        envs.reset(0)
        trainer.collect(envs)
        trainer.backward()
        return trainer

    unjudged, failing = train(), train(success=lambda *_: False)
    assert np.array_equal(unjudged.gradient, failing.gradient)
    assert np.isnan(unjudged.progress.success)
    assert failing.progress.success == 0


def test_the_manuals_frozen_lake_prints_what_it_says(python):
    said = re.search(
        r"# the share of successes: ([\d.]+)", (ROOT / "docs/gymnasium.md").read_text()
    )[1]
    printed = python("-c", manual.scripts(with_peers=False)["gymnasium.md"])
    assert printed.strip() == said


class Dial(gymnasium.Env):
    """Pays for turning the dial to `best`, in one step."""

    observation_space = spaces.Discrete(1)

    def __init__(self, action_space, best=18, tolerance=1):
        self.action_space, self.best, self.tolerance = action_space, best, tolerance

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        assert action in self.action_space
        self.turned_to, miss = action, abs(action.flat[0].item() - self.best) / self.tolerance
        return 0, 1 - miss, True, False, {"is_success": miss < 1}


INF, HUGE = np.inf, np.finfo("f4").max
# The bounds, and what a policy's -3, -1, 0, 1 and 99 become.
BOXES = [
    (10, 20, [10, 10, 15, 20, 20]),
    (0, 10_000, [0, 0, 5000, 10_000, 10_000]),
    (12_000, 20_000, [12_000, 12_000, 16_000, 20_000, 20_000]),
    (-1e9, 1e9, [-1e9, -1e9, 0, 1e9, 1e9]),
    (5, INF, [5, 5, 10, 15, 505]),
    (5, HUGE, [5, 5, 10, 15, 505]),
    (-INF, -200, [-1000, -600, -400, -200, -200]),
    (0, INF, [0, 0, 0, 1, 99]),
    (-INF, 7, [-3, -1, 0, 1, 7]),
    (-INF, INF, [-3, -1, 0, 1, 99]),
    (-HUGE, HUGE, [-3, -1, 0, 1, 99]),
    (4, 4, [4] * 5),
]


def test_each_number_of_an_action_reaches_all_of_its_own_range():
    low, high, expected = (np.float32(column) for column in zip(*BOXES, strict=True))
    envs = GymBatch(lambda: Dial(spaces.Box(low, high)), 5, max_steps=1)
    envs.reset(0)
    envs.step(np.tile([[-3], [-1], [0], [1], [99]], len(BOXES)))
    np.testing.assert_array_equal([env.turned_to for env in envs.envs], expected.T)


@pytest.mark.parametrize(
    ("low", "high", "best", "tolerance"),
    [(10, 20, 18, 1), (0, 10_000, 8000, 1000), (12_000, 20_000, 18_400, 800), (5, INF, 20, 1)],
)
def test_a_box_of_actions_is_learned_within_its_bounds(low, high, best, tolerance):
    envs = GymBatch(lambda: Dial(spaces.Box(low, high, (1, 1)), best, tolerance), max_steps=1)
    policy = foresim.Policy.for_env(envs)
    trainer = foresim.Trainer.actor_critic(policy, envs)
    for seed in range(200):
        envs.reset(seed)
        trainer.collect(envs)
        trainer.backward()
        trainer.apply(0.002)
    assert policy.evaluate(envs, 32, temperature=0) == 1


@pytest.mark.parametrize(
    ("make", "options", "words"),
    [
        (lambda: Dial(spaces.MultiBinary(2)), {}, "expected Discrete or a Box"),
        (Recall, {}, "max_steps is needed"),
        (Recall, {"max_steps": 3, "goal": "target"}, "no key 'target'"),
    ],
)
def test_an_env_that_does_not_fit_is_explained(make, options, words):
    with pytest.raises(foresim.ArgumentError, match=words):
        GymBatch(make, **options)


class Still(gymnasium.Env):
    action_space = spaces.Discrete(2)

    def __init__(self, space, view=None):
        self.observation_space, self.view = space, view

    def reset(self, *, seed=None, options=None):
        return self.view, {}


PICTURE = np.arange(6 * 7 * 5, dtype=np.uint8).reshape(6, 7, 5)


def box_of(picture):
    return spaces.Box(0, 255, picture.shape, np.uint8)


def encoded(space, view, **options):
    envs = GymBatch(lambda: Still(space, view), 1, max_steps=1, **options)
    envs.reset(0)
    return envs.shape.image, envs.observe()[0][0]


def test_an_image_is_found_inside_tuples_and_dictionaries():
    space = spaces.Tuple([spaces.Discrete(2), spaces.Dict(camera=box_of(PICTURE))])
    image, seen = encoded(space, (1, {"camera": PICTURE}))
    assert image == PICTURE.shape
    np.testing.assert_allclose(seen, [*PICTURE.flatten() / 255, 0, 1], rtol=1e-6)


@pytest.mark.parametrize(
    ("view", "options", "expected"),
    [
        (PICTURE[..., 0], {}, PICTURE[..., :1]),
        (PICTURE.transpose(2, 0, 1)[:3], {}, PICTURE[..., :3]),
        (PICTURE.transpose(2, 0, 1), {"channels_first": True}, PICTURE),
        (PICTURE[:3], {"channels_first": False}, PICTURE[:3]),
        (np.stack([PICTURE[..., :2], PICTURE[..., 2:4]]), {}, PICTURE[..., :4]),
    ],
)
def test_an_images_channels_come_last(view, options, expected):
    image, seen = encoded(box_of(view), view, **options)
    np.testing.assert_allclose(seen.reshape(image), expected / 255, rtol=1e-6)


@pytest.mark.parametrize(("bound", "brightest"), [(65535, 1 / 65535), (np.finfo("f4").max, 1)])
def test_a_bound_that_means_none_does_not_blacken_an_image(bound, brightest):
    _, seen = encoded(spaces.Box(0, bound, (5, 5, 1)), np.ones((5, 5, 1), np.float32))
    assert seen.max() == pytest.approx(brightest)


@pytest.mark.parametrize(
    ("low", "high", "values", "expected"),
    [
        (-2, 4, [-2, 4], [-0.5, 1]),
        (0, 10_000, [0, 10_000], [0, 1]),
        (12_000, 20_000, [12_000, 20_000], [0, 1]),
        (-1001, -1000, [-1001, -1000], [-1, 0]),
        (12_000, INF, [12_000, 36_000], [1, 3]),
        (-1e9, 1e9, [-1e9, 0.01], [-np.log(1e9), np.log(1.01)]),
        (-INF, INF, [-7, 3], [-7, 3]),
        (0, 0, [0, 0], [0, 0]),
    ],
)
def test_observations_and_goals_are_small_and_keep_their_contrast(low, high, values, expected):
    box, view = spaces.Box(low, high, (2,)), np.float32(values)
    _, seen = encoded(spaces.Dict(at=box, to=box), {"at": view, "to": view}, goal="to")
    np.testing.assert_allclose(seen, expected * 2, rtol=1e-6)


def test_step_limits_are_found():
    limited = GymBatch(lambda: gymnasium.wrappers.TimeLimit(Recall(), 7), 1)
    ours = GymBatch(lambda: gymnasium.make("foresim/GridWorld-v0", max_steps=9), 1)
    assert (limited.shape.max_steps, ours.shape.max_steps) == (7, 9)


def test_slots_cannot_share_an_env():
    env = gymnasium.make("CartPole-v1")
    with pytest.raises(foresim.ArgumentError, match="needs its own"):
        GymBatch(lambda: env)
    with pytest.raises(TypeError, match="a function that makes one"):
        GymBatch(env)


def test_a_policy_for_an_image_of_another_shape_is_refused():
    env = GymBatch(lambda: Still(spaces.Box(0, 255, (4, 6, 3), np.uint8)), max_steps=3)
    turned = foresim.Policy(env.shape.observation_size, 2, image=(6, 4, 3))
    with pytest.raises(foresim.ArgumentError, match=r"\(6, 4, 3\), but env's is \(4, 6, 3\)"):
        turned.evaluate(env)
