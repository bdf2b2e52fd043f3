"""The built-in tasks for Stable-Baselines3, stepped together in C."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from ._arrays import Array
from .errors import ArgumentError
from .gym_envs import NativeVectorEnv


class NativeVecEnv(VecEnv):
    """`env_id` is foresim/GridWorld-v0 or foresim/ObjectNav-v0, and `config` its arguments.

    Wrap it in SB3's VecMonitor to log returns. It offers `action_masks`, for MaskablePPO.
    """

    def __init__(self, env_id: str, num_envs: int = 16, **config: Any) -> None:
        vector = gymnasium.make_vec(
            env_id, num_envs, "vector_entry_point", autoreset_mode=AutoresetMode.SAME_STEP, **config
        )
        if not isinstance(vector, NativeVectorEnv):
            raise ArgumentError(f"env_id is {env_id!r}, expected one of foresim's")
        self.vector = vector
        super().__init__(num_envs, vector.single_observation_space, vector.single_action_space)
        self.metadata = {key: vector.metadata[key] for key in ("render_modes", "render_fps")}

    def reset(self) -> Any:
        observations, _ = self.vector.reset(seed=self._seeds)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.vector.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": bool(cut)} for cut in truncated]
        for slot in np.flatnonzero(terminated | truncated):
            infos[slot] |= {
                "terminal_observation": info["final_obs"][slot],
                "is_success": bool(info["final_info"]["is_success"][slot]),
                "spl": float(info["final_info"]["spl"][slot]),
            }
        return observations, rewards.astype(np.float32), terminated | truncated, infos

    def action_masks(self) -> Array:
        return self.vector.native.observe()[1]

    def get_images(self) -> list[Array | None]:
        return list(self.vector.render() or [None] * self.num_envs)

    def close(self) -> None:
        self.vector.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        value = getattr(self if attr_name == "action_masks" else self.vector, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ArgumentError("the environments share their attributes, so set them for all")
        setattr(self.vector, attr_name, value)

    def env_method(self, method_name: str, *_: Any, indices: Any = None, **__: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"there is no method {method_name!r} of a single environment")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
