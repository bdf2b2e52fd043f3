"""The episodes to score an agent on: the papers' lists, or a CSV file of ours."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._arrays import choice
from .._model import FilePath
from .._reading import reading
from ..errors import FormatError
from ..rooms import KINDS, Room, read_episodes
from ._inert_pickle import load_inert
from .download import Download
from .floor_plans import plain_name
from .states import GRID_STEP, State

_EPISODES_OF_A_KIND = 250


@dataclass(frozen=True)
class Search:
    """An episode. It is won by the `objects` of these ids; by default, by any of the `target`."""

    room: str
    start: State
    target: str
    objects: tuple[str, ...] | None = None


def _search(entry: Any) -> Search:
    state = entry["state"]
    if not isinstance(state, str):  # SAVN pickles an object, and ORG its name.
        state = "|".join(str(state[field]) for field in ("x", "z", "rotation", "horizon"))
    target, objects = entry["goal_object_type"], tuple(entry["task_data"])
    if not all(isinstance(word, str) for word in (entry["scene"], target, *objects)):
        raise ValueError("a name is not text")
    return Search(plain_name(entry["scene"]), State.parse(state), target, objects)


def _read_lists(folder: Path, download: Download, split: str) -> list[Search]:
    suffix = "_22" if download.benchmark == "org" else ""
    searches = []
    for kind in KINDS[:4]:
        path = folder / f"{kind}_{split}{suffix}.pkl"
        with reading(path, "a list of episodes"):
            listed = [_search(entry) for entry in load_inert(path)[:_EPISODES_OF_A_KIND]]
        if not listed:
            raise FormatError(f"{path}: holds no episode")
        searches += listed
    return searches


def _read_csv(path: Path, download: Download) -> list[Search]:
    rooms = [
        Room(sorted({state[:2] for state in download.scene(name).states}), [], [], name=name)
        for name in download.rooms
    ]
    return [
        Search(
            download.rooms[e.room],
            State(round(e.x / GRID_STEP), round(e.z / GRID_STEP), e.rotation, e.horizon),
            e.target,
        )
        for e in read_episodes(path, rooms)
    ]


def read_searches(path: FilePath, download: Download, split: str = "val") -> list[Search]:
    """Read a CSV file, or the first 250 of each kind of room from a `test_val_split` folder."""
    choice("split", split, ("val", "test"))
    if Path(path).is_dir():
        return _read_lists(Path(path), download, split)
    return _read_csv(Path(path), download)
