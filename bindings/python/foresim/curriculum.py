"""The environments that a recipe trains in."""

from collections.abc import Sequence
from typing import Any

from . import abi
from ._handle import Handle, call, context, expect, read
from .policy import Policy, arguments_of
from .recipe import Recipe
from .rooms import Room, room_pointers
from .trainer import Trainer


class Curriculum(Handle):
    """Short episodes in `rooms`, or in generated ones; later, long ones and houses.

    The stage follows from the trainer's progress, so a resumed run needs only its checkpoint.
    """

    _kind = "curriculum"

    def __init__(self, recipe: Recipe, rooms: Sequence[Room] | None = None) -> None:
        expect("recipe", recipe, Recipe)
        self.recipe, self.rooms = recipe, None if rooms is None else tuple(rooms)
        owner = context()
        with owner._lock, room_pointers(self.rooms or ()) as pointers:
            given = None if rooms is None else pointers
            self._create("curriculum_create", owner, recipe._struct(), given, len(pointers))

    def policy(self, **changes: Any) -> Policy:
        """A new, untrained policy of the recipe. `changes` are arguments of `Policy`."""
        with self._lock:
            config = arguments_of(read("curriculum_policy_config", abi.foresim_policy_config, self))
        return Policy(**config | changes)

    def collect(self, trainer: Trainer) -> None:
        """Start and play the trainer's next batch of episodes."""
        expect("trainer", trainer, Trainer)
        call("curriculum_collect", self, trainer)

    def __reduce__(self) -> tuple[Any, ...]:
        return Curriculum, (self.recipe, self.rooms)
