"""ForeSIM's imagination module."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact
from ._handle import call, context, read
from ._library import fields_of, settings
from ._model import Model


class Imagination(Model):
    """Picks an episode's sub-goal in hindsight, and predicts it from the first state and the goal.

    It works on any recurrent states; `Trainer.foresight` trains it. `config` takes key_size,
    layer_size, bottleneck_size and seed, as in foresim_imagination_config.
    """

    _kind = "imagination"

    def __init__(self, state_size: int, goal_size: int = 0, **config: int) -> None:
        struct = settings(
            abi.foresim_imagination_config, state_size=state_size, goal_size=goal_size, **config
        )
        self._create("imagination_create", context(), struct)

    @property
    def config(self) -> dict[str, Any]:
        """The arguments that make a module of this shape."""
        return fields_of(read("imagination_get_config", abi.foresim_imagination_config, self))

    def imagine(self, first_state: ArrayLike, goal: ArrayLike | None = None) -> Array:
        """The sub-goal of one episode, [state_size], or of a batch, [episodes, state_size]."""
        config = self.config
        batch = np.shape(first_state)[:-1][:1]
        states = exact("first_state", first_state, np.float32, [*batch, config["state_size"]])
        given = np.empty((*batch, 0)) if goal is None else goal
        goals = exact("goal", given, np.float32, [*batch, config["goal_size"]])
        imagined = np.empty_like(states)
        for state, wanted, out in zip(*map(np.atleast_2d, (states, goals, imagined)), strict=True):
            call("imagination_imagine", self, state, state.size, wanted, wanted.size, out, out.size)
        return imagined

    def attend(self, states: ArrayLike) -> Array:
        """Weigh an episode's states, [steps, state_size], as seen from its last.

        The weights sum to 1, and the largest marks the sub-goal.
        """
        array = exact("states", states, np.float32, [None, self.config["state_size"]])
        weights = np.empty(len(array), np.float32)
        call("imagination_attend", self, array, array.size, weights, weights.size, None)
        return weights
