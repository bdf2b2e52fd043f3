"""The peers for routes, built from source and called as our batches are: once for many trips."""

import ctypes
import functools
import subprocess
from pathlib import Path

import numpy as np
from timing import Array

ROOT = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).with_name("peers")
BUILD = ROOT / "build/route-peers"
RELEASED = "da641c7"  # Version 1.0.


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, cwd=ROOT, stdout=subprocess.DEVNULL)


def _pointer(array: Array | None) -> ctypes.c_void_p:
    return ctypes.c_void_p(None if array is None else array.ctypes.data)


def _load(compiler: str, source: str, *flags: object) -> ctypes.CDLL:
    library = (BUILD / source).with_suffix(".so")
    BUILD.mkdir(parents=True, exist_ok=True)
    _run(compiler, "-O2", "-shared", "-fPIC", SOURCES / source, "-o", library, *flags)
    return ctypes.CDLL(str(library))


@functools.cache
def _released() -> ctypes.CDLL:
    tree = BUILD / RELEASED
    if not (tree / "out/build.ninja").exists():
        tree.mkdir(parents=True, exist_ok=True)
        _run("git", "archive", "--output", tree / "source.tar", RELEASED)
        _run("tar", "-xf", tree / "source.tar", "-C", tree)
        left_out = [f"-D{part}=disabled" for part in ("blis", "formats", "tests")]
        _run("meson", "setup", tree / "out", tree, "-Ddefault_library=static", *left_out)
    _run("ninja", "-C", tree / "out", "lib/libforesim.a")
    archive = tree / "out/lib/libforesim.a"
    library = _load(
        "cc", "released.c", f"-I{tree}/include", archive, "-Wl,--exclude-libs,ALL", "-lm"
    )
    library.released_create.restype = ctypes.c_void_p
    library.released_routes.restype = ctypes.c_double
    return library


@functools.cache
def _detour() -> ctypes.CDLL:
    library = _load("c++", "detour.cpp", "-I/usr/include/recastnavigation", "-lRecast", "-lDetour")
    library.detour_create.restype = ctypes.c_void_p
    return library


class Released:
    """Version 1.0's A*. It cannot read a newer model, so learned costs come as `factors`."""

    def __init__(self, walls: Array, factors: Array | None = None) -> None:
        height, width = walls.shape
        self._plan = ctypes.c_void_p(
            _released().released_create(_pointer(walls), width, height, _pointer(factors))
        )

    def routes(self, trips: Array, adds_costs: bool = False) -> float:
        count = ctypes.c_size_t(len(trips))
        return float(_released().released_routes(self._plan, _pointer(trips), count, adds_costs))


class Detour:
    def __init__(self, walls: Array) -> None:
        height, width = walls.shape
        self._query = ctypes.c_void_p(_detour().detour_create(_pointer(walls), width, height))

    def lengths(self, trips: Array) -> Array:
        lengths = np.empty(len(trips))
        count = ctypes.c_size_t(len(trips))
        _detour().detour_routes(self._query, _pointer(trips), count, _pointer(lengths))
        return lengths
