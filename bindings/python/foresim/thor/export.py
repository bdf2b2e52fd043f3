"""AI2-THOR's scene metadata as a room of boxes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import Array
from .._model import FilePath
from ..errors import ArgumentError
from ..rooms import Room
from .floor_plans import kind_of, plain_name, split_of
from .states import GRID_STEP

Fields = Mapping[str, Any]

_GLASS = ("ShowerDoor", "ShowerGlass", "Window")
# The benchmark reads a type from the front of an id, and a basin's id begins with Sink.
_RENAMED = {"SinkBasin": "Sink"}
_GRID_TOLERANCE = 0.01  # Metres.


def _vector(point: Fields) -> Array:
    return np.array([point["x"], point["y"], point["z"]], float)


def _box(thing: Fields) -> tuple[Array, Array]:
    box = thing["axisAlignedBoundingBox"]
    return _vector(box["center"]), _vector(box["size"])


def _cells(positions: Sequence[Fields] | None, grid_step: float) -> Array:
    if not positions:
        raise ArgumentError("there are no positions: pass what GetReachablePositions returned")
    places = np.array([_vector(position)[::2] for position in positions])
    cells = np.round(places / grid_step)
    if not (abs(cells * grid_step - places) <= _GRID_TOLERANCE).all():
        raise ArgumentError(f"the positions do not lie on a grid of {grid_step} m")
    return np.unique(cells.astype(int), axis=0)


def _is_shut_in(thing: Fields, by_id: Mapping[str, Fields]) -> bool:
    """A receptacle also holds what stands on top of it, so the boxes decide."""
    for parent in map(by_id.get, thing["parentReceptacles"] or ()):
        if parent and parent["openable"] and not parent["isOpen"]:
            centre, size = _box(parent)
            if (abs(_box(thing)[0] - centre) < size / 2).all():
                return True
    return False


def _is_loose(centre: Array, size: Array, places: Array, camera_height: float) -> bool:
    """A box that an agent can stand in, as round an L-shaped counter, is mostly air."""
    covers = (abs(places - centre[::2]) < size[::2] / 2).all(1).any()
    return bool(covers and centre[1] - size[1] / 2 < camera_height)


def _object(thing: Fields, places: Array, camera_height: float) -> dict[str, Any]:
    name, (centre, size) = thing["objectType"], _box(thing)
    return {
        "type": _RENAMED.get(name, name),
        "center": centre.round(4).tolist(),
        "size": size.round(4).tolist(),
        "movable": bool(thing["pickupable"]),
        "solid": name not in _GLASS and not _is_loose(centre, size, places, camera_height),
    }


def _room(metadata: Fields, positions: Sequence[Fields] | None, grid_step: float) -> dict[str, Any]:
    name, camera_height = plain_name(metadata["sceneName"]), metadata["cameraPosition"]["y"]
    cells = _cells(metadata.get("actionReturn") if positions is None else positions, grid_step)
    by_id = {thing["objectId"]: thing for thing in metadata["objects"]}
    return {
        "format": "foresim-room/1",
        "name": name,
        "kind": kind_of(name),
        "split": split_of(name),
        "grid_step": grid_step,
        "camera_height": round(camera_height, 4),
        "cells": cells.tolist(),
        "objects": [
            _object(thing, cells * grid_step, camera_height)
            for thing in metadata["objects"]
            if thing["objectType"] != "Floor" and not _is_shut_in(thing, by_id)
        ],
    }


def export_room(
    metadata: Fields,
    path: FilePath,
    positions: Sequence[Fields] | None = None,
    grid_step: float = GRID_STEP,
) -> Room:
    """Write a room file, and return the room as it reads back.

    Args:
        metadata: Of an event, with the agent standing.
        positions: From GetReachablePositions. By default the event is that action's, and has them.
        grid_step: The controller's gridSize.
    """
    if not grid_step > 0:
        raise ArgumentError(f"grid_step is {grid_step}, expected more than 0")
    try:
        room = _room(metadata, positions, grid_step)
    except KeyError as error:
        raise ArgumentError(f"the metadata has no field {error}") from None
    Path(path).write_text(json.dumps(room) + "\n")
    return Room.read(path)
