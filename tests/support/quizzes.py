"""Tiny Gymnasium tasks with any spaces, which a policy solves only if it reads them rightly."""

import gymnasium
import numpy as np
from gymnasium import spaces


def picture(cue, shape):
    pixels = np.zeros(shape, np.uint8)
    pixels[cue] = 255
    return pixels


# Each is a space, and how it shows a cue of 0 or 1.
OBSERVATIONS = {
    "box": (spaces.Box(-np.inf, np.inf, (2,), np.float64), lambda c: np.array([1e9 * c, 1e-9])),
    "scalar": (spaces.Box(0, 1, ()), lambda c: np.array(c, np.float32)),
    "matrix": (spaces.Box(0, 255, (2, 3), np.uint8), lambda c: picture(c, (2, 3))),
    "discrete": (spaces.Discrete(3, start=-1), lambda c: c - 1),
    "multi-discrete": (spaces.MultiDiscrete([2, 3], start=[5, 0]), lambda c: np.array([5 + c, 2])),
    "image": (spaces.Box(0, 255, (3, 16, 16), np.uint8), lambda c: picture(c, (3, 16, 16))),
    "tuple": (spaces.Tuple([spaces.Discrete(2), spaces.Discrete(4)]), lambda c: (c, 3)),
    "dict": (
        spaces.Dict(a=spaces.MultiBinary(2), b=spaces.Dict(c=spaces.Box(0, 1, (1,)))),
        lambda c: {"a": np.ones(2, np.int8), "b": {"c": np.array([c], np.float32)}},
    ),
}

# Each is a space, and the cue that an action answers.
ACTIONS = {
    "discrete": (spaces.Discrete(2, start=-7), lambda a: a + 7),
    "box": (spaces.Box(0.1, 0.3, (1, 2), np.float64), lambda a: a[0, 1] > 0.2),
    "whole box": (spaces.Box(4, 5, (1,), np.uint8), lambda a: a[0] - 4),
    "multi-discrete": (
        spaces.MultiDiscrete([3, 2], start=[1, 0]),
        lambda a: a[1] if a[0] == 3 else None,
    ),
    "multi-binary": (spaces.MultiBinary(2), lambda a: a[0] if a[0] != a[1] else None),
}


class Quiz(gymnasium.Env):
    """The last step pays if it answers the cue. In a longer episode, only the first shows that."""

    def __init__(self, observation="box", action="discrete", length=1):
        self.observation_space, self.show = OBSERVATIONS[observation]
        self.action_space, self.read = ACTIONS[action]
        self.length = length

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cue, self.steps = int(self.np_random.integers(2)), 0
        return self.show(self.cue), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        self.steps += 1
        assert self.steps <= self.length
        ended = self.steps == self.length
        return self.show(0), float(ended and self.read(action) == self.cue), ended, False, {}
