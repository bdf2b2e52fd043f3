"""Whether a Gymnasium episode succeeded, where that is known.

Its rewards and its end do not tell: MountainCar terminates on winning, and CartPole on losing.
"""

from collections.abc import Callable
from typing import Any

from ..env import Outcome

Info = dict[str, Any]

#: From an episode's last reward, whether it terminated, and its last `info`.
Judge = Callable[[float, bool, Info], bool]

#: From the unwrapped environment, the last reward, and whether the episode terminated.
_Rule = Callable[[Any, float, bool], bool]


def _terminated(env: Any, reward: float, terminated: bool) -> bool:
    return terminated


def _lasted(env: Any, reward: float, terminated: bool) -> bool:
    return not terminated


def _was_paid(env: Any, reward: float, terminated: bool) -> bool:
    return terminated and reward > 0


def _stands_on_the_goal(env: Any, reward: float, terminated: bool) -> bool:
    return bool(env.desc.flat[env.s] == b"G")


# By the module or package that defines the environment, since not every one is made from an id.
_RULES: dict[str, _Rule] = {
    "gymnasium.envs.box2d.lunar_lander": _was_paid,
    "gymnasium.envs.classic_control.acrobot": _terminated,
    "gymnasium.envs.classic_control.cartpole": _lasted,
    "gymnasium.envs.classic_control.continuous_mountain_car": _terminated,
    "gymnasium.envs.classic_control.mountain_car": _terminated,
    "gymnasium.envs.toy_text.blackjack": _was_paid,
    "gymnasium.envs.toy_text.cliffwalking": _terminated,
    "gymnasium.envs.toy_text.frozen_lake": _stands_on_the_goal,
    "gymnasium.envs.toy_text.taxi": _terminated,
    "minigrid": _was_paid,
    "foresim": _was_paid,  # Ours say so in `info`, unless a wrapper cut the episode.
}


def known_success(
    env: Any, reward: float, terminated: bool, info: Info, is_reset: bool = False
) -> bool | None:
    """What the last `info` says, or else the rule of a well-known task, or else None."""
    if (said := info.get("is_success", info.get("success"))) is not None:
        return bool(said)
    module = type(env.unwrapped).__module__
    rule = _RULES.get(module) or _RULES.get(module.partition(".")[0])
    if is_reset and rule is _stands_on_the_goal:
        return None
    return bool(rule(env.unwrapped, reward, terminated)) if rule else None


def ending(succeeded: bool | None, terminated: bool) -> Outcome:
    if succeeded is None:
        return Outcome.TERMINATED if terminated else Outcome.TRUNCATED
    if succeeded:
        return Outcome.SUCCESS if terminated else Outcome.SUCCESS_AT_LIMIT
    return Outcome.FAILURE if terminated else Outcome.TIMEOUT
