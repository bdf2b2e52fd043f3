"""The weights with which a mapper imagines where its target will be seen from."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import abi
from ._arrays import Array
from ._class_names import names_in, put_names
from ._handle import context, read
from ._library import settings
from ._model import Model
from .mapper import Mapper, Strategy


class Predictor(Model):
    """Knows its classes by name, such as "Sofa". Untrained, it finds all places about as likely.

    `Trainer.practising` trains it in simulated houses, and `Trainer.hindsight` on your own robot.
    """

    _kind = "predictor"

    def __init__(self, classes: Sequence[str], seed: int = 0) -> None:
        struct = settings(abi.foresim_predictor_config, seed=seed)
        put_names(struct, classes)
        self._create("predictor_create", context(), struct)

    @property
    def classes(self) -> tuple[str, ...]:
        with self._lock:
            return names_in(read("predictor_get_config", abi.foresim_predictor_config, self))

    @property
    def config(self) -> dict[str, Any]:
        """The arguments that make a predictor of this shape."""
        return {"classes": self.classes}

    def _set_tensors(self, arrays: Mapping[str, Array]) -> None:
        """C sets only all weights at once. A twin that holds indexes shows where each goes."""
        weights, twin = np.array(self.weights), Predictor.from_bytes(self.to_bytes())
        twin.weights = np.arange(weights.size)
        for name, indexes in twin.state_dict().items():
            weights[indexes.astype(int)] = arrays[name]
        self.weights = weights

    def mapper(
        self, classes: Sequence[str] | None = None, strategy: Strategy = "imagine", **config: float
    ) -> Mapper:
        """A mapper with an empty map and no target. See `Mapper` for the arguments."""
        return Mapper(self, self.classes if classes is None else classes, strategy, **config)
