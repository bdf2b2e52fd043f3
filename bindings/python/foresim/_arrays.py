"""From whatever a caller passes to the exact arrays and numbers that C takes."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .errors import ArgumentError

Array = NDArray[Any]
Position = tuple[float, float]
Shape = Sequence[int | None]  # None stands for any length.

_NUMBERS = float, int, np.floating, np.integer


def exact(name: str, values: ArrayLike, dtype: DTypeLike, shape: Shape) -> Array:
    """A contiguous array of `dtype`, copied only if need be. No whole number changes its value."""
    given = np.asarray(values)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"{name} holds {given.dtype}, expected numbers")
    if given.ndim != len(shape) or any(
        n not in (None, m) for n, m in zip(shape, given.shape, strict=True)
    ):
        expected = ", ".join("any" if n is None else str(n) for n in shape)
        raise ArgumentError(f"{name} has the shape {given.shape}, expected ({expected})")
    if given.dtype == dtype and given.flags.c_contiguous and given.flags.aligned:
        return given
    with np.errstate(invalid="ignore", over="ignore"):
        array = given.astype(dtype, order="C")
    if array.dtype.kind != "f" and (changed := array != given).any():
        raise ArgumentError(f"{name} holds {given[changed][0]}, which is no {array.dtype}")
    return array


def position_of(name: str, value: Any) -> Position:
    """An x and a y. The usual forms are read without making an array, which takes far longer."""
    match value.tolist() if type(value) is np.ndarray else value:
        case x, y if isinstance(x, _NUMBERS) and isinstance(y, _NUMBERS):
            return float(x), float(y)
    x, y = exact(name, value, np.float64, [2]).tolist()
    return x, y


def flags(name: str, values: ArrayLike, shape: Shape) -> Array:
    """1 wherever a value is not 0."""
    given = np.asarray(values)
    if given.dtype in (np.uint8, np.bool_):
        return exact(name, given.view(np.uint8), np.uint8, shape)
    numbers = exact(name, given, np.float64, shape)
    if np.isnan(numbers).any():
        raise ArgumentError(f"{name} holds NaN")
    return exact(name, numbers != 0, np.uint8, shape)


def pixels(name: str, values: ArrayLike, shape: Shape) -> Array:
    """Floats with their channels last. Grey images may lack that axis."""
    given = np.asarray(values)
    is_grey = given.ndim == len(shape) - 1 and shape[-1] == 1
    return exact(name, given[..., None] if is_grey else given, np.float32, shape)


def whole(name: str, value: Any, low: int, high: int | None) -> int:
    """ctypes would cut a number that is out of range without a word."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}, expected a whole number") from None
    if number < low or (high is not None and number > high):
        allowed = f"{low} or more" if high is None else f"{low} to {high}"
        raise ArgumentError(f"{name} is {number}, expected {allowed}")
    return number


def choice(name: str, word: str, words: Sequence[str]) -> int:
    """The index of a word, which is the value of its C constant."""
    if word not in words:
        raise ArgumentError(f"{name} is {word!r}, expected one of {', '.join(words)}")
    return words.index(word)
