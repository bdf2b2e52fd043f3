"""The two ways to step many environments: one by one, or through a Gymnasium vector environment."""

from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv

from .._arrays import Array
from .._spaces import MASK_KEY
from ..errors import ArgumentError
from ._success import Info

Env = gymnasium.Env[Any, Any]
Vector = VectorEnv[Any, Any, Any]
Source = str | Env | Vector | Callable[[], Env | Vector]

_NO_MASKS = f"masks is on, but the environment has no info[{MASK_KEY!r}] and no action_masks()"


class End(NamedTuple):
    """An episode's last step. It must be read at once, before its environment is reset."""

    slot: int
    env: Any  # The slot's own if that can be had, and else the vector environment.
    reward: float
    terminated: bool
    info: Info
    observations: Any  # A batch that holds the last observation; None if the slot still shows it.
    row: int = 0
    is_reset: bool = False  # Whether `env` has been reset already.


OnEnd = Callable[[End], None]


class Several:
    """Each is reset as it ends. A vector environment would be slower, and fussy about `info`."""

    def __init__(self, envs: list[Env]) -> None:
        if len({id(env.unwrapped) for env in envs}) < len(envs):
            raise ArgumentError("env gave one environment twice, but each slot needs its own")
        self.envs, self.slots = envs, len(envs)
        self.observation_space, self.action_space = envs[0].observation_space, envs[0].action_space
        self._infos: list[Info] = []

    def reset(self, seed: int) -> Any:
        begun = [env.reset(seed=seed + slot) for slot, env in enumerate(self.envs)]
        self._infos = [info for _, info in begun]
        return [observation for observation, _ in begun]

    def step(self, actions: Array, on_end: OnEnd) -> tuple[Any, Array]:
        observations, rewards = [], np.empty(self.slots)
        for slot, env in enumerate(self.envs):
            observation, reward, terminated, truncated, info = env.step(actions[slot])
            rewards[slot : slot + 1] = reward  # A slice also takes an array of one number.
            if terminated or truncated:
                on_end(End(slot, env, float(rewards[slot]), bool(terminated), info, [observation]))
                observation, info = env.reset()
            observations.append(observation)
            self._infos[slot] = info
        return observations, rewards

    def masks(self) -> list[Any]:
        if all(MASK_KEY in info for info in self._infos):
            return [info[MASK_KEY] for info in self._infos]
        if not self.envs[0].has_wrapper_attr("action_masks"):
            raise ArgumentError(_NO_MASKS)
        return [env.get_wrapper_attr("action_masks")() for env in self.envs]

    def close(self) -> None:
        for env in self.envs:
            env.close()


def _info_of(infos: Info | list[Info], slot: int) -> Info:
    """One environment's share of a vector environment's `info`."""
    if isinstance(infos, list):
        return infos[slot]
    return {
        key: _info_of(values, slot) if isinstance(values, dict) else values[slot]
        for key, values in infos.items()
        if not key.startswith("_")
        and isinstance(values, dict | list | tuple | np.ndarray)
        and (f"_{key}" not in infos or infos[f"_{key}"][slot])
    }


class Vectored:
    """A vector environment, in any autoreset mode."""

    def __init__(self, vector: Vector) -> None:
        self.vector, self.slots = vector, int(vector.num_envs)
        self.observation_space = vector.single_observation_space
        self.action_space = vector.single_action_space
        # In Gymnasium 1.1, vectors of one class share their metadata, so the latest one's wins.
        stated = vector.metadata.get("autoreset_mode", "NextStep")
        self._mode = AutoresetMode(getattr(vector.unwrapped, "autoreset_mode", stated))
        self._own = getattr(vector.unwrapped, "envs", None) or [vector] * self.slots

    def reset(self, seed: int) -> Any:
        observations, infos = self.vector.reset(seed=seed)
        self._infos = [infos]  # The latest step's, and that of any reset after it.
        self._has_masks_in_info = MASK_KEY in _info_of(infos, 0)
        self._resetting: dict[int, Any] = {}  # Each such slot's last action.
        return observations

    def step(self, actions: Array, on_end: OnEnd) -> tuple[Any, Array]:
        for slot, action in self._resetting.items():
            actions[slot] = action  # It is ignored, but may have to be valid.
        observations, rewards, terminated, truncated, infos = self.vector.step(actions)
        self._infos, self._resetting = [infos], {}
        ended = np.logical_or(terminated, truncated)
        for slot in ended.nonzero()[0].tolist():
            info = _info_of(infos, slot)
            end = End(slot, self._own[slot], float(rewards[slot]), terminated[slot], info, None)
            if self._mode == AutoresetMode.SAME_STEP:
                last, info = [info["final_obs"]], info.get("final_info", {})
                end = end._replace(info=info, observations=last, is_reset=True)
            elif self._mode == AutoresetMode.DISABLED:
                end = end._replace(observations=observations, row=slot)
            else:
                self._resetting[slot] = actions[slot].copy()
            on_end(end)
        if self._mode == AutoresetMode.DISABLED and ended.any():
            observations, infos = self.vector.reset(options={"reset_mask": ended})
            self._infos.append(infos)
        return observations, rewards

    def masks(self) -> list[Any]:
        """None for a slot that has none, as at an episode's end."""
        if not self._has_masks_in_info:
            unwrapped: Any = self.vector.unwrapped
            try:
                return list(unwrapped.call("action_masks"))
            except AttributeError:
                raise ArgumentError(_NO_MASKS) from None
        masks = [None] * self.slots
        for infos in self._infos:
            masks = [_info_of(infos, i).get(MASK_KEY, mask) for i, mask in enumerate(masks)]
        return masks

    def close(self) -> None:
        self.vector.close()


def open_envs(source: Source, slots: int) -> Several | Vectored:
    if slots < 1:
        raise ArgumentError(f"slots is {slots}, expected 1 or more")

    def make() -> Any:
        if isinstance(source, str):
            return gymnasium.make(source)
        return source() if callable(source) else source

    first = make()
    if isinstance(first, VectorEnv):
        return Vectored(first)
    if not isinstance(first, gymnasium.Env):
        raise TypeError(
            f"env gives a {type(first).__name__}, expected a Gymnasium id, environment or vector"
            " environment, or a function that makes one"
        )
    return Several([first] if first is source else [first, *(make() for _ in range(slots - 1))])
