"""Timing rivals in turn, so that whatever else the machine does weighs on all alike."""

import functools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from foresim import _library
from foresim._handle import Handle

Array = np.ndarray[Any, Any]
Work = Callable[[], object]

ROUNDS = 15
SECONDS_A_TURN = 0.1
CALLS_FOR_A_TAIL = 10_000


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    ours: list[float]  # Seconds for one unit of work, in each round.
    theirs: list[float]

    @property
    def ratios(self) -> list[float]:
        return sorted(theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True))


def bound(name: str, *arguments: object) -> Work:
    """A C call with its arguments converted in advance, as ONNX Runtime gets its buffers bound."""
    function, converters = _library._bind(name)
    plain = [a._open_pointer() if isinstance(a, Handle) else a for a in arguments]
    converted = [convert(a) for convert, a in zip(converters, plain, strict=True)]
    call = functools.partial(
        function,
        *[
            kind(a) if isinstance(a, int) else a
            for kind, a in zip(function.argtypes, converted, strict=True)
        ],
    )
    call.__dict__["kept_alive"] = arguments
    _library.check(call())
    return call


def _seconds_each(work: Work, repeats: int, units_done: Callable[[], int] | None) -> float:
    before = units_done() if units_done else 0
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    elapsed = time.perf_counter() - start
    return elapsed / (units_done() - before if units_done else repeats)


def race(
    rivals: dict[str, Work],
    units_done: dict[str, Callable[[], int]] | None = None,
    rounds: int = ROUNDS,
) -> dict[str, list[float]]:
    """Seconds a call in each round; or a unit, for a rival whose `units_done` counts them."""
    repeats = {}
    for name, work in rivals.items():
        if _seconds_each(work, 1, None) > 2 * SECONDS_A_TURN:
            repeats[name] = 1
            continue
        _seconds_each(work, 2, None)
        repeats[name] = max(1, round(SECONDS_A_TURN / _seconds_each(work, 3, None)))
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            times[name].append(_seconds_each(work, repeats[name], (units_done or {}).get(name)))
    return times


def race_tails(rivals: dict[str, Work]) -> dict[str, list[float]]:
    """The 99.9th percentile of single calls, in each round."""
    tails: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(ROUNDS):
        for name, work in rivals.items():
            times = [_seconds_each(work, 1, None) for _ in range(CALLS_FOR_A_TAIL)]
            tails[name].append(float(np.percentile(times, 99.9)))
    return tails


def fastest(times: dict[str, list[float]], prefix: str) -> list[float]:
    """The best of the forms of one peer."""
    forms = [seconds for name, seconds in times.items() if name.startswith(prefix)]
    return min(forms, key=statistics.median)


def require_same(what: str, ours: Array, theirs: Array, tolerance: float = 1e-4) -> None:
    """A race means nothing unless both sides compute the same thing."""
    error = np.abs(ours.ravel() - theirs.ravel()).max() / np.abs(theirs).max()
    if not error <= tolerance:
        raise SystemExit(f"{what}: the peer differs from us by {error:.2g} of its largest value")
