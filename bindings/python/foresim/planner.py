"""Planners: the shortest route, learned costs, and the Value Iteration Network."""

from collections.abc import Iterable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from . import abi
from ._handle import ask, context
from ._layers import layer_fields
from ._library import settings
from ._moves import Corners, corner_rule
from ._planner_base import PlannerBase
from .demos import Demos, listed, pointers_to
from .errors import ArgumentError
from .maps import Map
from .plan import Plan
from .terrain import Terrain


class Planner(PlannerBase):
    """Make one with `learn_costs` or a class method, and then a `plan` or a `terrain`."""

    def __init__(self) -> None:
        raise TypeError(
            "make a Planner with Planner.shortest(), .costs(), .for_demos(), .vin() or .load()"
        )

    @classmethod
    def shortest(cls, moves: int = 8, corners: Corners = "forbid") -> "Planner":
        """A planner with no weights, whose cost is length."""
        return cls.costs(moves=moves, corners=corners, hidden=0, reach=0)

    @classmethod
    def costs(cls, *, corners: Corners | None = None, **config: float) -> "Planner":
        """A planner that learns its costs from the look of the ground, for maps of any size.

        `config` takes moves, hidden, reach, channels, compass, cell_size and seed, as in
        foresim_costs_config.
        """
        struct = settings(abi.foresim_costs_config, corners=corner_rule(corners), **config)
        return cls.__new__(cls)._create("planner_create_costs", context(), struct)

    @classmethod
    def for_demos(
        cls, demos: Demos | Iterable[Demos], *, corners: Corners | None = None, **config: int
    ) -> "Planner":
        """An untrained cost planner that also learns by place, with a site for each of `demos`.

        `config` takes hidden, reach, compass and seed. The rest comes from the demos' maps.
        """
        if fixed := sorted(config.keys() & {"moves", "channels", "cell_size"}):
            raise ArgumentError(f"the demos' maps set {' and '.join(fixed)}")
        struct = settings(abi.foresim_costs_config, corners=corner_rule(corners), **config)
        with pointers_to(listed(demos)) as sites:
            return cls.__new__(cls)._create("planner_create_for_demos", struct, *sites)

    @classmethod
    def vin(cls, *, corners: Corners | None = None, **config: int) -> "Planner":
        """A Value Iteration Network.

        `config` takes iterations, features, channels, moves, move_prior, coarse_iterations,
        transitions, symmetric and seed, as in foresim_vin_config.
        """
        struct = settings(abi.foresim_vin_config, corners=corner_rule(corners), **config)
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

    def plan(self, grid: Map | ArrayLike, **options: Any) -> Plan:
        """A plan with a map of its own, from a `Map` or an array. `Plan` lists the options."""
        return Plan(self, grid, **options)

    def terrain(self, grid: Map | ArrayLike, **options: Any) -> Terrain:
        """A map for many plans to share, from a `Map` or an array. `Plan` lists the options."""
        return Terrain(self, grid, **options)

    def __repr__(self) -> str:
        if self._pointer is None:
            return "<Planner, closed>"
        return f"<Planner: {self.kind}, {ask('planner_weight_count', self)} weights>"
