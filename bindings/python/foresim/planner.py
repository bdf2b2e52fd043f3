"""Planners: the shortest route, learned costs, and the Value Iteration Network."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import abi
from ._arrays import choice
from ._handle import ask, context, read
from ._layers import layer_fields, take_layers
from ._library import fields_of, settings
from ._model import Model
from .errors import UnsupportedError
from .maps import Map
from .plan import CORNERS, Corners, Plan


def _corner_rule(corners: Corners | None) -> int | None:
    return None if corners is None else choice("corners", corners, CORNERS)


class Planner(Model):
    """Make one with `shortest`, `costs`, `vin` or `load`, and then a `plan` for each map."""

    _kind = "planner"

    def __init__(self) -> None:
        raise TypeError("make a Planner with Planner.shortest(), .costs(), .vin() or .load()")

    @classmethod
    def shortest(cls, moves: int = 8, corners: Corners = "forbid") -> "Planner":
        """A planner with no weights, whose cost is length."""
        return cls.costs(moves=moves, corners=corners, hidden=0, reach=0)

    @classmethod
    def costs(cls, *, corners: Corners | None = None, **config: int) -> "Planner":
        """A planner that learns its costs from drives, for maps of any size.

        `config` takes moves, hidden, reach, channels, compass and seed, as in foresim_costs_config.
        """
        struct = settings(abi.foresim_costs_config, corners=_corner_rule(corners), **config)
        return cls.__new__(cls)._create("planner_create_costs", context(), struct)

    @classmethod
    def vin(cls, *, corners: Corners | None = None, **config: int) -> "Planner":
        """A Value Iteration Network.

        `config` takes iterations, features, channels, moves, move_prior, coarse_iterations,
        transitions, symmetric and seed, as in foresim_vin_config.
        """
        struct = settings(abi.foresim_vin_config, corners=_corner_rule(corners), **config)
        return cls.__new__(cls)._create("planner_create_vin", context(), struct)

    def with_front_end(
        self, layers: Sequence[Sequence[int]] | None = None, **config: int
    ) -> "Planner":
        """A copy that also finds hazards in an image, through untrained convolutions.

        Each of `layers` is (filters, kernel, pool). `config` takes image_channels and seed, as in
        foresim_front_end_config.
        """
        arrays = {} if layers is None else layer_fields(layers, ("filters", "kernels", "pools"))
        struct = settings(abi.foresim_front_end_config, **arrays, **config)
        return type(self).__new__(type(self))._create("planner_create_with_front_end", self, struct)

    @property
    def front_end(self) -> dict[str, Any] | None:
        """The arguments of `with_front_end`, if the planner has one."""
        try:
            struct = read("planner_get_front_end_config", abi.foresim_front_end_config, self)
        except UnsupportedError:
            return None
        fields = fields_of(struct)
        return {"layers": take_layers(fields, ("filters", "kernels", "pools")), **fields}

    def _image_shape(self, height: int, width: int) -> tuple[int, int, int]:
        front_end = self.front_end
        if front_end is None:
            raise UnsupportedError("the planner has no front end")
        scale = math.prod(pool for _, _, pool in front_end["layers"])
        return height * scale, width * scale, front_end["image_channels"]

    @property
    def kind(self) -> Literal["vin", "costs"]:
        try:
            read("planner_get_vin_config", abi.foresim_vin_config, self)
        except UnsupportedError:
            return "costs"
        return "vin"

    @property
    def config(self) -> dict[str, Any]:
        """The architecture, as `vin` or `costs` takes it."""
        kind = self.kind
        fields = fields_of(
            read(f"planner_get_{kind}_config", getattr(abi, f"foresim_{kind}_config"), self)
        )
        return fields | {"corners": CORNERS[fields["corners"]]}

    def plan(self, grid: Map | ArrayLike, **options: Any) -> Plan:
        """A plan on a `Map` or an array. The options are those of `Plan`."""
        return Plan(self, grid, **options)

    def __repr__(self) -> str:
        if self._pointer is None:
            return "<Planner, closed>"
        return f"<Planner: {self.kind}, {ask('planner_weight_count', self)} weights>"
