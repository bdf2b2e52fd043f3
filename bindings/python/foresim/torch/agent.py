"""The agent's network in plain PyTorch, under the names of its model file."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import UnsupportedError
from ..policy import Policy
from ._tensors import array_of


def _linear(weights: dict[str, Tensor], name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    return nn.Linear(inputs, outputs, bias=f"{name}.bias" in weights)


class Agent(nn.Module):
    """A copy of a policy that gives the same outputs, to study or to train on in PyTorch."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.config: dict[str, Any] = policy.config
        if self.config["vin_iterations"] or self.config["map_size"]:
            raise UnsupportedError("the policy holds a VIN or a map, which this module lacks")
        weights = {name: torch.from_numpy(array) for name, array in policy.state_dict().items()}
        self._activate = torch.tanh if self.config["activation"] == "tanh" else torch.relu
        if self.config["head_size"]:
            self.head = _linear(weights, "head")
        self.actor, self.critic = _linear(weights, "actor"), _linear(weights, "critic")
        for name in ("first", "second") if self.config["critic_size"] else ():
            self.critic.add_module(name, _linear(weights, f"critic.{name}"))
        if self.config["continuous"]:
            self.actor.log_deviation = nn.Parameter(weights["actor.log_deviation"])
        if self.config["reactive"]:
            self.core = _linear(weights, "core")
        else:
            sizes = self.config["encoder_size"], self.config["state_size"]
            self.lstm = nn.LSTM(*sizes, batch_first=True)
        for name, tensor in weights.items():
            owner, _, leaf = name.rpartition(".")
            is_scaling = owner in ("observation", "action")
            if is_scaling or owner == "encoder" or owner.startswith("convolution"):
                if not hasattr(self, owner):
                    self.add_module(owner, nn.Module())
                parameter = nn.Parameter(tensor, requires_grad=not is_scaling)
                self.get_submodule(owner).register_parameter(leaf, parameter)
        if self.config["detections"]:
            deeper = [f"adjacency{n}" for n in range(2, self.config["graph_depth"] + 1)]
            parts = ("embed", "adjacency", *deeper, "hidden", "output")
            self.graph = nn.ModuleDict({n: _linear(weights, f"graph.{n}") for n in parts})
        if self.config["imagine"]:
            self.foresight = _linear(weights, "foresight")
            self.foresight.register_buffer("scale", weights["foresight.scale"])
            self.attention = nn.ModuleDict(
                {n: _linear(weights, f"attention.{n}") for n in ("query", "key", "value")}
            )
            layers = ("encode", "bottleneck", "decode", "output")
            self.imaginer = nn.ModuleDict({n: _linear(weights, f"imaginer.{n}") for n in layers})
        self.load_state_dict(weights)

    def to_policy(self) -> Policy:
        policy = Policy(**self.config)
        policy.load_state_dict({name: array_of(t) for name, t in self.state_dict().items()})
        return policy

    def _goals(self, observations: Tensor) -> Tensor:
        return observations[..., observations.shape[-1] - self.config["goal_size"] :]

    def _see(self, observations: Tensor) -> Tensor:
        """The image's features, flattened with the filters last."""
        image, rows = self.config["image"], observations.flatten(0, -2)
        planes = rows[:, : math.prod(image)].unflatten(1, image).permute(0, 3, 1, 2)
        shifts = rows[:, rows.shape[1] - self.config["context_size"] - self.config["goal_size"] :]
        for index, (_, kernel, stride, *pool) in enumerate(self.config["convolutions"]):
            layer = self.get_submodule(f"convolution{index}")
            padding = kernel // 2 * self.config["padded"]
            planes = nn.functional.conv2d(planes, layer.weight, layer.bias, stride, padding)
            if shifts.shape[1]:
                planes = planes + (shifts @ layer.goal.T)[..., None, None]
            planes = nn.functional.max_pool2d(planes.relu(), pool or 1)
        return planes.permute(0, 2, 3, 1).reshape(*observations.shape[:-1], -1)

    def _relate(self, table: Tensor, goals: Tensor) -> Tensor:
        """The graph's nodes, flattened, from a table of [..., classes, detection + appearance]."""
        embed, *adjacencies, hidden, output = self.graph.values()
        detections, appearances = table.split(self.config["detections"][1:], -1)
        flagged = torch.cat([detections, goals[..., None]], -1)
        relations = embed(flagged).relu()
        for adjacency in adjacencies:
            relations = adjacency(relations.mT).relu().mT
        mixed = relations @ (appearances if appearances.shape[-1] else detections)
        return output(hidden(torch.cat([mixed, flagged], -1)).relu()).relu().flatten(-2)

    def encode(self, observations: Tensor) -> Tensor:
        vectors, encoded = observations, self.encoder.bias
        if self.config["image"]:
            vectors = observations[..., math.prod(self.config["image"]) :]
            encoded = encoded + self._see(observations) @ self.encoder.image.T
        if self.config["detections"]:
            classes, *sizes = self.config["detections"]
            end = classes * sum(sizes)
            table, vectors = vectors[..., :end].unflatten(-1, (classes, -1)), vectors[..., end:]
            encoded = encoded + self._relate(table, self._goals(vectors)) @ self.encoder.graph.T
        if vectors.shape[-1]:
            encoded = encoded + vectors @ self.encoder.weight.T
        return self._activate(encoded)

    def imagine(self, first_state: Tensor, goal: Tensor) -> Tensor:
        encode, bottleneck, decode, output = self.imaginer.values()
        return output(decode(bottleneck(encode(torch.cat([first_state, goal], -1)).relu())).relu())

    def _value(self, observations: Tensor, states: Tensor) -> Tensor:
        if self.config["critic_size"]:
            first = self._activate(self.critic.first(observations))
            states = self._activate(self.critic.second(first))
        return self.critic(states)[..., 0]

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """From [episodes, steps, observation_size] to the logits and the critic's values."""
        if self.config["scaling"]:
            own = self.observation
            observations = ((observations - own.mean) * own.scale).clamp(-own.clip, own.clip)
        encoded = self.encode(observations)
        is_reactive = self.config["reactive"]
        states = self._activate(self.core(encoded)) if is_reactive else self.lstm(encoded)[0]
        if not self.config["imagine"]:
            features = self._activate(self.head(states)) if self.config["head_size"] else states
            return self.actor(features), self._value(observations, states)
        with torch.no_grad():
            imagined = self.foresight.scale * self.imagine(
                states[:, :1], self._goals(observations[:, :1])
            )
        logits = self.actor(self._activate(self.head(states) + self.foresight(imagined)))

        query, key, value = (layer(states) for layer in self.attention.values())
        seen = torch.arange(1, states.shape[1] + 1, device=states.device)[:, None]
        attended = nn.functional.scaled_dot_product_attention(
            query / seen.sqrt(), key, value, is_causal=True, scale=1
        )
        return logits, self.critic(states + attended)[..., 0]
