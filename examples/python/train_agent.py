"""A long run: python train_agent.py [STEPS]. Stop it with Ctrl-C, and start it again to go on."""

import sys

from matplotlib import pyplot

import foresim
from foresim import plots

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 3_000_000
env = foresim.Env.objectnav(slots=128, training=True)
policy = foresim.Policy.for_env(env)
trainer = foresim.Trainer.actor_critic(policy, env)

with foresim.Run(trainer, steps, checkpoint="agent.checkpoint", tensorboard="logs") as run:
    for seed in run:
        env.reset(seed)
        trainer.collect(env)
        trainer.backward()
        run.apply()
policy.save("agent.safetensors")

unseen = foresim.Env.objectnav(foresim.generate_rooms(100, "test"), slots=100)
print(f"success in unseen rooms: {policy.evaluate(unseen):.1%}")

env.reset(0)
trainer.collect(env)
trainer.backward()
_, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
plots.curves(run.history, ["success", "entropy"], left)
plots.attention(max((trainer.attention(slot) for slot in range(128)), key=len), right)
pyplot.savefig("training.png")
