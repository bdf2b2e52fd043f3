"""The library's recipes: presets for each kind of agent, and the learning-rate schedule."""

from dataclasses import asdict, dataclass
from typing import Any

from . import abi
from ._arrays import choice
from ._handle import read
from ._library import fields_of, query, settings
from .rooms import SENSORS, Sensor


def learning_rate(peak_rate: float, batch: int, done: int, total: int) -> float:
    """The rate for a batch: it rises for 50 batches, and falls to 0 as `done` reaches `total`.

    `done` and `total` count the work so far and in all, in steps or in batches.
    """
    rate: float = query("learning_rate", peak_rate, batch, done, total)
    return rate


@dataclass(frozen=True)
class Recipe:
    """How to train an agent to find objects. Make one with `preset`; see foresim_recipe."""

    agent: str
    sensor: Sensor
    imagine: bool
    houses: bool
    slots: int
    drift: float
    seed: int
    steps: int
    peak_rate: float

    @classmethod
    def preset(
        cls,
        agent: str = "lstm",
        sensor: Sensor = "detector",
        houses: bool | None = None,
        **changes: Any,
    ) -> "Recipe":
        """The recipe of `foresim train agent`. `agent` is lstm, savn, org, mapper or ppo.

        `houses` is on for a mapper unless given. `changes` are other fields, such as `steps`.
        """
        world = None if houses is None else "houses" if houses else "rooms"
        fields = fields_of(read("recipe_preset", abi.foresim_recipe, agent, sensor, world))
        fields.update(sensor=sensor, imagine=bool(fields["imagine"]), houses=bool(fields["houses"]))
        return cls(**fields | changes)

    def _struct(self) -> abi.foresim_recipe:
        sensor = choice("sensor", self.sensor, SENSORS)
        return settings(abi.foresim_recipe, **asdict(self) | {"sensor": sensor})

    def _env_config(self) -> dict[str, Any]:
        return fields_of(read("recipe_env_config", abi.foresim_objectnav_config, self._struct()))

    def _trainer_config(self) -> dict[str, Any]:
        config = abi.foresim_actor_critic_config
        return fields_of(read("recipe_actor_critic_config", config, self._struct()))
