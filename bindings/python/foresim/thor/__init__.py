"""The offline AI2-THOR benchmark of SAVN and ORG, and AI2-THOR's scenes as our rooms.

`python -m foresim.thor` trains and scores an agent. Reading features needs h5py.
"""

from .batch import ThorBatch
from .download import Download
from .episodes import Search, read_searches
from .export import export_room
from .presets import make_policy, make_trainer
from .scene import Scene
from .states import State

__all__ = [
    "Download",
    "Scene",
    "Search",
    "State",
    "ThorBatch",
    "export_room",
    "make_policy",
    "make_trainer",
    "read_searches",
]
