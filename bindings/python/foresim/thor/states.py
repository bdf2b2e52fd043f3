"""Poses on the benchmark's grid, and the strings that name them."""

from typing import NamedTuple

GRID_STEP = 0.25
ROTATIONS = range(0, 360, 45)
HORIZONS = (0, 30)
ACTIONS = ("MoveAhead", "RotateLeft", "RotateRight", "LookUp", "LookDown", "Done")
DONE = ACTIONS.index("Done")

_AHEAD = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))


class State(NamedTuple):
    """A cell, at x = i / 4 and z = j / 4 metres, and two angles in degrees."""

    i: int
    j: int
    rotation: int
    horizon: int

    @classmethod
    def parse(cls, name: str) -> "State":
        """From `x|z|rotation|horizon`. Raises ValueError for anything off the grid."""
        try:
            x, z, rotation, horizon = map(float, name.split("|"))
        except (AttributeError, ValueError):
            raise ValueError(f"{name!r} is no state, expected x|z|rotation|horizon") from None
        if x % GRID_STEP or z % GRID_STEP or rotation not in ROTATIONS or horizon not in HORIZONS:
            raise ValueError(f"{name!r} is off the grid of 0.25 m, 45 degrees and horizon 0 or 30")
        return cls(round(x / GRID_STEP), round(z / GRID_STEP), int(rotation), int(horizon))

    def __str__(self) -> str:
        return self.spellings()[0]

    def spellings(self) -> list[str]:
        """The usual name first. Files are named from rounded floats, so a zero may have a sign."""
        xs, zs = ([f"{n * GRID_STEP:.2f}"] if n else ["0.00", "-0.00"] for n in (self.i, self.j))
        return [f"{x}|{z}|{self.rotation}|{self.horizon}" for x in xs for z in zs]

    def attempts(self) -> tuple["State", ...]:
        """Where each action but Done would lead, if nothing stopped it."""
        i, j, rotation, horizon = self
        across, along = _AHEAD[rotation // 45]
        return (
            State(i + across, j + along, rotation, horizon),
            State(i, j, (rotation - 45) % 360, horizon),
            State(i, j, (rotation + 45) % 360, horizon),
            State(i, j, rotation, horizon - 30),
            State(i, j, rotation, horizon + 30),
        )
