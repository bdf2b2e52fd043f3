"""Train our agent on a Gymnasium environment, with our own meaning of success."""

import foresim
from foresim.gym import GymBatch

# A pole that is still up when the episode is cut has succeeded.
envs = GymBatch(
    "CartPole-v1",
    slots=16,
    max_steps=200,
    reward_scale=0.1,
    success=lambda reward, terminated, info: not terminated,
)
policy = foresim.Policy.for_env(envs, encoder_size=32, state_size=32)
trainer = foresim.Trainer.actor_critic(policy, envs)

with foresim.Run(trainer, steps=300_000, learning_rate=0.01) as run:
    for seed in run:
        envs.reset(seed)
        trainer.collect(envs)
        trainer.backward()
        run.apply()
print(f"success: {policy.evaluate(envs, episodes=100):.0%}")
