"""Policies from Stable-Baselines3, and to ONNX Runtime and PyTorch, give the same actions."""

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from gymnasium import spaces
from quizzes import Quiz
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

import foresim
from foresim.onnx import export
from foresim.sb3 import load_ppo
from foresim.torch import Agent

BOX = spaces.Box(np.float32([-500, 0, 1]), np.float32([900, 0.01, 2]))
SPACES = {
    "discrete": (BOX, spaces.Discrete(4)),
    "bounded": (spaces.Box(-9, 9, (2, 3)), spaces.Box(np.float32([-2, 0]), np.float32([2, 0.1]))),
    "multi-discrete": (spaces.MultiDiscrete([3, 4]), spaces.MultiDiscrete([2, 3, 4])),
    "multi-binary": (spaces.Discrete(9), spaces.MultiBinary(3)),
    "dict": (spaces.Dict(z=BOX, a=spaces.Discrete(3)), spaces.Discrete(4)),
}


class Noise(gymnasium.Env):
    def __init__(self, name):
        self.observation_space, self.action_space = SPACES[name]
        self.observation_space.seed(0)

    def reset(self, *, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        return self.observation_space.sample(), 1.0, False, False, {}


def trained_peer(name, normalise, **network):
    env = DummyVecEnv([lambda: Noise(name)])
    if normalise:
        env = VecNormalize(env, clip_obs=1.5, norm_obs_keys=["z"] if name == "dict" else None)
    kind = "MultiInputPolicy" if name == "dict" else "MlpPolicy"
    model = PPO(kind, env, n_steps=64, n_epochs=1, seed=0, device="cpu", policy_kwargs=network)
    model.learn(64)
    with torch.no_grad():  # A new policy's actions hardly depend on what it sees.
        model.policy.action_net.weight *= 100
    return model


@pytest.mark.parametrize(
    ("name", "normalise", "network"),
    [
        *((name, not name.startswith("multi"), {}) for name in SPACES),
        ("discrete", True, {"net_arch": [9, 8, 7], "activation_fn": torch.nn.ReLU}),
    ],
)
def test_a_loaded_policy_acts_as_its_source(tmp_path, name, normalise, network):
    model = trained_peer(name, normalise, **network)
    model.save(tmp_path / "model.zip")
    if normalise:
        model.env.save(tmp_path / "normaliser.pkl")
        with pytest.raises(foresim.ArgumentError, match="vec_normalize"):
            load_ppo(tmp_path / "model.zip")
    policy = load_ppo(tmp_path / "model.zip", tmp_path / "normaliser.pkl" if normalise else None)
    assert policy.state_dict()["actor.weight"].tolist() == (
        load_ppo(model).state_dict()["actor.weight"].tolist()
    )

    agents = foresim.Policy.from_bytes(policy.to_bytes()).agents(temperature=0)
    seen = [SPACES[name][0].sample() for _ in range(200)]
    ours = np.array([agents.act([raw])[0] for raw in seen])
    given = [model.env.normalize_obs(raw) if normalise else raw for raw in seen]
    theirs = np.array([model.predict(own, deterministic=True)[0] for own in given])
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
    assert len(np.unique(ours, axis=0)) > 1


def test_another_network_is_refused():
    with pytest.raises(foresim.UnsupportedError, match="two nor three"):
        load_ppo(trained_peer("discrete", False, net_arch=[8]))


PICTURES = {"image": (8, 8, 2), "convolutions": [(4, 3, 1, 2), (5, 3, 2)], "padded": True}
POLICIES = {
    "plain": lambda: foresim.Policy.for_ppo(5, 4),
    "continuous": lambda: foresim.Policy.for_ppo(5, 3, continuous=True, reactive=False),
    "branches": lambda: foresim.Policy.for_ppo(5, 7, branches=[2, 5], head_size=6),
    "foresim": lambda: foresim.Policy(9, 4, goal_size=2, imagination_scale=3),
    "image": lambda: foresim.Policy(133, 4, goal_size=2, context_size=1, **PICTURES),
}


def disturbed(name):
    policy, random = POLICIES[name](), np.random.default_rng(0)
    if name == "continuous":
        policy.set_action_bounds([-1, 5, -np.inf], [3, 5.1, np.inf])
    tensors = policy.state_dict()
    for key, tensor in tensors.items():
        if not key.startswith("action."):
            tensor += random.normal(0, 1 if key.startswith("obs") else 0.2, tensor.shape)
    policy.load_state_dict(tensors)
    return policy


@pytest.mark.parametrize("name", POLICIES)
def test_onnx_runtime_and_pytorch_act_as_the_library(tmp_path, name):
    policy, random, slots = disturbed(name), np.random.default_rng(1), 7
    config = policy.config
    export(policy, tmp_path / "step.onnx", masks=name == "branches")
    onnx.checker.check_model(tmp_path / "step.onnx", full_check=True)
    runtime = onnxruntime.InferenceSession(tmp_path / "step.onnx")
    wanted = {given.name for given in runtime.get_inputs()}
    zeros = np.zeros((slots, config["state_size"]), np.float32)
    feed = {"hidden": zeros, "cell": zeros, "subgoal": zeros}

    agents, logits = policy.agents(slots, temperature=0), []
    steps = random.normal(0, 5, (6, slots, config["observation_size"])).astype(np.float32)
    mask = (np.arange(7) % 3 != 1) & np.ones((slots, 1), bool) if name == "branches" else None
    for step, seen in enumerate(steps):
        feed |= {"observation": seen, "is_first": np.full(slots, step == 0), "mask": mask}
        values = runtime.run(None, {key: feed[key] for key in wanted})
        outputs = dict(zip((o.name for o in runtime.get_outputs()), values, strict=True))
        np.testing.assert_allclose(outputs["action"], agents.act(seen, mask), atol=1e-4)
        np.testing.assert_allclose(outputs["logits"], agents.logits(), atol=1e-3)
        feed |= {key.removeprefix("next_"): value for key, value in outputs.items()}
        logits.append(agents.logits())

    module = Agent(policy)
    theirs = module(torch.from_numpy(steps).transpose(0, 1))[0].detach().transpose(0, 1)
    np.testing.assert_allclose(theirs, logits, atol=1e-3)
    assert module.to_policy().to_bytes() == policy.to_bytes()


@pytest.mark.parametrize(("action", "answers"), [("discrete", [-7, -6]), ("whole box", [[4], [5]])])
def test_onnx_gives_the_environments_own_whole_numbers(tmp_path, action, answers):
    settings = {"rollout_steps": 32, "minibatches": 8, "learning_rate": 0.005}
    policy = foresim.gym.train(lambda: Quiz(action=action), 1200, **settings)
    export(policy, tmp_path / "step.onnx")
    seen = {"observation": np.float32([[0, 1e-9], [1e9, 1e-9]])}
    runtime = onnxruntime.InferenceSession(tmp_path / "step.onnx")
    assert runtime.run(["action"], seen)[0].tolist() == answers


def test_what_onnx_cannot_hold_is_refused(tmp_path):
    with pytest.raises(foresim.UnsupportedError, match="SAVN"):
        export(foresim.Policy(5, 2, adaptation=1), tmp_path / "step.onnx")
