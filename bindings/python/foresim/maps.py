"""Maps, scenarios and lists of trips, read by the same code as the foresim command's."""

import ctypes
import itertools
import warnings
from dataclasses import dataclass

import numpy as np

from . import abi
from ._arrays import Array, exact
from ._handle import Handle, ask, call
from ._library import settings
from ._model import FilePath


class _MapFile(Handle):
    _kind = "map"


class _Scenario(Handle):
    _kind = "scenario"


class _TripList(Handle):
    _kind = "trip_list"


@dataclass(frozen=True, eq=False)
class Map:
    """An occupancy grid, [height, width]: 0 is free, 100 a wall and -1 unknown.

    With a `resolution`, positions are metres, row 0 is the bottom, and `origin` is the x, y and yaw
    of the first cell's outer corner, as in ROS. Without one, they are cells from the top left.

    Values from 1 to 99 are chances of a wall, in percent, unless the map `holds_costs`.
    """

    occupancy: Array
    resolution: float | None = None
    origin: tuple[float, float, float] = (0, 0, 0)
    holds_costs: bool = False

    @property
    def occupied_from(self) -> int:
        """The least value that a plan takes for a wall: 65, or 100 if the map holds costs."""
        return 100 if self.holds_costs else int(settings(abi.foresim_plan_config).occupied_from)

    @classmethod
    def read(cls, path: FilePath) -> "Map":
        """Read a ROS map's YAML file, or a Moving AI .map."""
        with _MapFile()._create("map_read", path) as file:
            for index in itertools.count():
                if (notice := ask("map_notice", file, index)) is None:
                    break
                warnings.warn(f"{path}: {notice.decode(errors='replace')}", stacklevel=2)
            c = ask("map_get_contents", file).contents
            occupancy = np.ctypeslib.as_array(c.occupancy, (c.height, c.width)).copy()
            origin = (c.origin_x, c.origin_y, c.origin_yaw)
            holds_costs = bool(ask("map_holds_costs", file))
            return cls(occupancy, c.resolution if c.in_metres else None, origin, holds_costs)

    def write(self, path: FilePath) -> None:
        """Write a ROS map: the YAML file, and its image beside it."""
        cells = exact("occupancy", self.occupancy, np.int8, [None, None])
        x, y, yaw = self.origin
        contents = settings(
            abi.foresim_map_contents,
            width=cells.shape[1],
            height=cells.shape[0],
            in_metres=self.resolution is not None,
            resolution=self.resolution,
            origin_x=x,
            origin_y=y,
            origin_yaw=yaw,
        )
        contents.occupancy = cells.ctypes.data_as(ctypes.POINTER(ctypes.c_int8))
        call("map_write_costs" if self.holds_costs else "map_write", path, contents)


def read_scenario(path: FilePath) -> tuple[Array, Array, Array]:
    """The starts, [rows, 2], goals, [rows, 2], and listed lengths of a Moving AI .scen file."""
    with _Scenario()._create("scenario_read", path) as file:
        rows = (ask("scenario_get", file, i).contents for i in range(ask("scenario_count", file)))
        table = np.array([(r.from_x, r.from_y, r.to_x, r.to_y, r.length) for r in rows])
    return table[:, :2].astype(int), table[:, 2:4].astype(int), table[:, 4]


def read_trips(path: FilePath) -> tuple[Array, Array]:
    """The starts, [rows, 2], and goals, [rows, 2], of a CSV of from_x, from_y, to_x and to_y."""
    with _TripList()._create("trip_list_read", path) as file:
        rows = (ask("trip_list_get", file, i).contents for i in range(ask("trip_list_count", file)))
        table = np.array([(r.from_x, r.from_y, r.to_x, r.to_y) for r in rows])
    return table[:, :2].copy(), table[:, 2:].copy()
