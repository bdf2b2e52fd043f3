"""Between an environment's own observations and actions, and a policy's flat arrays.

A policy that was made for Gymnasium carries a description of its spaces, as JSON. Reading that
needs only NumPy, so a trained policy runs where Gymnasium is not installed.
"""

import functools
import json
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from . import abi
from ._arrays import Array, exact
from .errors import ArgumentError, FormatError

LAYOUT = "gymnasium/2"  # Of a policy whose `spaces` is such a description.
BATCH_LAYOUT = "gymnasium/1"  # Of one that reads what a `GymBatch` has scaled.
MASK_KEY = "action_mask"


@dataclass(frozen=True)
class Part:
    """One array of an observation."""

    keys: Sequence[str | int]  # The way to it, through dictionaries and tuples.
    shape: Sequence[int]
    counts: Sequence[int] = ()  # If discrete: each element's number of values. It is made one-hot.
    starts: Sequence[int] = ()  # If discrete: each element's first value.
    axes: Sequence[int] = ()  # If an image: the order of axes that puts its channels last.

    @property
    def size(self) -> int:
        return sum(self.counts) or math.prod(self.shape)

    def take(self, observations: Any) -> Any:
        """From a batch as a vector environment gives it, or from a list of observations."""
        try:
            if self.keys and isinstance(observations, list | np.ndarray):
                return [functools.reduce(operator.getitem, self.keys, o) for o in observations]
            return functools.reduce(operator.getitem, self.keys, observations)
        except (KeyError, IndexError, TypeError):
            raise ArgumentError(f"the observations have no part {list(self.keys)}") from None

    def flatten(self, observations: Any, slots: int) -> Array:
        name = "observations" + "".join(f"[{key!r}]" for key in self.keys)
        dtype = np.int64 if self.counts else np.float32
        values = exact(name, self.take(observations), dtype, [slots, *self.shape])
        if self.axes:
            values = values.transpose(0, *(axis + 1 for axis in self.axes))
        if not self.counts:
            return values.reshape(slots, -1)
        places = values.reshape(slots, -1) - self.starts
        if ((places < 0) | (places >= self.counts)).any():
            raise ArgumentError(f"{name} holds a value that is outside its discrete space")
        one_hot = np.zeros((slots, self.size), np.float32)
        np.put_along_axis(one_hot, places + np.cumsum(self.counts) - self.counts, 1, axis=1)
        return one_hot


def _joined(parts: Sequence[Part], observations: Any, slots: int) -> Array:
    flat = [part.flatten(observations, slots) for part in parts]
    return np.concatenate(flat, axis=1) if flat[1:] else flat[0]


@dataclass(frozen=True)
class Spaces:
    parts: Sequence[Part]
    action_shape: Sequence[int]
    action_dtype: str
    action_starts: Sequence[int] = ()  # If discrete: each choice's first value.
    mask_parts: Sequence[Part] = ()  # Of an action mask that lies in the observation.

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Spaces | None":
        """Those that a policy's config describes, if it does."""
        if config["layout"] != LAYOUT:
            return None
        try:
            fields = json.loads(config["spaces"])
            parts = {key: [Part(**part) for part in fields[key]] for key in ("parts", "mask_parts")}
            spaces = cls(**fields | parts)
            width = config["action_count"] if config["continuous"] else len(config["branches"]) or 1
            if (
                spaces.observation_size == config["observation_size"]
                and math.prod(spaces.action_shape) == width
                and len(spaces.action_starts) in (0, width)
                and np.dtype(spaces.action_dtype).kind in "biuf"
            ):
                return spaces
        except (KeyError, TypeError, ValueError):
            pass
        raise FormatError(f"the policy's layout is {LAYOUT}, but its spaces do not describe it")

    @functools.cached_property
    def observation_size(self) -> int:
        return sum(part.size for part in self.parts)

    @functools.cached_property
    def has_whole_actions(self) -> bool:
        """If so, a continuous policy's controls are rounded."""
        return np.dtype(self.action_dtype).kind != "f"

    def flatten(self, observations: Any, slots: int) -> Array:
        """[slots, observation_size]. An array that has that shape already is left as it is."""
        if getattr(observations, "shape", None) == (slots, self.observation_size):
            return exact("observations", observations, np.float32, [slots, None])
        return _joined(self.parts, observations, slots)

    def masks_in(self, observations: Any, slots: int) -> Array | None:
        if not self.mask_parts or getattr(observations, "dtype", np.dtype(object)).kind != "O":
            return None
        return _joined(self.mask_parts, observations, slots)

    def actions_from(self, flat: Array) -> Array:
        """From a policy's controls or choices, to [slots, *action_shape]. `NO_ACTION` stays."""
        if any(self.action_starts):
            flat = flat.reshape(len(flat), -1)
            flat = np.where(flat == abi.FORESIM_NO_ACTION, flat, flat + self.action_starts)
        if self.has_whole_actions and flat.dtype.kind == "f":
            flat = np.rint(flat)
        return flat.reshape(len(flat), *self.action_shape).astype(self.action_dtype, copy=False)
