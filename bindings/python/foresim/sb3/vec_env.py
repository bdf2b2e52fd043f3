"""The built-in tasks for Stable-Baselines3, stepped together in C."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.env_util import is_wrapped
from stable_baselines3.common.vec_env import VecEnv

from .._arrays import Array
from ..errors import ArgumentError
from ..gym_envs import NativeVectorEnv, _present


def _info_of(info: dict[str, Any], slot: int) -> dict[str, Any]:
    """One environment's share of a vector environment's `info`."""
    keys = (key for key in ("action_mask", "is_success", "spl") if key in info)
    own = {key: info[key][slot] for key in keys if info[f"_{key}"][slot]}
    return {key: value if value.ndim else value.item() for key, value in own.items()}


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
        for slot, (seed, options) in enumerate(zip(self._seeds, self._options, strict=True)):
            self.vector._begin(slot, seed, options)
        observations, info = self.vector._observe()
        self.reset_infos = [_info_of(info, slot) for slot in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        return _present(self.vector.native, observations)

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.vector.step(self._actions)
        infos = [_info_of(info, slot) for slot in range(self.num_envs)]
        for slot in np.flatnonzero(terminated | truncated).tolist():
            self.reset_infos[slot] = infos[slot]
            infos[slot] = _info_of(info["final_info"], slot)
            infos[slot]["terminal_observation"] = info["final_obs"][slot]
        for own, cut in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            own["TimeLimit.truncated"] = cut
        return observations, rewards.astype(np.float32), terminated | truncated, infos

    def action_masks(self) -> Array:
        return self.vector.native.observe()[1]

    def get_images(self) -> list[Array | None]:
        return list(self.vector.render())

    def close(self) -> None:
        self.vector.close()

    def _envs(self, indices: Any) -> list[gymnasium.Env[Any, Any]]:
        return [self.vector.envs[slot] for slot in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [env.get_wrapper_attr(attr_name) for env in self._envs(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        for env in self._envs(indices):
            setattr(env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks":  # MaskablePPO asks at each step, so make it one C call.
            return list(self.action_masks()[list(self._get_indices(indices))])
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [is_wrapped(env, wrapper_class) for env in self._envs(indices)]
