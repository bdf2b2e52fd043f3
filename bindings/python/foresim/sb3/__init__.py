"""Stable-Baselines3: its PPO policies run here, and the built-in tasks run there."""

from .policies import load_ppo
from .vec_env import NativeVecEnv

__all__ = ["NativeVecEnv", "load_ppo"]
