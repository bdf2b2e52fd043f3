"""What a terrain and a plan have in common: a map's options, and the setting of its layers."""

import contextlib
import os
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import abi
from ._arrays import choice, exact, flags, pixels, whole
from ._handle import Handle, call
from ._library import settings
from ._moves import Corners, corner_rule
from ._planner_base import PlannerBase
from .errors import ArgumentError, OutOfMemoryError
from .maps import Map

Encoding = Literal["binary", "occupancy", "costmap"]
ENCODINGS = ("binary", "occupancy", "costmap")
ROWS = ("auto", "top", "bottom")

# In cell updates. Ctrl-C is heard between slices of work, which take about a tenth of a second.
SLICE = 4_000_000


def checked_budget(budget: int) -> int:
    """In C a budget of 0 is no limit, but here it is one that has been spent."""
    return whole("budget", budget, 0, 2**64 - 1) or 1


@dataclass
class Layout:
    """A map's frame and the shapes of its layers. A terrain shares one with its plans."""

    shape: tuple[int, int]
    resolution: float | None
    origin: tuple[float, float, float]
    rows_from_bottom: bool
    encoding: Encoding | None  # None if the caller named none, and so may pass only 0 and 1.
    is_vin: bool
    moves: int
    channels: int
    cost_planes: int
    image_shape: tuple[int, int, int] | None
    expects_site: bool  # Whether a map that shows none of the planner's sites is still news.


class MapLayers(Handle):
    _layout: Layout
    _has_index = False

    def __init__(
        self,
        planner: PlannerBase,
        grid: Map | ArrayLike,
        *,
        encoding: Encoding | None = None,
        resolution: float | None = None,
        origin: tuple[float, float, float] | None = None,
        radius: float = 0,
        corners: Corners | None = None,
        rows: Literal["auto", "top", "bottom"] = "auto",
        costs: ArrayLike | None = None,
        allowed_moves: ArrayLike | None = None,
        features: ArrayLike | None = None,
        **config: float,
    ) -> None:
        if isinstance(grid, str | os.PathLike):
            raise TypeError("grid is a path, expected an array or what Map.read makes of the path")
        if isinstance(grid, Map):
            if any(given is not None for given in (encoding, resolution, origin)):
                raise ArgumentError("a Map has its own encoding, resolution and origin")
            encoding, resolution, origin = "occupancy", grid.resolution, grid.origin
            config.setdefault("occupied_from", grid.occupied_from)
            grid = grid.occupancy
        cells = np.asarray(grid)
        if cells.ndim != 2:
            raise ArgumentError(f"grid has the shape {cells.shape}, expected (height, width)")
        height, width = cells.shape
        x, y, yaw = exact("origin", (0, 0, 0) if origin is None else origin, float, [3]).tolist()
        is_vin, network = planner.kind == "vin", planner.config
        per_move = costs is not None and np.ndim(costs) == 3 and np.shape(costs)[0] != 1
        cost_planes = network["moves"] if per_move else int(costs is not None)
        image_shape = planner._image_shape(height, width) if planner.front_end else None
        struct = settings(
            abi.foresim_plan_config,
            width=width,
            height=height,
            encoding=choice("encoding", encoding or "binary", ENCODINGS),
            corners=corner_rule(corners),
            rows=choice("rows", rows, ROWS),
            cost_planes=cost_planes,
            one_way=allowed_moves is not None,
            resolution=resolution,
            origin_x=x,
            origin_y=y,
            origin_yaw=yaw,
            radius=radius,
            **config,
        )
        self._create(f"{self._kind}_create", planner, struct, model=planner)
        layout = Layout(
            shape=(height, width),
            resolution=resolution,
            origin=(x, y, yaw),
            rows_from_bottom=rows == "bottom" or (rows == "auto" and bool(resolution)),
            encoding=encoding,
            is_vin=is_vin,
            moves=network["moves"],
            channels=0 if is_vin else network["channels"],
            cost_planes=1 if image_shape and not is_vin else cost_planes,
            image_shape=image_shape,
            expects_site=planner.site_count > 0,
        )
        self._set_up(layout)
        self.set_map(cells)
        if costs is not None:
            self.set_costs(costs)
        if allowed_moves is not None:
            self.set_allowed_moves(allowed_moves)
        if features is not None:
            self.set_features(features)

    def _set_up(self, layout: Layout) -> None:
        """Called once the C handle exists, and before any layer is set."""
        self._layout = layout

    @property
    def shape(self) -> tuple[int, int]:
        """The height and the width, in cells."""
        return self._layout.shape

    @property
    def resolution(self) -> float | None:
        """The side of a cell in metres, or None if positions are cells."""
        return self._layout.resolution

    @property
    def origin(self) -> tuple[float, float, float]:
        """The x, y and yaw of the first cell's outer corner."""
        return self._layout.origin

    @property
    def rows_from_bottom(self) -> bool:
        """Whether row 0 is the bottom, seen from above."""
        return self._layout.rows_from_bottom

    def _changing_map(self) -> contextlib.AbstractContextManager[Any]:
        return self._lock

    def _set(
        self, layer: str, values: ArrayLike, dtype: DTypeLike, planes: int, at: ArrayLike | None
    ) -> None:
        given = np.asarray(values)
        size = self.shape if at is None else (None, None)
        array = exact(
            layer,
            given,
            dtype,
            size if given.ndim == 2 and planes <= 1 else (max(planes, 1), *size),
        )
        rectangle = None
        if at is not None:
            column, row = exact("at", at, np.uint32, [2])
            rectangle = np.array([column, row, array.shape[-1], array.shape[-2]], np.uint32)
        with self._changing_map():
            call(f"{self._kind}_set_{layer}", self, rectangle, array, array.size)

    def set_map(self, cells: ArrayLike, at: ArrayLike | None = None) -> None:
        """Replace the map, or the part of it whose first (column, row) is `at`.

        Either way, the next solve redoes only what the cells that differ can affect.
        """
        encoding = self._layout.encoding
        if encoding is None and not np.isin(cells, (0, 1)).all():
            raise ArgumentError("the map holds more than 0 and 1, so it needs an encoding")
        if encoding in (None, "binary"):
            cells = flags("map", cells, [None, None])
        self._set("map", cells, np.int8 if encoding == "occupancy" else np.uint8, 1, at)

    def set_costs(self, factors: ArrayLike, at: ArrayLike | None = None) -> None:
        """Multiply costs by 0.01 to 1e6: of entering each cell, or, with a plane for each move,
        of leaving it by that move."""
        self._set("costs", factors, np.float32, self._layout.cost_planes, at)

    def set_allowed_moves(self, masks: ArrayLike, at: ArrayLike | None = None) -> None:
        """Bit m of a cell's mask lets `MOVES[m]` leave it."""
        self._set("allowed_moves", masks, np.uint8, 1, at)

    def set_features(self, features: ArrayLike, at: ArrayLike | None = None) -> None:
        """What the planner's network sees besides walls, [channels, height, width]."""
        self._set("features", features, np.float32, self._layout.channels, at)

    def build_index(self, memory: int | None = None, budget: int | None = None) -> bool:
        """Make routes far quicker until the map next changes, and return whether that is done.

        `memory` is in bytes: at first 64 for each cell, and later what it was before. If that is
        too little, this raises OutOfMemoryError, and routes are found without an index. With a
        `budget` it stops after about that many cell updates; call it again, without `memory`.
        """
        work = SLICE if budget is None else checked_budget(budget)
        with self._changing_map():
            if memory is not None or not self._has_index:
                size = 0 if memory is None else whole("memory", memory, 1, 2**63 - 1)
                call(f"{self._kind}_create_index", self, size)
                self._has_index = True
        while True:
            with self._changing_map():
                is_built = self._update_index(work)
            if is_built or budget is not None:
                return is_built

    def _update_index(self, work: int) -> bool:
        try:
            return call(f"{self._kind}_update_index", self, work) == abi.FORESIM_OK
        except OutOfMemoryError:
            call(f"{self._kind}_create_index", self, 1)  # This gives the memory back.
            self._has_index = False
            raise

    def set_image(self, image: ArrayLike) -> None:
        """Find the hazards in an image of the whole map. They replace what `set_costs` gave."""
        array = pixels("image", image, self._layout.image_shape or [None] * np.ndim(image))
        with self._changing_map():
            call(f"{self._kind}_set_image", self, array, array.size)
