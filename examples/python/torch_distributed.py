"""Train one agent in several processes: torchrun --standalone --nproc-per-node 2 THIS [BATCHES]."""

import sys

import numpy as np
import torch
from torch import distributed

import foresim

distributed.init_process_group("gloo")
rank, ranks = distributed.get_rank(), distributed.get_world_size()
batches = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
foresim.configure(threads=1)
env = foresim.Env.objectnav(slots=foresim.Recipe.preset().slots // ranks, training=True)
policy = foresim.Policy.for_env(env)
trainer = foresim.Trainer.actor_critic(policy, env, rank=rank, ranks=ranks)

for batch in range(batches):
    env.reset(batch * ranks + rank)
    trainer.collect(env)
    trainer.backward()

    successes = [np.empty(0)] * ranks
    distributed.all_gather_object(successes, trainer.successes)
    trainer.successes = np.concatenate(successes)
    gradient = torch.tensor(trainer.gradient)
    distributed.all_reduce(gradient)
    trainer.gradient = gradient.numpy() / ranks
    trainer.apply(foresim.learning_rate(trainer.peak_rate, batch, batch, batches))

policy.save(f"agent-{rank}.safetensors")  # They are all the same.
distributed.destroy_process_group()
