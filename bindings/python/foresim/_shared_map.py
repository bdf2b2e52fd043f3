"""A map that several plans search: the part of a terrain that those plans rely on.

A search holds only its own plan's lock, so plans search at once. Whatever changes the map takes the
map's lock, and then the locks of all its plans. So a plan never asks for an update while it holds
its own lock.
"""

import contextlib
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from . import abi
from ._handle import Handle, locked
from ._library import check, query
from ._map_layers import SLICE, Layout, MapLayers, checked_budget
from .errors import StateError

Answer = TypeVar("Answer")


class SharedMap(MapLayers):
    _kind = "terrain"
    _is_stale = True  # Whether an update may have work to do. It is written under all the locks.
    _is_left_to_plans = False

    def _set_up(self, layout: Layout) -> None:
        super()._set_up(layout)
        self._plans: weakref.WeakSet[Handle] = weakref.WeakSet()

    @contextlib.contextmanager
    def _changing_map(self) -> Iterator[None]:
        with self._lock, locked(self._plans):
            self._is_stale = True
            yield

    def _before_new_weights(self) -> None:
        self._is_stale = True

    def _update(self, budget: int | None = None) -> bool:
        with self._lock:
            pointer = super()._open_pointer()
            while self._is_stale:
                with locked(self._plans):
                    status = check(query("terrain_update", pointer, budget or SLICE))
                    self._is_stale = status != abi.FORESIM_OK
                if budget is not None:
                    break
            return not self._is_stale

    def _open_pointer(self) -> Any:
        if self._is_left_to_plans:
            raise StateError("the terrain is closed")
        return super()._open_pointer()

    def close(self) -> None:
        """Free the terrain. If it has plans, they keep it, and go on working."""
        with self._lock:
            if self._pointer is not None and any(plan._pointer is not None for plan in self._plans):
                self._is_left_to_plans = True
            else:
                super().close()


class Searcher(Handle):
    """A plan of any kind, which may search a shared map."""

    _terrain: SharedMap | None = None  # None if the map is the plan's own.

    def _join(self, terrain: SharedMap) -> None:
        self._terrain = terrain
        with terrain._lock:
            terrain._plans.add(self)

    def _on_present_costs(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """Do `work` under the plan's lock, with a shared terrain up to date."""
        terrain = self._terrain
        if terrain is not None and terrain._is_stale:
            terrain._update()
        with self._lock:
            if terrain is None or not terrain._is_stale:
                return work(*arguments)
        # Another thread has changed the terrain in between. This time, keep such threads out.
        with terrain._lock:
            terrain._update()
            with self._lock:
                return work(*arguments)

    def _share_budget(self, budget: int) -> tuple[int, bool]:
        """Spend half on a terrain that has changed. Returns the rest, and whether it is current."""
        budget = checked_budget(budget)
        if self._terrain is None or not self._terrain._is_stale:
            return budget, True
        budget = max(budget // 2, 1)
        return budget, self._terrain._update(budget)
