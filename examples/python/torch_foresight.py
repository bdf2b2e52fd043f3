"""Add ForeSIM to a small PyTorch agent. The lines that do it are marked."""

import numpy as np
import torch
from torch import nn

import foresim

STATE, SLOTS = 64, 64
torch.manual_seed(0)
env = foresim.Env.gridworld(6, SLOTS, max_steps=12)
core = nn.GRUCell(env.shape.observation_size, STATE)
head = nn.Linear(2 * STATE, env.shape.action_count + 1)  # The logits, and a value.
optimiser = torch.optim.Adam([*core.parameters(), *head.parameters()], 0.01)
imagination = foresim.Imagination(STATE)  # ForeSIM
foresight = foresim.Trainer.foresight(imagination)  # ForeSIM

for batch in range(300):
    env.reset(batch)
    state = torch.zeros(SLOTS, STATE)
    tape: list[tuple[torch.Tensor, ...]] = []
    outcomes = np.zeros(SLOTS, np.uint8)
    while (running := outcomes == foresim.Outcome.RUNNING).any():
        state = core(torch.from_numpy(env.observe()[0]), state)
        if not tape:
            imagined = torch.from_numpy(imagination.imagine(state.detach().numpy()))  # ForeSIM
        output = head(torch.cat([state, 0.1 * imagined], 1))
        choice = torch.distributions.Categorical(logits=output[:, :-1])
        actions = choice.sample()
        rewards, outcomes = env.step(actions.numpy())
        tape.append(
            (
                state,
                choice.log_prob(actions),
                output[:, -1],
                torch.from_numpy(rewards),
                torch.from_numpy(running),
            )
        )
    states, chances, values, earned, alive = (
        torch.stack(column) for column in zip(*tape, strict=True)
    )

    advantages = earned.flip(0).cumsum(0).flip(0) - values
    optimiser.zero_grad()
    (advantages**2 / 2 - advantages.detach() * chances)[alive].mean().backward()
    optimiser.step()

    for slot, outcome in enumerate(outcomes):  # ForeSIM, to the end of the loop
        episode = states[alive[:, slot], slot].detach().numpy()
        subgoal = foresight.review(episode, earned[: len(episode), slot].numpy(), outcome)
        if outcome == foresim.Outcome.SUCCESS:
            foresight.store(episode[0], episode[subgoal])
    foresight.backward()
    foresight.apply(0.003)
    if batch % 100 == 99:
        error = foresight.progress.imagination_loss
        print(f"success {env.take_score().success:.0%}, imagination's error {error:.3f}")
