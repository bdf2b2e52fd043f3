"""Maps for the experiments, as arrays that are True on walls, with row 0 at the top."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import foresim

Array = NDArray[Any]


def largest_room(walls: Array) -> Array:
    """The map, cropped to its largest connected free part, with the other parts filled in."""
    parts, _ = ndimage.label(~walls)
    free = parts == np.argmax(np.bincount(parts[parts > 0]))
    [bounds] = ndimage.find_objects(free.astype(int))
    padded: Array = np.pad(~free[bounds], 1, constant_values=True)
    return padded


def free_places(walls: Array, count: int, random: np.random.Generator) -> Array:
    """Random free cells, [count, 2], as x and y."""
    return random.choice(np.argwhere(~walls)[:, ::-1], count)


def maze(rooms: int, random: np.random.Generator) -> Array:
    """A maze with one way between any two places, dug depth first."""
    walls = np.ones((2 * rooms + 1,) * 2, bool)
    walls[1, 1], trail = False, [(1, 1)]
    while trail:
        x, y = trail[-1]
        onward = [(x + 2 * dx, y + 2 * dy) for dx, dy in foresim.MOVES[:4]]
        closed = [
            (u, v) for u, v in onward if min(u, v) > 0 and max(u, v) < 2 * rooms and walls[v, u]
        ]
        if closed:
            u, v = closed[random.integers(len(closed))]
            walls[v, u] = walls[(y + v) // 2, (x + u) // 2] = False
            trail.append((u, v))
        else:
            trail.pop()
    return walls


def blocks(gaps: tuple[int, int], random: np.random.Generator) -> Array:
    """Rows of blocks, with aisles between them whose widths lie within `gaps`."""
    walls = np.zeros((90, 130), bool)
    top = 8
    while top < 76:
        bottom, left = min(top + int(random.integers(3, 14)), 82), 8
        while left < 116:
            right = min(left + int(random.integers(8, 30)), 122)
            walls[top:bottom, left:right] = True
            left = right + int(random.integers(*gaps, endpoint=True))
        top = bottom + int(random.integers(*gaps, endpoint=True))
    return largest_room(walls)
