"""The three agents at the papers' sizes, and the papers' training settings."""

from typing import Any

from .._arrays import choice
from ..errors import ArgumentError
from ..policy import Policy
from ..trainer import Trainer
from .batch import ThorBatch
from .states import ACTIONS

AGENTS = ("lstm", "savn", "org")
LEARNING_RATE = 1e-4

_NETWORK: dict[str, Any] = {
    "convolutions": [(64, 1, 1), (64, 1, 1)],
    "context_size": len(ACTIONS),
    "encoder_size": 512,
    "state_size": 512,
    "head_size": 512,
}
_ADDITIONS: dict[str, dict[str, Any]] = {
    "lstm": {},
    "savn": {"adaptation": 2, "adaptation_rate": 1e-4},
    "org": {"node_hidden_size": 128, "node_size": 49},
}
_TRAINING = {"discount": 0.99, "trace_decay": 1.0, "entropy_weight": 0.01, "value_weight": 0.5}


def make_policy(agent: str, batch: ThorBatch, **changes: Any) -> Policy:
    """An "lstm", "savn" or "org" agent. `changes` are arguments of `Policy`, such as `imagine`."""
    choice("agent", agent, AGENTS)
    if (agent == "org") != (batch.shape.detections is not None):
        raise ArgumentError("the org agent, and no other, needs a batch with detections")
    options = _NETWORK | _ADDITIONS[agent] | changes
    return Policy.for_env(batch, detections=batch.shape.detections, **options)


def make_trainer(policy: Policy, batch: ThorBatch, **changes: float) -> Trainer:
    """`changes` are arguments of `Trainer.actor_critic`."""
    return Trainer.actor_critic(policy, batch, **_TRAINING | changes)
