"""One room of the benchmark: its states, its moves, and what is visible from where."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from .._arrays import Array
from .._model import FilePath
from .._reading import reading
from ..errors import ArgumentError
from .floor_plans import kind_of, plain_name
from .states import State

# ORG's download has the first, and SAVN's the second.
_VISIBILITY_FILES = ("visible_object_map_1.5.json", "visible_object_map.json")


def type_of(object_id: str) -> str:
    return object_id.partition("|")[0]


def _read_graph(path: Path) -> tuple[list[State], Array]:
    with reading(path, "a graph of states"):
        graph = json.loads(path.read_bytes())
        named = {node["id"]: State.parse(node["id"]) for node in graph["nodes"]}
        if not named:
            raise ValueError("it is empty")
        # NetworkX has since renamed the list.
        listed = graph["edges" if "edges" in graph else "links"]
        links = {(named[link["source"]], named[link["target"]]) for link in listed}
    states = sorted(set(named.values()))
    index = {state: n for n, state in enumerate(states)}
    moves = [
        [index[to] if (state, to) in links else n for to in state.attempts()]
        for n, state in enumerate(states)
    ]
    return states, np.array(moves, np.int32)


class Scene:
    """A room's folder, less its features. States are known by their index in `states`.

    Attributes:
        moves: Where each action but Done leads, [states, 5]. A blocked one leads nowhere new.
        visible: For each object's id, the states from which Done would find it. None is empty.
    """

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder)
        self.name = plain_name(self.folder.name)
        self.kind = kind_of(self.name)
        self.states, self.moves = _read_graph(self.folder / "graph.json")
        self._index = {state: n for n, state in enumerate(self.states)}
        self.visible = self._read_visible()
        self._lengths: dict[frozenset[str], Array] = {}

    def _read_visible(self) -> dict[str, Array]:
        paths = [self.folder / name for name in _VISIBILITY_FILES]
        path = next((path for path in paths if path.exists()), paths[-1])
        visible = {}
        with reading(path, "a map from objects to states"):
            for object_id, names in json.loads(path.read_bytes()).items():
                seen = [self._index[s] for s in map(State.parse, names) if s in self._index]
                if seen:
                    visible[object_id] = np.array(seen, np.int32)
        return visible

    def index(self, state: State) -> int:
        if state not in self._index:
            raise ArgumentError(f"{self.name} has no state {state}")
        return self._index[state]

    def objects(self, target: str) -> list[str]:
        """The ids of a type's objects that can be seen from somewhere."""
        return [object_id for object_id in self.visible if type_of(object_id) == target]

    def lengths(self, objects: Iterable[str]) -> Array:
        """From each state, the fewest actions that find one of `objects`, with Done; or 0."""
        key = frozenset(objects)
        if key not in self._lengths:
            lengths = np.zeros(len(self.states), np.int32)
            for object_id in key & self.visible.keys():
                lengths[self.visible[object_id]] = 1
            length = 1
            while (reached := (lengths == 0) & (lengths[self.moves] == length).any(1)).any():
                length += 1
                lengths[reached] = length
            self._lengths[key] = lengths
        return self._lengths[key]
