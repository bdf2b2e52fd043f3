"""Learned navigation on a CPU: trainable planners, and agents that imagine success.

NumPy is all that this needs. `foresim.gym`, `foresim.onnx`, `foresim.sb3`, `foresim.torch` and
`foresim.plots` are imported on first use, and need the library that they are named for; the last
needs Matplotlib.
"""

import importlib as _importlib
import importlib.util as _importing
import typing as _typing

from ._handle import configure
from ._library import query as _query
from ._moves import MOVES
from .curriculum import Curriculum
from .demos import Demos, HeldOut
from .env import NO_ACTION, Batch, Env, Outcome, Result, Score, Shape, View
from .errors import (
    ArgumentError,
    Error,
    FileError,
    FormatError,
    NumericError,
    OutOfMemoryError,
    StateError,
    UnsolvableError,
    UnsupportedError,
)
from .graph import Graph, GraphPlan, GraphTrip
from .gridworld import GridWorld, Problems
from .imagination import Imagination
from .learning import learn_costs, learn_search
from .logs import PoseLog, read_poses
from .mapper import Advice, Mapper, Survey
from .maps import Map, read_scenario, read_trips
from .plan import Plan
from .planner import Planner
from .policy import Agents, Chart, Policy
from .poses import PosePlan, PoseRoute
from .ppo import PPO
from .predictor import Predictor
from .recipe import Recipe, learning_rate
from .robot import Errand, Robot, RobotResult, read_errands
from .rooms import (
    CLASSES,
    Episode,
    Room,
    generate_houses,
    generate_rooms,
    read_episodes,
    read_rooms,
)
from .route import Route, Routes
from .run import Run
from .senses import Detection, Scan, Senses
from .terrain import LineOfSight, Terrain
from .trainer import Progress, Trainer

__version__: str = _query("version").decode()

__all__ = [
    "CLASSES",
    "MOVES",
    "NO_ACTION",
    "PPO",
    "Advice",
    "Agents",
    "ArgumentError",
    "Batch",
    "Chart",
    "Curriculum",
    "Demos",
    "Detection",
    "Env",
    "Episode",
    "Errand",
    "Error",
    "FileError",
    "FormatError",
    "Graph",
    "GraphPlan",
    "GraphTrip",
    "GridWorld",
    "HeldOut",
    "Imagination",
    "LineOfSight",
    "Map",
    "Mapper",
    "NumericError",
    "OutOfMemoryError",
    "Outcome",
    "Plan",
    "Planner",
    "Policy",
    "PoseLog",
    "PosePlan",
    "PoseRoute",
    "Predictor",
    "Problems",
    "Progress",
    "Recipe",
    "Result",
    "Robot",
    "RobotResult",
    "Room",
    "Route",
    "Routes",
    "Run",
    "Scan",
    "Score",
    "Senses",
    "Shape",
    "StateError",
    "Survey",
    "Terrain",
    "Trainer",
    "UnsolvableError",
    "UnsupportedError",
    "View",
    "configure",
    "generate_houses",
    "generate_rooms",
    "learn_costs",
    "learn_search",
    "learning_rate",
    "read_episodes",
    "read_errands",
    "read_poses",
    "read_rooms",
    "read_scenario",
    "read_trips",
]

if not _typing.TYPE_CHECKING:  # A type checker would take any misspelt name for such a module.

    def __getattr__(name):
        if name in ("gym", "onnx", "plots", "sb3", "torch"):
            return _importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if _importing.find_spec("gymnasium"):
    try:
        from .gym_envs import register as _register
    except ImportError as _error:  # An old Gymnasium must not keep the rest from working.
        import warnings as _warnings

        _warnings.warn(
            f"foresim's environments need Gymnasium 1.1 or later: {_error}", stacklevel=2
        )
    else:
        _register()
