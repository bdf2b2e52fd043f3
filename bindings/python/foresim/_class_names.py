"""The names of a detector's classes, to and from a C config."""

import ctypes
import difflib
from collections.abc import Sequence
from typing import Any

from ._handle import expect
from ._library import encode
from .errors import ArgumentError

_MOST_LISTED = 12


def put_names(config: Any, classes: Sequence[str]) -> None:
    """The struct keeps them alive."""
    if isinstance(classes, str):
        raise TypeError(f"classes is the one text {classes!r}, expected a list of names")
    names = list(classes)
    if not names:
        raise ArgumentError("classes is empty")
    for name in names:
        expect("a class", name, str)
    config.class_count = len(names)
    config.class_names = (ctypes.c_char_p * len(names))(*[encode("a class", n) for n in names])


def names_in(config: Any) -> tuple[str, ...]:
    """The caller holds the lock of the handle that owns them."""
    return tuple(config.class_names[i].decode() for i in range(config.class_count))


def unknown_class(name: str, classes: Sequence[str]) -> ArgumentError:
    """The error for a name that is not among `classes`, with what may have been meant."""
    by_lower = {known.lower(): known for known in classes}
    near = difflib.get_close_matches(name.lower(), by_lower)
    near += [known for known in by_lower if name.lower() in known and known not in near]
    if near:
        hint = f"did you mean {' or '.join(repr(by_lower[known]) for known in near[:4])}?"
    else:
        hint = "there are " + ", ".join(classes[:_MOST_LISTED])
        hint += f" and {len(classes) - _MOST_LISTED} more" * (len(classes) > _MOST_LISTED)
    return ArgumentError(f"there is no class {name!r}; {hint}")
