"""Baselines that do not plan: a convolutional policy, and stepping toward the goal."""

from typing import Any

import numpy as np
from grid_sets import Domain
from grids import Array

import foresim

# The paper's five layers and two pools, with a third of its filters.
LAYERS = [(16, 3, 1, 2), (16, 3, 1), (32, 3, 1, 2), (32, 3, 1), (32, 3, 1)]
CNN: dict[str, Any] = {"convolutions": LAYERS, "padded": 1, "reactive": 1, "imagine": False}
STEPS = np.array(foresim.MOVES)
BATCH = 64


def toward_goal(domain: Domain, cases: foresim.Problems) -> Array:
    """In each cell, the move to the free neighbour that is nearest the goal."""
    walls = np.pad(cases.obstacles, [(0, 0), (1, 1), (1, 1)], constant_values=1)
    y, x = np.indices(cases.obstacles.shape[1:])
    goal_x, goal_y = cases.goals.T[..., None, None]
    distances = [
        np.where(
            walls[:, y + 1 + dy, x + 1 + dx], np.inf, np.hypot(x + dx - goal_x, y + dy - goal_y)
        )
        for dx, dy in STEPS[: domain.moves]
    ]
    moves: Array = np.argmin(distances, 0)
    return moves


def observe(domain: Domain, walls: Array, goals: Array, cells: Array) -> Array:
    """What the grid environment would show: the layout grid/1."""
    rows, last = np.arange(len(cells)), domain.size - 1
    image = np.zeros((*walls.shape, 3), np.float32)
    image[..., 0] = walls
    image[rows, goals[:, 1], goals[:, 0], 1] = image[rows, cells[:, 1], cells[:, 0], 2] = 1
    near = (cells[:, None] + STEPS[: domain.moves]).clip(0, last)
    collisions, offset = walls[rows[:, None], near[..., 1], near[..., 0]], goals - cells
    parts: list[Array] = [
        image.reshape(len(rows), -1),
        cells / last,
        collisions,
        np.sign(offset),
        offset / last,
    ]
    return np.concatenate(parts, 1, dtype=np.float32)


def train(domain: Domain, cases: foresim.Problems, samples: int, seed: int) -> foresim.Policy:
    """Each sample is an episode of one step, at any cell that has a route."""
    env = foresim.Env.gridworld(domain.size, moves=domain.moves)
    policy = foresim.Policy.for_env(env, seed=seed, **CNN)
    trainer = foresim.Trainer.actor_critic(policy, slots=BATCH, max_steps=1, shards=1, seed=seed)
    labelled = np.argwhere(cases.move_sets)
    with foresim.Run(trainer, samples, learning_rate=0.003, seed=seed, progress=False) as run:
        for batch_seed in run:
            maps, y, x = labelled[
                np.random.default_rng(batch_seed).integers(len(labelled), size=BATCH)
            ].T
            seen = observe(domain, cases.obstacles[maps], cases.goals[maps], np.stack([x, y], 1))
            trainer.act(seen)
            trainer.teach(cases.move_sets[maps, y, x, None] >> np.arange(domain.moves) & 1)
            trainer.record(np.zeros(BATCH), np.full(BATCH, foresim.Outcome.SUCCESS))
            trainer.act(seen)
            trainer.backward()
            run.apply()
    return policy


def moves_of(policy: foresim.Policy, domain: Domain, cases: foresim.Problems) -> Array:
    """The policy's move in each cell that its walks meet."""
    rows, cells = np.arange(len(cases.starts)), cases.starts.copy()
    agents, moves = policy.agents(len(rows), temperature=0), np.full(cases.obstacles.shape, -1)
    while (is_new := moves[rows, cells[:, 1], cells[:, 0]] < 0).any():
        seen = observe(domain, cases.obstacles, cases.goals, cells)
        chosen = agents.act(seen, np.repeat(is_new[:, None], domain.moves, 1))[is_new]
        moves[rows[is_new], cells[is_new, 1], cells[is_new, 0]] = chosen
        cells[is_new] = (cells[is_new] + STEPS[chosen]).clip(0, domain.size - 1)
    return moves.clip(0)
