"""Train a policy on a Gymnasium environment, save it, and act with it."""

import gymnasium

import foresim
import foresim.gym

policy = foresim.gym.train("CartPole-v1", steps=50_000)
policy.save("cartpole.safetensors")
print(foresim.gym.evaluate(policy, "CartPole-v1", episodes=20))

agents = foresim.Policy.load("cartpole.safetensors").agents(temperature=0)
env = gymnasium.make("CartPole-v1")
observation, info = env.reset(seed=0)
steps, ended = 0, False
while not ended:
    observation, reward, terminated, truncated, info = env.step(agents.act(observation[None])[0])
    steps, ended = steps + 1, terminated or truncated
print(f"steps balanced: {steps}")
