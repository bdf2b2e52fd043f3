"""Train the model of `foresim train agent --agent mapper --sensor noisy`, bit for bit."""

import foresim

recipe = foresim.Recipe.preset("mapper", "noisy")
curriculum = foresim.Curriculum(recipe)
policy = curriculum.policy()
trainer = foresim.Trainer.from_recipe(policy, recipe)
with foresim.Run(trainer, recipe.steps) as run:
    for _ in run:
        curriculum.collect(trainer)
        trainer.backward()
        run.apply()
policy.save("agent.safetensors")
