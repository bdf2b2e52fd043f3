"""PyTorch modules: both planners, which run in C, and the agent, for moving weights either way."""

from .agent import Agent
from .fixed_point import FixedPointPlanner
from .vin import VIN

__all__ = ["VIN", "Agent", "FixedPointPlanner"]
