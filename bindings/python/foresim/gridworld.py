"""The Value Iteration Network paper's maps, with their expert."""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, choice, exact, flags
from ._handle import Handle, call, context, read
from ._library import fold_seed, settings
from ._moves import CORNERS, Corners


class Problems(NamedTuple):
    obstacles: Array  # [maps, height, width]
    goals: Array  # [maps, 2], as x and y.
    starts: Array  # [maps, 2]
    move_sets: Array  # [maps, height, width]: bit m is set where move m begins a shortest route.


class GridWorld(Handle):
    """Draws maps, labels them, and scores a planner's moves on them by the paper's rule."""

    _kind = "gridworld"

    def __init__(
        self,
        width: int = 16,
        height: int | None = None,
        *,
        corners: Corners = "allow",
        **config: int,
    ) -> None:
        """`config` takes moves and max_obstacles, as in foresim_gridworld_config."""
        self.shape = (width if height is None else height, width)
        rule = choice("corners", corners, CORNERS)
        struct = settings(
            abi.foresim_gridworld_config, width=width, height=self.shape[0], corners=rule, **config
        )
        self._create("gridworld_create", context(), struct)
        self._arguments = {"width": width, "height": height, "corners": corners, **config}

    _arguments: dict[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._arguments), ()

    def generate(self, seeds: Iterable[int]) -> Problems:
        """One solvable problem for each seed."""
        folded = [fold_seed(seed) for seed in seeds]
        obstacles, move_sets = np.empty((2, len(folded), *self.shape), np.uint8)
        goals, starts = np.empty((2, len(folded), 2), np.int32)
        with self._lock:
            for i, seed in enumerate(folded):
                call(
                    "gridworld_generate",
                    self,
                    seed,
                    obstacles[i],
                    obstacles[i].size,
                    goals[i],
                    starts[i],
                )
                call("gridworld_expert", self, move_sets[i], move_sets[i].size)
        return Problems(obstacles, goals, starts, move_sets)

    def _set(self, obstacles: ArrayLike, goal: ArrayLike) -> None:
        cells = flags("obstacles", obstacles, self.shape)
        call("gridworld_set", self, cells, cells.size, *exact("goal", goal, np.int32, [2]))

    def expert(self, obstacles: ArrayLike, goal: ArrayLike) -> Array:
        """The move sets of your own map."""
        move_sets = np.empty(self.shape, np.uint8)
        with self._lock:
            self._set(obstacles, goal)
            call("gridworld_expert", self, move_sets, move_sets.size)
        return move_sets

    def succeeds(
        self, obstacles: ArrayLike, start: ArrayLike, goal: ArrayLike, moves: ArrayLike
    ) -> bool:
        """Whether a move for each cell leads to the goal, in under twice the expert's steps."""
        chosen = exact("moves", moves, np.uint8, self.shape)
        x, y = exact("start", start, np.int32, [2])
        with self._lock:
            self._set(obstacles, goal)
            rollout = read(
                "gridworld_rollout", abi.foresim_rollout, self, chosen, chosen.size, x, y, None, 0
            )
        return bool(rollout.outcome == abi.FORESIM_SUCCESS)
