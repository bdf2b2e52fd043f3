"""Reading a downloaded pickle without running anything that it names."""

import pickle
from pathlib import Path
from typing import Any


class _StandIn(dict[Any, Any]):
    """Takes any arguments, and keeps an object's attributes as its items."""

    def __init__(self, *_: Any) -> None:
        super().__init__()

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            self.update(state)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        # A new class each time, since a pickle can assign to what it is given.
        return type("StandIn", (_StandIn,), {})


def load_inert(path: Path) -> Any:
    """Plain data is kept. Every other object becomes a dictionary of its attributes."""
    with path.open("rb") as file:
        return _Unpickler(file).load()
