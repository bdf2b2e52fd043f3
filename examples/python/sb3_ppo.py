"""Stable-Baselines3's PPO on a built-in task: python sb3_ppo.py [ENV_ID] [STEPS]."""

import sys

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor

from foresim.sb3 import NativeVecEnv

env_id = sys.argv[1] if len(sys.argv) > 1 else "foresim/GridWorld-v0"
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 200_000

envs = VecMonitor(NativeVecEnv(env_id, num_envs=64))
model = PPO(
    "MlpPolicy",
    envs,
    n_steps=64,
    batch_size=512,
    learning_rate=0.001,
    gamma=0.95,
    ent_coef=0.01,
    stats_window_size=500,
    seed=0,
    device="cpu",
)
for name, more in [("at first", 8192), ("at last", steps)]:
    model.learn(more)
    print(f"success {name}: {np.mean(model.ep_success_buffer):.0%}")
