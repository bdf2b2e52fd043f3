"""`GymBatch`'s scaling, between Gymnasium's spaces and numbers from -1 to 1."""

import functools
import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from .._arrays import Array, exact
from ..env import NO_ACTION
from ..errors import ArgumentError
from ._describe import image_axes, image_shape, leaves

_UNBOUNDED = 1e18  # The largest int64 or float32 stands for infinity.
_WIDEST_LINEAR = 1e6


def is_numeric(space: spaces.Space[Any]) -> bool:
    try:
        return not isinstance(space, spaces.Text) and space.is_np_flattenable
    except NotImplementedError:
        return False


def _is_image(space: spaces.Space[Any]) -> bool:
    if not isinstance(space, spaces.Box | spaces.MultiBinary):
        return False
    return len(space.shape) in (3, 4) or (len(space.shape) == 2 and space.dtype == np.uint8)


def _bounds(box: spaces.Box) -> tuple[Array, Array]:
    low, high = box.low.astype(np.float64), box.high.astype(np.float64)
    return np.where(low > -_UNBOUNDED, low, -np.inf), np.where(high < _UNBOUNDED, high, np.inf)


class Scaling:
    """Flattens a value of a space, and brings what has bounds to lie from -1 to 1."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        box = spaces.flatten_space(space)
        if not isinstance(box, spaces.Box):
            raise ArgumentError(f"the observation space {space} has no fixed size")
        low, high = _bounds(box)
        nearest_zero, width = np.clip(0, low, high), high - low
        # Dividing alone would leave 1000 to 1001 with no contrast.
        self._offset = np.where(abs(nearest_zero) > width, nearest_zero, 0)
        reach = np.maximum(abs(low - self._offset), abs(high - self._offset))
        # Bounds so wide may be real or may only mean "large". A logarithm suits both.
        self._logarithmic = np.flatnonzero(np.isfinite(width) & (width >= _WIDEST_LINEAR))
        self._unit = np.where(np.isfinite(reach), reach, np.maximum(abs(nearest_zero), 1))
        self._unit[self._logarithmic] = self._unit[reach == 0] = 1
        self._space = space

    def __call__(self, value: Any) -> Array:
        scaled: Array = (np.asarray(spaces.flatten(self._space, value)) - self._offset) / self._unit
        wide = scaled[self._logarithmic]
        scaled[self._logarithmic] = np.sign(wide) * np.log1p(abs(wide))
        return scaled


class Encoder:
    """Lays an observation out for a policy: an image with its channels last, then numbers."""

    def __init__(
        self, space: spaces.Space[Any], skipped: set[str], channels_first: bool | None
    ) -> None:
        kept = [leaf for leaf in leaves(space) if skipped.isdisjoint(leaf[0][:1])]
        self.unread = [keys for keys, part in kept if not is_numeric(part)]
        self.parts = [(keys, part) for keys, part in kept if is_numeric(part)]
        if not self.parts:
            raise ArgumentError(f"the observation space {space} holds no numbers")
        self.parts.sort(key=lambda leaf: not _is_image(leaf[1]))
        self.scalings = [(keys, Scaling(part)) for keys, part in self.parts]
        self.order = np.arange(sum(spaces.flatdim(part) for _, part in self.parts))
        self.image: tuple[int, int, int] | None = None
        if _is_image(first := self.parts[0][1]):
            pixels = self.order[: spaces.flatdim(first)].reshape(first.shape or ())
            axes = image_axes(pixels.shape, channels_first)
            self.image = image_shape(pixels.shape, axes)
            self.order[: pixels.size] = pixels.transpose(axes).flatten()

    def __call__(self, observation: Any) -> Array:
        flat = [
            scale(functools.reduce(operator.getitem, keys, observation))
            for keys, scale in self.scalings
        ]
        encoded: Array = np.concatenate(flat, dtype=np.float32)[self.order]
        return encoded


def _action_scale(box: spaces.Box) -> tuple[Array, Array]:
    """The `centre` and `unit` by which a policy's action a becomes centre + unit * a."""
    low, high = _bounds(box)
    bounded = np.isfinite(high - low)
    low_end, high_end = np.where(bounded, low, -1), np.where(bounded, high, 1)
    # A new policy's actions lie near 0, so all would be cut to a lone bound that is far from 0.
    # Such a bound becomes its -1 or 1, and sets the unit.
    nearest_zero = np.clip(0, low, high)
    far = ~bounded & (abs(nearest_zero) >= 1)
    return (
        np.where(far, 2 * nearest_zero, (low_end + high_end) / 2),
        np.where(far, abs(nearest_zero), (high_end - low_end) / 2),
    )


class Actions:
    """Turns a policy's actions into an environment's."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        if not isinstance(space, spaces.Discrete) and not (
            isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating)
        ):
            raise ArgumentError(
                f"the action space is {space}, expected Discrete or a Box of floats"
            )
        self.space, self.count = space, spaces.flatdim(space)
        self.continuous = isinstance(space, spaces.Box)
        if isinstance(space, spaces.Box):
            self._centre, self._unit = _action_scale(space)

    def read(self, actions: ArrayLike, slots: int) -> dict[int, Any]:
        """By slot, for the slots that have one."""
        space = self.space
        if isinstance(space, spaces.Discrete):
            chosen = exact("actions", actions, np.int32, [slots]).tolist()
            return {slot: int(space.start) + a for slot, a in enumerate(chosen) if a != NO_ACTION}
        forces = exact("actions", actions, np.float32, [slots, self.count])
        scaled = self._centre + self._unit * forces.reshape(slots, *space.shape)
        return dict(enumerate(scaled.clip(space.low, space.high).astype(space.dtype)))
