"""The ForeSIM agent and its loss in PyTorch, under the names of our model files."""

import ctypes

import torch
from torch import Tensor, nn

GOAL = 22


class Agent(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.scale = float(weights.pop("foresight.scale"))

        def dense(name: str) -> nn.Linear:
            outputs, inputs = weights[f"{name}.weight"].shape
            return nn.Linear(inputs, outputs, bias=f"{name}.bias" in weights)

        self.encoder, self.head, self.foresight, self.actor, self.critic = map(
            dense, ["encoder", "head", "foresight", "actor", "critic"]
        )
        self.lstm = nn.LSTM(self.encoder.out_features, self.head.in_features, batch_first=True)
        self.attention = nn.ModuleDict(
            {n: dense(f"attention.{n}") for n in ["query", "key", "value"]}
        )
        self.imaginer = nn.ModuleDict(
            {n: dense(f"imaginer.{n}") for n in ["encode", "bottleneck", "decode", "output"]}
        )
        self.load_state_dict(weights)

    def imagine(self, first_state: Tensor, goal: Tensor) -> Tensor:
        encode, bottleneck, decode, output = self.imaginer.values()
        narrow = bottleneck(encode(torch.cat([first_state, goal], -1)).relu())
        imagined: Tensor = output(decode(narrow).relu())
        return imagined

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """From [episodes][steps][observation] to the logits and the values."""
        states, _ = self.lstm(self.encoder(observations).relu())
        with torch.no_grad():
            imagined = self.imagine(states[:, :1], observations[:, :1, -GOAL:])
        logits = self.actor((self.head(states) + self.foresight(self.scale * imagined)).relu())

        query, key, value = (layer(states) for layer in self.attention.values())
        seen = torch.arange(1, states.shape[1] + 1)[:, None]
        attended = nn.functional.scaled_dot_product_attention(
            query / seen.sqrt(), key, value, is_causal=True, scale=1
        )
        return logits, self.critic(states + attended)[..., 0]


def loss_of(
    agent: Agent, observations: Tensor, actions: Tensor, rewards: Tensor, c: ctypes.Structure
) -> Tensor:
    """For episodes that all end at their last step, with the settings of our trainer."""
    logits, values = agent(observations)
    with torch.no_grad():
        errors = rewards + c.discount * nn.functional.pad(values[:, 1:], (0, 1)) - values
        steps = torch.arange(errors.shape[1])
        decays = ((c.discount * c.trace_decay) ** (steps[:, None] - steps).abs()).tril()
        advantages = errors @ decays
        returns = values + advantages
    logs = logits.log_softmax(-1)
    losses: Tensor = (
        -advantages * logs.gather(-1, actions[..., None])[..., 0]
        + c.entropy_weight * (logs.exp() * logs).sum(-1)
        + c.value_weight * (values - returns) ** 2 / 2
    )
    return losses.sum(1).mean()
