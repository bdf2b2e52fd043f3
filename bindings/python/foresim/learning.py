"""Whole jobs of training, each in one call."""

from collections.abc import Iterable, Sequence
from typing import Any

from .demos import Demos, HeldOut, listed
from .planner import Planner
from .predictor import Predictor
from .robot import Robot
from .rooms import Room
from .trainer import Trainer


def learn_costs(
    demos: Demos | Iterable[Demos], *, draws: int | None = None, seed: int = 0, **network: Any
) -> tuple[Planner, HeldOut]:
    """Train a planner on the `Demos` of one site or several, and say how well that worked.

    `draws` and `seed` are as in foresim_study_config, and `network` is as `Planner.for_demos` takes
    it. To show progress or save checkpoints, take the steps of `Trainer.studying` yourself.
    """
    sites = listed(demos)
    planner = Planner.for_demos(sites, seed=seed, **network)
    with Trainer.studying(planner, sites, draws=draws, seed=seed) as trainer:
        while not trainer.study():
            pass
        return planner, trainer.held_out


def learn_search(rooms: Sequence[Room], *, tours: int | None = None, seed: int = 0) -> Predictor:
    """Train a predictor for every type of object in these houses.

    `tours` and `seed` are as in foresim_practice_config. To show progress or save checkpoints, take
    the steps of `Trainer.practising` yourself.
    """
    predictor = Predictor(Robot(rooms).classes, seed)
    with Trainer.practising(predictor, rooms, tours=tours, seed=seed) as trainer:
        while not trainer.practise():
            pass
    return predictor
