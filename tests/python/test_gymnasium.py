"""Our environments in Gymnasium, and Gymnasium's under our trainer."""

import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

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


@IDS
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_native_vector_env_runs_as_gymnasiums_own(env_id, mode):
    native = gymnasium.make_vec(env_id, 5, autoreset_mode=mode, max_steps=3)
    reference = gymnasium.make_vec(env_id, 5, "sync", {"autoreset_mode": mode}, max_steps=3)
    assert type(native).__name__ == "NativeVectorEnv"
    assert np.array_equal(native.reset(seed=2**70)[0], reference.reset(seed=2**70)[0])
    native.action_space.seed(0)
    ends = np.zeros(2)
    for _ in range(60):
        actions = native.action_space.sample()
        (*ours, info), (*theirs, expected) = native.step(actions), reference.step(actions)
        assert data_equivalence(ours, theirs)
        ends += np.sum(ours[2:], 1)
        assert info.keys() == expected.keys()
        for key in ("action_mask", "is_success", "spl"):
            assert np.array_equal(info.get(key), expected.get(key))
        for last, wanted in zip(
            info.get("final_obs", []), expected.get("final_obs", []), strict=True
        ):
            assert np.array_equal(last, wanted)
    assert ends.all()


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
        return seen, float(right), action != 0, False, info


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
    assert outcomes(max_steps=15, success=lambda *_: False) == [Outcome.FAILURE, Outcome.TIMEOUT]
    survived = outcomes(max_steps=15, success=lambda reward, terminated, info: not terminated)
    assert survived == [Outcome.FAILURE, Outcome.SUCCESS_AT_LIMIT]


def test_a_prize_at_the_end_is_a_success_in_each_episode():
    envs = GymBatch(lambda: gymnasium.make("FrozenLake-v1", desc=["HSG"], is_slippery=False), 2)
    for seed in range(2):
        envs.reset(seed)
        assert envs.step([0, 2])[1].tolist() == [Outcome.FAILURE, Outcome.SUCCESS]


class Dial(gymnasium.Env):
    """Pays for turning the dial to 18, in one step."""

    observation_space = spaces.Discrete(1)

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        assert action in self.action_space
        return 0, 1 - abs(action.item() - 18), True, False, {}


def test_a_box_of_actions_is_learned_within_its_bounds():
    envs = GymBatch(lambda: Dial(spaces.Box(10, 20, (1, 1))), max_steps=1)
    envs.reset(0)
    assert envs.step(np.linspace(-3, 1, 32)[:, None])[0][[0, -1]].tolist() == [-7, -1]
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
