"""Teach a PyTorch network to price a map from its picture, by planning through it."""

import numpy as np
import torch
from torch import nn

import foresim
from foresim.torch import FixedPointPlanner

torch.manual_seed(0)
world = foresim.GridWorld(16)
network = nn.Sequential(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 1, 1))
planner = FixedPointPlanner(corners="allow")
optimiser = torch.optim.Adam(network.parameters(), 0.03)


def logits_for(problems: foresim.Problems) -> torch.Tensor:
    """The planner is given no walls: only the network sees them, in a noisy picture."""
    pictures = torch.from_numpy(problems.obstacles[:, None]).float()
    costs = network(pictures + 0.1 * torch.randn_like(pictures)).exp()
    return planner(costs, torch.from_numpy(problems.goals))[1]


for step in range(300):
    batch = world.generate(range(8 * step, 8 * step + 8))
    accepted = torch.from_numpy(batch.move_sets[:, None] >> np.arange(8)[:, None, None] & 1 == 1)
    labelled = accepted.any(1)
    scores, accepted = (t.permute(0, 2, 3, 1)[labelled] for t in (logits_for(batch), accepted))
    loss = (scores.logsumexp(1) - scores.masked_fill(~accepted, -torch.inf).logsumexp(1)).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()

test = world.generate(range(10_000, 10_200))
moves = logits_for(test).argmax(1).numpy()
arrived = [
    world.succeeds(*case)
    for case in zip(test.obstacles, test.starts, test.goals, moves, strict=True)
]
print(f"success on unseen maps: {np.mean(arrived):.0%}")
