"""Rooms made of boxes, and episodes in them."""

import contextlib
import ctypes
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, choice, exact
from ._handle import Handle, ask, context, expect, locked, read
from ._library import encode, fields_of, fold_seed, query, settings
from ._model import FilePath
from .errors import ArgumentError, FileError

KINDS = ("kitchen", "living_room", "bedroom", "bathroom", "house")
SPLITS = ("train", "val", "test")

Sensor = Literal["detector", "noisy", "rgb", "depth", "noisy-depth"]
SENSORS = ("detector", "noisy", "rgb", "depth", "noisy-depth")

#: The objects that the detector knows, and that can be asked for.
CLASSES: tuple[str, ...] = tuple(
    name.decode() for i in range(256) if (name := query("class_name", i))
)


def _copied(pointer: Any, *shape: int) -> Array:
    if shape[0] == 0:
        return np.empty(shape, pointer._type_)
    return np.ctypeslib.as_array(pointer, shape).copy()


class Room(Handle):
    """Walkable cells and boxes, in metres. y is up; rotation 0 faces +z, and 90 faces +x.

    Args:
        cells: [cells, 2]: (i, j) lies at x = i grid_step, z = j grid_step.
        types: A name for each object, such as "Sofa".
        boxes: [objects, 6]: the centre, then the full extents.
        movable, solid: [objects]. By default all are fixed, and hide what is behind them.
        walls: [walls, 4]: x0, z0, x1, z1.
        sizes: grid_step and camera_height.
    """

    _kind = "room"
    _is_constant = True

    def __init__(
        self,
        cells: ArrayLike,
        types: Sequence[str],
        boxes: ArrayLike,
        *,
        movable: ArrayLike = False,
        solid: ArrayLike = True,
        walls: ArrayLike | None = None,
        name: str = "room",
        kind: str = "house",
        split: str = "train",
        **sizes: float,
    ) -> None:
        count = len(types)
        bits = np.where(movable, abi.FORESIM_OBJECT_MOVABLE, 0) | np.where(
            solid, abi.FORESIM_OBJECT_SOLID, 0
        )
        arrays = {
            "cells": exact("cells", cells, np.int32, [None, 2]),
            "object_boxes": exact(
                "boxes", boxes if count else np.empty((0, 6)), np.float64, [count, 6]
            ),
            "object_flags": exact("flags", np.broadcast_to(bits, count), np.uint32, [count]),
            "walls": exact(
                "walls", np.empty((0, 4)) if walls is None else walls, np.float64, [None, 4]
            ),
        }
        contents = settings(
            abi.foresim_room_contents,
            name=name,
            kind=choice("kind", kind, KINDS),
            split=choice("split", split, SPLITS),
            cell_count=len(arrays["cells"]),
            object_count=count,
            wall_count=len(arrays["walls"]),
            **sizes,
        )
        for field, array in arrays.items():
            setattr(contents, field, array.ctypes.data_as(type(getattr(contents, field))))
        contents.object_types = (ctypes.c_char_p * count)(*[encode("a type", t) for t in types])
        self._create("room_create", context(), contents)

    @classmethod
    def generate(cls, kind: str, seed: int) -> "Room":
        """Build and furnish a kitchen, living_room, bedroom, bathroom or house."""
        index = choice("kind", kind, KINDS)
        return cls.__new__(cls)._create("room_generate", context(), index, fold_seed(seed))

    @classmethod
    def house(cls, rooms: Sequence["Room"], seed: int) -> "Room":
        """Join 3 to 8 of these rooms, which must be of one split, with walls and doors."""
        owner = context()
        with owner._lock, room_pointers(rooms) as pointers:
            arguments = owner, pointers, len(rooms), fold_seed(seed)
            return cls.__new__(cls)._create("room_assemble_house", *arguments)

    @classmethod
    def read(cls, path: FilePath) -> "Room":
        """Read a foresim-room/1 JSON file."""
        return cls.__new__(cls)._create("room_read", context(), path)

    @property
    def contents(self) -> dict[str, Any]:
        """The arguments that make this room."""
        with self._lock:
            c = read("room_get_contents", abi.foresim_room_contents, self)
            bits = _copied(c.object_flags, c.object_count)
            return {
                "cells": _copied(c.cells, c.cell_count, 2),
                "types": [c.object_types[i].decode() for i in range(c.object_count)],
                "boxes": _copied(c.object_boxes, c.object_count, 6),
                "movable": bits & abi.FORESIM_OBJECT_MOVABLE != 0,
                "solid": bits & abi.FORESIM_OBJECT_SOLID != 0,
                "walls": _copied(c.walls, c.wall_count, 4),
                "name": c.name.decode(),
                "kind": KINDS[c.kind],
                "split": SPLITS[c.split],
                "grid_step": c.grid_step,
                "camera_height": c.camera_height,
            }

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Room, **self.contents), ()


def generate_rooms(
    count: int = abi.FORESIM_TRAINING_ROOMS,
    split: Literal["train", "test"] = "train",
    seed: int = 0,
) -> list[Room]:
    """The rooms that the foresim command trains on, or tests on. The two sets never meet."""
    held_out, owner, folded = choice("split", split, ("train", "test")), context(), fold_seed(seed)
    return [
        Room.__new__(Room)._create("room_generate_nth", owner, folded, index, held_out)
        for index in range(count)
    ]


def generate_houses(
    count: int, split: Literal["train", "test"] = "train", seed: int = 0
) -> list[Room]:
    """The first of the houses in which the foresim command trains a search, or tests it."""
    held_out, folded = choice("split", split, ("train", "test")), fold_seed(seed)
    return [Room.generate("house", query("world_seed", folded, i, held_out)) for i in range(count)]


def read_rooms(folder: FilePath, split: str | None = None) -> list[Room]:
    """Each .json file of a folder, in order of name; or only those of one split."""
    paths = sorted(path for path in Path(folder).iterdir() if path.suffix.lower() == ".json")
    rooms = [Room.read(path) for path in paths if not path.name.startswith(".")]
    if split is not None:
        choice("split", split, SPLITS)
        rooms = [room for room in rooms if room.contents["split"] == split]
    if not rooms:
        raise FileError(f"{folder}: holds no room" + f" of the split {split!r}" * bool(split))
    return rooms


@contextlib.contextmanager
def room_pointers(rooms: Sequence[Room]) -> Iterator[Any]:
    """A C array of the rooms, none of which can be closed meanwhile."""
    for room in rooms:
        expect("a room", room, Room)
    with locked(rooms):
        yield (ctypes.POINTER(abi.foresim_room) * len(rooms))(*[r._open_pointer() for r in rooms])


@dataclass(frozen=True)
class Episode:
    """A search's room, as an index among the environment's, its target, and a pose."""

    room: int
    target: str
    x: float
    z: float
    rotation: int = 0
    horizon: int = 0

    @classmethod
    def _of(cls, struct: abi.foresim_episode) -> "Episode":
        fields = fields_of(struct) | {"target": CLASSES[struct.target]}
        del fields["allow_unsolvable"]
        return cls(**fields)

    def _struct(self, allow_unsolvable: bool) -> abi.foresim_episode:
        target = query("class_index", self.target)
        if target < 0:
            raise ArgumentError(f"target is {self.target!r}, expected one of {', '.join(CLASSES)}")
        fields = vars(self) | {"target": target, "allow_unsolvable": allow_unsolvable}
        return settings(abi.foresim_episode, **fields)


class _EpisodeList(Handle):
    _kind = "episode_list"


def read_episodes(path: FilePath, rooms: Sequence[Room]) -> list[Episode]:
    """Read a CSV file with the columns room, x, z, rotation, horizon and target."""
    with room_pointers(rooms) as pointers:
        file = _EpisodeList()._create("episode_list_read", path, pointers, len(pointers))
    with file:
        count = ask("episode_list_count", file)
        return [Episode._of(ask("episode_list_get", file, i).contents) for i in range(count)]
