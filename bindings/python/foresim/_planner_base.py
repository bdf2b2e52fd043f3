"""A planner's architecture: the part of a planner that its terrains and plans rely on."""

import math
from typing import Any, Literal

from . import abi
from ._handle import ask, read
from ._layers import take_layers
from ._library import fields_of
from ._model import Model
from ._moves import CORNERS
from .errors import UnsupportedError


class PlannerBase(Model):
    _kind = "planner"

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

    @property
    def cell_size(self) -> float | None:
        """The side of the network's cell in metres, or None if it counts each map's own cells."""
        return self.config.get("cell_size") or None

    @staticmethod
    def _is_fixed(tensor: str) -> bool:
        return tensor == "cell_size" or tensor.endswith(".frame")

    @property
    def site_count(self) -> int:
        """How many sites the planner knows by place, as well as by their look."""
        return int(ask("planner_site_count", self))
