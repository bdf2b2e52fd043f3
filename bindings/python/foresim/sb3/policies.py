"""A policy that Stable-Baselines3's PPO trained, as one of ours."""

import pickle
from pathlib import Path
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.preprocessing import is_image_space
from stable_baselines3.common.torch_layers import CombinedExtractor, FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

from .._arrays import Array
from .._model import FilePath
from .._spaces import Part, Spaces
from ..errors import ArgumentError, UnsupportedError
from ..gym._describe import describe, leaves, policy_for
from ..policy import Policy

_ACTIVATIONS = {nn.Tanh: "tanh", nn.ReLU: "relu"}
_FOR_EVER = 1e30  # As a count of observations: further training leaves the scaling as it is.


def _check(network: Any) -> None:
    faults = {
        "reads an image": any(is_image_space(s) for _, s in leaves(network.observation_space)),
        "has a feature extractor of its own": (
            type(network.features_extractor) not in (FlattenExtractor, CombinedExtractor)
        ),
        "is recurrent": hasattr(network, "lstm_actor"),
        "squashes its actions": network.squash_output,
        "has an activation other than tanh or ReLU": network.activation_fn not in _ACTIVATIONS,
        "has neither two nor three hidden layers": (
            len(_layers(network.mlp_extractor.policy_net)) not in (2, 3)
        ),
    }
    for fault, applies in faults.items():
        if applies:
            raise UnsupportedError(f"the policy {fault}; its default network can be loaded")


def _layers(sequence: Any) -> list[Any]:
    return [layer for layer in sequence if isinstance(layer, nn.Linear)]


def _moments_of(part: Part, normaliser: Any) -> Any:
    if normaliser is None or not normaliser.norm_obs:
        return None
    return normaliser.obs_rms.get(part.keys[0]) if part.keys else normaliser.obs_rms


def _reach(space: Any) -> float:
    """The largest size of a value that the network reads from it."""
    box: Any = spaces.flatten_space(space)
    return float(np.abs([box.low, box.high]).max())


def _scaling(described: Spaces, space: Any, normaliser: Any) -> dict[str, Array]:
    means, scales, clip, count = [], [], np.finfo(np.float32).max, _FOR_EVER
    moments = [_moments_of(part, normaliser) for part in described.parts]
    for part, own in zip(described.parts, moments, strict=True):
        means.append(own.mean.ravel() if own else np.zeros(part.size))
        scales.append((own.var.ravel() + normaliser.epsilon) ** -0.5 if own else np.ones(part.size))
        if own:
            clip, count = min(normaliser.clip_obs, clip), own.count
        elif any(moments) and _reach(space[part.keys[0]]) > normaliser.clip_obs:
            raise UnsupportedError(f"VecNormalize clips some keys but not {part.keys[0]!r}")
    values = {"mean": np.concatenate(means), "scale": np.concatenate(scales)}
    return {
        f"observation.{name}": np.asarray(value)
        for name, value in (values | {"clip": [clip], "count": [count]}).items()
    }


def _normaliser_of(model: Any, given: Any) -> Any:
    if given is False:
        return None
    if given is None:
        return model.get_vec_normalize_env()
    # As VecNormalize.load does, which would also want an environment.
    loaded = given if isinstance(given, VecNormalize) else pickle.loads(Path(given).read_bytes())
    if not isinstance(loaded, VecNormalize):
        raise ArgumentError(f"{given} holds a {type(loaded).__name__}, expected a VecNormalize")
    return loaded


def load_ppo(
    model: Any, vec_normalize: "VecNormalize | FilePath | Literal[False] | None" = None
) -> Policy:
    """The same policy, whose agents take raw observations and give actions within their bounds.

    Stable-Baselines3's files are pickles, which can run any code: load only those that you trust.

    Args:
        model: A PPO model with an `MlpPolicy` or a `MultiInputPolicy`, or the path of its zip file.
        vec_normalize: The `VecNormalize` that it was trained through, or the path of its file. By
            default, that of the model's environment, if it has one. False says that it normalised
            only rewards.
    """
    model = model if hasattr(model, "policy") else PPO.load(model, device="cpu")
    network = model.policy
    _check(network)
    normaliser = _normaliser_of(model, vec_normalize)
    if vec_normalize is None and normaliser is None and model._last_original_obs is not None:
        raise ArgumentError(
            "the model was trained through a VecNormalize: pass that or its file as vec_normalize,"
            " or False if it normalised only rewards"
        )

    hidden = _layers(network.mlp_extractor.policy_net)
    layers = dict(zip(("encoder", "core", "head"), hidden, strict=False))
    layers["actor"] = network.action_net
    critic = _layers(network.mlp_extractor.value_net)
    has_critic = len(critic) == 2 and critic[0].out_features == critic[1].out_features
    if has_critic:
        layers |= {"critic.first": critic[0], "critic.second": critic[1]}
        layers["critic"] = network.value_net

    described = describe(network.observation_space, network.action_space, plainly=True)
    policy = policy_for(
        described,
        network.action_space,
        activation=_ACTIVATIONS[network.activation_fn],
        encoder_size=hidden[0].out_features,
        state_size=hidden[1].out_features,
        head_size=hidden[2].out_features if hidden[2:] else 0,
        critic_size=critic[0].out_features if has_critic else 0,
    )
    tensors = policy.state_dict() | _scaling(described, network.observation_space, normaliser)
    for name, layer in layers.items():
        for kind in ("weight", "bias"):
            tensors[f"{name}.{kind}"] = getattr(layer, kind).detach().cpu().numpy()
    if isinstance(network.action_space, spaces.Box):
        # Its outputs are in the environment's units already, and are only clipped.
        tensors["action.centre"][:], tensors["action.unit"][:] = 0, 1
        if not network.use_sde:
            tensors["actor.log_deviation"] = network.log_std.detach().cpu().numpy()
    if isinstance(network.action_space, spaces.MultiBinary):
        # Its one logit for each bit becomes two: 0 for off, and that logit for on.
        for name in ("actor.weight", "actor.bias"):
            pairs = np.stack([np.zeros_like(tensors[name]), tensors[name]], axis=1)
            tensors[name] = pairs.reshape(-1, *pairs.shape[2:])
    policy.load_state_dict(tensors)
    return policy
