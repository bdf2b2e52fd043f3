"""Moves between cells, and the rule for a diagonal that passes a wall."""

from typing import Literal

from ._arrays import choice

#: How each move changes (column, row).
MOVES = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))

Corners = Literal["forbid", "allow"]
CORNERS = ("forbid", "allow")


def corner_rule(corners: Corners | None) -> int | None:
    """The C constant, or None to keep a config's default."""
    return None if corners is None else choice("corners", corners, CORNERS)
