"""PPO from Python, on Gymnasium's environments and our own."""

import functools
import math
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList
from quizzes import ACTIONS, OBSERVATIONS, Quiz

import foresim
from foresim.gym import GymBatch, GymStream, evaluate, train

QUICK = {"rollout_steps": 32, "minibatches": 8, "learning_rate": 0.005}


def answers_rightly(policy, env):
    """From its file, with the environment's own values."""
    agents = foresim.Policy.from_bytes(policy.to_bytes()).agents(temperature=0)
    rewards = []
    for seed in range(10):
        seen, _ = env.reset(seed=seed)
        batch = seen[None] if isinstance(seen, np.ndarray) else [seen]
        rewards.append(env.step(agents.act(batch)[0])[1])
    return min(rewards) == 1


@pytest.mark.parametrize(
    ("observation", "action"),
    [*((name, "discrete") for name in OBSERVATIONS), *(("box", name) for name in ACTIONS)][1:],
)
def test_a_policy_takes_and_gives_each_kind_of_space(observation, action):
    make = functools.partial(Quiz, observation, action)
    rate = 0.001 if observation == "image" else QUICK["learning_rate"]
    policy = train(make, 1200, **QUICK | {"learning_rate": rate})
    assert answers_rightly(policy, make())
    assert policy.config["image"] == ((16, 16, 3) if observation == "image" else None)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_memory_is_learned_in_each_autoreset_mode(mode):
    envs = SyncVectorEnv([lambda: Quiz(length=3)] * 8, autoreset_mode=mode)
    result = evaluate(train(envs, 4000, memory=True, **QUICK), envs, 21)
    assert result.returns.tolist() == [1] * 21
    assert result.success is None
    assert not envs.closed


def test_a_vector_environment_whose_info_is_a_list():
    envs = SyncVectorEnv([Quiz] * 8, autoreset_mode=AutoresetMode.SAME_STEP)
    assert answers_rightly(train(DictInfoToList(envs), 1200, **QUICK), Quiz())


def test_a_vector_environments_own_mode_counts_and_not_metadata_that_it_shares():
    envs = SyncVectorEnv([Quiz] * 8)
    envs.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
    assert answers_rightly(train(envs, 1200, **QUICK), Quiz())


def test_a_reward_may_be_an_array_of_one_number():
    def make():
        return gymnasium.wrappers.TransformReward(Quiz(), lambda reward: np.array([reward]))

    assert train(make, 100).to_bytes() == train(Quiz, 100).to_bytes()


def test_without_memory_that_task_is_a_guess():
    make = functools.partial(Quiz, length=3)
    assert 0.3 < evaluate(train(make, 4000, **QUICK), make).mean_return < 0.7


def test_environments_in_other_processes():
    envs = AsyncVectorEnv([Quiz] * 2)
    assert answers_rightly(train(envs, 1200, rollout_steps=64, minibatches=8), Quiz())
    envs.close()


def test_foresim_learns_from_successes():
    judge = {"success": lambda reward, terminated, info: reward > 0}
    with GymStream(lambda: Quiz(length=3), **judge) as envs:
        trainer = foresim.PPO(
            envs.policy(memory=True, imagine=True), rollout_steps=32, minibatches=8
        )
        for left in range(20, 0, -1):
            envs.collect(trainer)
            trainer.learn(0.003 * left / 20)  # At a constant rate, any update can undo a policy.
    assert trainer.progress.success > 0.9
    assert trainer.progress.imagination_loss > 0
    assert evaluate(trainer.model, lambda: Quiz(length=3), 10, **judge).success == 1


@pytest.mark.filterwarnings("error")
def test_an_imagination_that_met_no_success_is_reported():
    with pytest.warns(UserWarning, match="imagination is untrained"):
        train(Quiz, 100, imagine=True)
    train(Quiz, 100, imagine=True, success=lambda reward, terminated, info: reward > 0)


def test_success_is_reported_only_where_it_is_defined():
    for task, is_defined in (("CartPole-v1", True), ("Pendulum-v1", False)):
        with GymStream(task) as envs:
            trainer = foresim.PPO(envs.policy(), rollout_steps=210, epochs=1)
            envs.collect(trainer)
            trainer.learn(0)
        assert math.isnan(trainer.progress.success) != is_defined
        result = evaluate(trainer.model, task, 3)
        assert result.success == (0 if is_defined else None)
        assert ("success" in repr(result)) == is_defined
        assert len(result.returns) == 3


class Masked(Quiz):
    """Only the right answer is allowed."""

    def reset(self, **arguments):
        seen, _ = super().reset(**arguments)
        return seen, {"action_mask": np.arange(2) == self.cue}

    def step(self, action):
        assert self.read(action) == self.cue
        return super().step(action)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_masks_in_info_are_obeyed_on_request(mode):
    envs = SyncVectorEnv([Masked] * 3, autoreset_mode=mode)
    assert evaluate(train(envs, 100, masks=True), envs, 5, masks=True).mean_return == 1


def test_a_mask_in_the_observation_is_obeyed_and_text_is_left_out():
    def make():
        parts = {"action_mask": spaces.MultiBinary(2), "note": spaces.Text(5)}
        space = spaces.Dict(parts | {"seen": spaces.Discrete(1)})
        return gymnasium.wrappers.TransformObservation(
            Masked("scalar"),
            lambda c: {"action_mask": np.int8([1 - c, c]), "note": "hi", "seen": 0},
            space,
        )

    with pytest.warns(UserWarning, match="will not see .'note'."):
        assert answers_rightly(train(make, 100), make())


def test_the_same_seed_gives_the_same_file_and_a_run_resumes(tmp_path):
    assert train(Quiz, 600, 3).to_bytes() == train(Quiz, 600, 3).to_bytes()
    assert train(Quiz, 600, 3).to_bytes() != train(Quiz, 600, 4).to_bytes()

    class Fragile(Quiz):
        left = 700

        def step(self, action):
            Fragile.left -= 1
            if Fragile.left == 0:
                raise KeyboardInterrupt
            return super().step(action)

    settings = QUICK | {"checkpoint": tmp_path / "run"}
    with pytest.raises(KeyboardInterrupt):
        train(Fragile, 1200, **settings)
    assert answers_rightly(train(Fragile, 1200, **settings), Quiz())
    assert Fragile.left > -1000


def test_the_gradient_can_be_read_and_a_trainer_pickles():
    with GymStream(Quiz) as envs:
        first = foresim.PPO(envs.policy(), rollout_steps=16, minibatches=8)
        second = pickle.loads(pickle.dumps(first))
        envs.collect(first)
        envs.reset(0)
        envs.collect(second)
    first.learn(0.01)
    for _ in range(second.estimate(second.statistics)):
        second.backward()
        second.gradient = second.gradient
        second.apply(0.01)
    assert first.model.to_bytes() == second.model.to_bytes()
    assert first.progress.updates == 40


def test_a_built_in_environment():
    env = foresim.Env.objectnav(foresim.generate_rooms(4), 16)
    trainer = foresim.PPO(foresim.Policy.for_env(env), 16, epochs=1)
    trainer.collect(env)
    trainer.learn(0.001)
    assert 900 < trainer.progress.steps <= 1024
    assert 0 < trainer.progress.success < 1


def test_a_policy_is_made_again_from_its_config_and_tensors():
    policy = train(lambda: Quiz("dict", "box"), 100)
    twin = foresim.Policy(**policy.config)
    twin.load_state_dict(policy.state_dict())
    assert twin.to_bytes() == policy.to_bytes()


def test_bad_input_names_its_cause():
    shared = Quiz()
    with pytest.raises(foresim.ArgumentError, match="one environment twice"):
        train(lambda: shared, 10)
    with pytest.raises(TypeError, match="gives a int"):
        train(5, 10)
    with pytest.raises(TypeError, match="no setting 'gamma'"):
        train(Quiz, 10, gamma=0.9)
    shared.action_space = spaces.Dict(turn=spaces.Discrete(2))
    with pytest.raises(foresim.ArgumentError, match="the action space is Dict"):
        train(shared, 10)
    shared.action_space = spaces.MultiBinary(33)
    with pytest.raises(foresim.ArgumentError, match="33 choices at once, expected at most 32"):
        train(shared, 10)
    with pytest.raises(TypeError, match="policy is"):
        evaluate("policy.safetensors", Quiz)
    with pytest.raises(foresim.ArgumentError, match=r"rewards\[0\] is NaN"):
        train(lambda: gymnasium.wrappers.TransformReward(Quiz(), lambda _: math.nan), 10)

    policy = train(lambda: Quiz("discrete"), 10)
    with pytest.raises(foresim.ArgumentError, match="outside its discrete space"):
        policy.agents().act([2])
    with pytest.raises(foresim.ArgumentError, match="shape"):
        evaluate(policy, Quiz)
    with pytest.raises(foresim.ArgumentError, match="2 choices, but env's actions are Box"):
        evaluate(policy, lambda: Quiz("discrete", "box"))
    with pytest.raises(foresim.ArgumentError, match="no action_masks"):
        train(Quiz, 10, masks=True)
    for wrong in ('"int64"', '"U3"'), ('"action_shape":[]', '"action_shape":[3]'), ("{", "["):
        odd = policy.config | {"spaces": policy.config["spaces"].replace(*wrong)}
        with pytest.raises(foresim.FormatError, match="do not describe"):
            foresim.Policy(**odd).agents()


def test_a_policy_is_not_scored_through_the_wrong_scaling():
    batch = GymBatch("CartPole-v1", 2)
    with pytest.raises(foresim.ArgumentError, match=r"policy\.evaluate"):
        evaluate(foresim.Policy.for_env(batch), "CartPole-v1")
    with pytest.raises(foresim.ArgumentError, match=r"gym\.evaluate"):
        train("CartPole-v1", 1).evaluate(batch)


def test_an_endless_episode_has_no_verdict_and_is_cut_in_a_test():
    make = functools.partial(Quiz, length=10**9)
    with GymStream(make) as envs:
        trainer = foresim.PPO(envs.policy())
        envs.collect(trainer)
        trainer.learn(0)
    assert math.isnan(trainer.progress.success)
    with pytest.warns(UserWarning, match="cut after 20 steps"):
        assert evaluate(trainer.model, make, 3, max_steps=20).returns.tolist() == [0, 0, 0]


def test_any_info_will_do():
    class Chatty(Quiz):
        def step(self, action):
            return *super().step(action)[:4], {"note": [0] * self.cue or "none"}

    assert answers_rightly(train(Chatty, 1200, **QUICK), Quiz())


@pytest.mark.parametrize("vector", [False, True])
def test_a_mask_for_each_branch(vector):
    class Strict(Quiz):
        def step(self, action):
            assert action.tolist() == [3, self.cue]
            return super().step(action)

    def make():
        mask = spaces.Tuple([spaces.MultiBinary(3), spaces.MultiBinary(2)])
        return gymnasium.wrappers.TransformObservation(
            Strict("scalar", "multi-discrete"),
            lambda c: {"action_mask": (np.int8([0, 0, 1]), np.int8([1 - c, c])), "seen": 0},
            spaces.Dict(action_mask=mask, seen=spaces.Discrete(1)),
        )

    assert answers_rightly(train(SyncVectorEnv([make] * 4) if vector else make, 100), make())


class Native(gymnasium.vector.VectorEnv):
    """As people write their own: one step long, and with a plain `info`."""

    num_envs = 2
    single_observation_space = single_action_space = spaces.Box(1, 2, (1,))

    def reset(self, *, seed=None, options=None):
        self.ended = np.zeros(2, bool)
        return np.ones((2, 1), np.float32), {}

    def step(self, actions):
        assert ((actions >= 1) & (actions <= 2)).all()
        self.ended = ~self.ended
        info = {"is_success": np.array([True, False]), "name": "native"}
        return np.ones((2, 1), np.float32), 1.0 * self.ended, self.ended, np.zeros(2, bool), info


def test_a_vector_environment_of_ones_own():
    result = evaluate(train(Native(), 10), Native(), 6)
    assert (result.mean_return, result.success) == (1, 0.5)


def test_the_network_does_not_depend_on_an_images_units():
    for box in (spaces.Box(0, 255, (32, 40), np.uint8), spaces.Box(0, 1, (32, 40))):
        env = gymnasium.wrappers.TransformObservation(Quiz(), lambda _, b=box: b.low, box)
        assert GymStream(env).policy().config["image"] == (32, 40, 1)


def test_the_preset_gives_the_model_of_the_command(driver, tmp_path):
    driver("train", "agent", "--agent", "ppo", "--steps", 6000, "--out", tmp_path / "model")
    recipe = foresim.Recipe.preset("ppo", steps=6000)
    curriculum = foresim.Curriculum(recipe)
    trainer = foresim.PPO.from_recipe(curriculum.policy(), recipe)
    with foresim.Run(trainer, recipe.steps) as run:
        for _ in run:
            curriculum.collect(trainer)
            run.apply()
    assert trainer.model.to_bytes() == (tmp_path / "model").read_bytes()
    with pytest.raises(foresim.ArgumentError, match="is for PPO"):
        foresim.Trainer.from_recipe(trainer.model, recipe)
    driver.refuses(
        "train", "agent", "--agent", "ppo", "--sensor", "rgb", "--out", "m", saying="only"
    )
