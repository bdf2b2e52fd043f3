"""The node's parameters, checked as far as they can be without a map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from .. import abi
from .._arrays import Array
from .._library import settings
from ..errors import ArgumentError
from ..poses import corners_of

_MAP_DEFAULTS = settings(abi.foresim_plan_config)
_POSE_DEFAULTS = settings(abi.foresim_pose_plan_config)
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}


@dataclass(frozen=True)
class Parameters:
    """docs/robots.md tells what each means."""

    model: str = ""
    record: str = ""
    tolerance: float = 0.0
    spacing: float = _POSE_DEFAULTS.spacing

    costmap: bool = False
    occupied_from: int = _MAP_DEFAULTS.occupied_from
    enter_unknown: bool = False
    graded_weight: float = _MAP_DEFAULTS.graded_weight

    radius: float = 0.2
    footprint: str = "[]"
    turning_radius: float = 0.0
    reverse: bool = True
    reverse_factor: float = _POSE_DEFAULTS.reverse_factor
    margin: float = _POSE_DEFAULTS.margin
    states: int = _POSE_DEFAULTS.states

    def __post_init__(self) -> None:
        if isinstance(self.footprint, Sequence) and not isinstance(self.footprint, str):
            raise ArgumentError(
                "footprint was read as a list, expected a string; in a shell it needs two pairs of"
                " quotes, as in 'footprint:=\"[[0.6, 0.35], ...]\"'"
            )
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if type(value) is not kind and (type(value), kind) != (int, float):
                raise ArgumentError(f"{field.name} is {value!r}, expected {_EXPECTED[kind]}")
        check_tolerance(self.tolerance)
        if not 0.001 <= self.spacing < np.inf:
            raise ArgumentError(f"spacing is {self.spacing}, expected 0.001 m or more")
        if not self.corners.size and self.turning_radius != 0:
            raise ArgumentError("turning_radius needs a footprint, since a disc turns on the spot")

    @classmethod
    def among(cls, given: Mapping[str, object]) -> "Parameters":
        """From those of `given` that are the node's."""
        names = given.keys() & {field.name for field in fields(cls)}
        return cls(**{name: given[name] for name in names})  # type: ignore[arg-type]

    @property
    def corners(self) -> Array:
        """The footprint's, [count, 2]. As in Nav2, "[]" and "" mean that there is none."""
        return corners_of(self.footprint)


def check_tolerance(tolerance: float) -> None:
    if not tolerance >= 0:
        raise ArgumentError(f"tolerance is {tolerance}, expected 0 or more")
