"""A long run: python train_agent.py [STEPS]. Stop it with Ctrl-C, and start it again to go on."""

import dataclasses
import sys

from matplotlib import pyplot

import foresim
from foresim import plots

recipe = foresim.Recipe.preset()
if len(sys.argv) > 1:
    recipe = dataclasses.replace(recipe, steps=int(sys.argv[1]))
curriculum = foresim.Curriculum(recipe)
policy = curriculum.policy()
trainer = foresim.Trainer.from_recipe(policy, recipe)

with foresim.Run(trainer, recipe.steps, checkpoint="agent.checkpoint", tensorboard="logs") as run:
    for _ in run:
        curriculum.collect(trainer)
        trainer.backward()
        run.apply()
policy.save("agent.safetensors")

unseen = foresim.Env.objectnav(foresim.generate_rooms(100, "test"), slots=100)
print(f"success in unseen rooms: {policy.evaluate(unseen):.1%}")

curriculum.collect(trainer)
trainer.backward()
figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
plots.curves(run.history, ["success", "entropy"], left)
plots.attention(max((trainer.attention(slot) for slot in range(recipe.slots)), key=len), right)
figure.savefig("training.png")
