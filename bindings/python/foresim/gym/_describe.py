"""From Gymnasium's spaces to a policy that fits them."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from .. import abi
from .._arrays import Array
from .._spaces import LAYOUT, MASK_KEY, Part, Spaces
from ..errors import ArgumentError
from ..policy import Policy

Keys = tuple[Any, ...]
Space = spaces.Space[Any]

# By the number of axes. A smaller image is learned sooner as a vector, and two may be a table's.
_SMALLEST_CONVOLVED_SIDE = {2: 32, 3: 16, 4: 16}
_IMAGE_NETWORK = {"activation": "relu", "critic_size": 0, "encoder_size": 256, "state_size": 128}
_IMAGINING_NETWORK = {"critic_size": 0, "head_size": 64}
_MOST_BRANCHES = len(abi.foresim_policy_config().branch_sizes)


def leaves(space: Space, keys: Keys = ()) -> Iterator[tuple[Keys, Space]]:
    """What dictionaries and tuples hold, at any depth, with the keys that lead there."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key in space.spaces if isinstance(space, spaces.Dict) else range(len(space)):
            yield from leaves(space[key], (*keys, key))  # type: ignore[index]
    else:
        yield keys, space


def image_axes(shape: tuple[int, ...], channels_first: bool | None = None) -> list[int]:
    """The order of axes that gives rows, columns, and then any frames and channels."""
    if len(shape) == 2:
        return [0, 1]
    first, middle, last = shape[-3:]
    if channels_first is None:
        channels_first = first < middle == last or first <= 4 < min(middle, last)
    frames = len(shape) - 3
    row, column, channel = (axis + frames for axis in ((1, 2, 0) if channels_first else (0, 1, 2)))
    return [row, column, *range(frames), channel]


def image_shape(shape: tuple[int, ...], axes: list[int]) -> tuple[int, int, int]:
    height, width, *channels = (shape[axis] for axis in axes)
    return height, width, math.prod(channels)


def _choices(space: Space) -> tuple[list[int], list[int]]:
    """Each element's number of values, and its first; or nothing if the space is not discrete."""
    if isinstance(space, spaces.Discrete):
        return [int(space.n)], [int(space.start)]
    if isinstance(space, spaces.MultiDiscrete):
        return space.nvec.ravel().tolist(), space.start.ravel().tolist()
    return [], []


def _action_choices(space: Space) -> tuple[list[int], list[int]]:
    if isinstance(space, spaces.MultiBinary):
        return [2] * spaces.flatdim(space), []
    if not isinstance(space, spaces.Box) and not _choices(space)[0]:
        raise ArgumentError(
            f"the action space is {space}, expected Discrete, MultiDiscrete, MultiBinary or Box"
        )
    return _choices(space)


def logit_count(actions: Space) -> int:
    return sum(_action_choices(actions)[0]) or spaces.flatdim(actions)


def _is_convolved(space: Space) -> bool:
    shape = space.shape or ()
    if not isinstance(space, spaces.Box | spaces.MultiBinary) or len(shape) not in (2, 3, 4):
        return False
    return min(image_shape(shape, image_axes(shape))[:2]) >= _SMALLEST_CONVOLVED_SIDE[len(shape)]


def _plain(keys: Keys) -> list[str | int]:
    """As JSON can hold them."""
    if not all(isinstance(key, str | int | np.integer) for key in keys):
        raise ArgumentError(f"the observation has the keys {keys}, expected text or whole numbers")
    return [key if isinstance(key, str) else int(key) for key in keys]


def describe(observations: Space, actions: Space, plainly: bool = False) -> Spaces:
    """With `plainly`, an image or a mask in the observation is read as any other numbers."""
    readable = spaces.Box | spaces.MultiBinary | spaces.Discrete | spaces.MultiDiscrete
    parts: list[Part] = []
    masks: list[Part] = []
    for way, space in leaves(observations):
        keys, shape = _plain(way), space.shape or ()
        if keys[:1] == [MASK_KEY] and not plainly:
            masks.append(Part(keys, shape))
        elif not isinstance(space, readable):
            warnings.warn(
                f"the policy will not see {keys} of the observation, which is not numbers",
                stacklevel=4,
            )
        elif not plainly and _is_convolved(space) and not (parts and parts[0].axes):
            parts.insert(0, Part(keys, shape, axes=image_axes(shape)))
        else:
            parts.append(Part(keys, shape, *_choices(space)))
    if not parts:
        raise ArgumentError(f"the observation space {observations} holds no numbers")
    if masks and (size := sum(part.size for part in masks)) != logit_count(actions):
        raise ArgumentError(f"{MASK_KEY} has {size} values, expected {logit_count(actions)}")
    starts = _action_choices(actions)[1]
    return Spaces(parts, actions.shape or (), str(actions.dtype), starts, masks)


def _inward(bound: Array, other: Array) -> Array:
    """As float32, rounded so as to stay inside the space."""
    with np.errstate(over="ignore"):
        rounded, toward = bound.astype(np.float32), other.astype(np.float32)
    is_outside = np.where(bound < other, rounded < bound, rounded > bound)
    return np.where(is_outside, np.nextafter(rounded, toward), rounded).ravel()


def check_actions(policy: Policy, actions: Space) -> None:
    own = policy.config["action_count"], bool(policy.config["continuous"])
    if own != (logit_count(actions), isinstance(actions, spaces.Box)):
        kind = "controls" if own[1] else "choices"
        raise ArgumentError(f"the policy has {own[0]} {kind}, but env's actions are {actions}")


def policy_for(described: Spaces, actions: Space, **config: Any) -> Policy:
    fitted: dict[str, Any] = {"layout": LAYOUT, "spaces": described.to_json()}
    if (first := described.parts[0]).axes:
        fitted |= _IMAGE_NETWORK | {"image": image_shape(tuple(first.shape), list(first.axes))}
    if config.get("imagine"):
        fitted |= _IMAGINING_NETWORK
    if not (sizes := _action_choices(actions)[0]):
        fitted["continuous"] = True
    elif len(sizes) > _MOST_BRANCHES:
        raise ArgumentError(
            f"the action space makes {len(sizes)} choices at once, expected at most"
            f" {_MOST_BRANCHES}; a Box of whole numbers may have more"
        )
    elif not isinstance(actions, spaces.Discrete):
        fitted["branches"] = sizes
    policy = Policy.for_ppo(described.observation_size, logit_count(actions), **fitted | config)
    if isinstance(actions, spaces.Box):
        low, high = actions.low, actions.high
        policy.set_action_bounds(_inward(low, high), _inward(high, low))
    return policy
