"""Training on any Gymnasium environment.

`train` and `evaluate` need no settings. `GymStream` is what they stand on, for a loop of your own.
`GymBatch` serves the paper's actor-critic, which learns from whole episodes.
"""

from .batch import GymBatch
from .stream import GymStream
from .training import Evaluation, evaluate, train

__all__ = ["Evaluation", "GymBatch", "GymStream", "evaluate", "train"]
