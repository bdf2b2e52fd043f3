"""The library through bare ctypes, for the tests and benchmarks that need NumPy beside it."""

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FORESIM_BUILD", ROOT / "build" / "release"))
ALL_SLOTS = -1

core = ctypes.CDLL(str(BUILD / "lib" / "libforesim.so"))
formats = ctypes.CDLL(str(BUILD / "lib" / "formats" / "libforesim-formats.so"))
core.foresim_last_error.restype = c_char_p
core.foresim_context_cpu.restype = c_char_p


def _struct(*groups: tuple[Any, str]) -> type[ctypes.Structure]:
    """A public struct's first fields. The library gives the rest their defaults."""
    fields = [(name, kind) for kind, names in groups for name in names.split()]
    return type("Struct", (ctypes.Structure,), {"_fields_": [("struct_size", c_uint32), *fields]})


STRUCTS = {
    "context_config": _struct((c_uint32, "threads cpu products")),
    "vin_config": _struct((c_uint32, "iterations")),
    "gridworld_config": _struct((c_uint32, "width height")),
    "imitation_config": _struct((c_uint32, "width height")),
    "policy_config": _struct(
        (c_uint32, "observation_size goal_size action_count encoder_size state_size")
    ),
    "agents_config": _struct((c_uint32, "slots")),
    "objectnav_config": _struct((c_uint32, "slots max_steps mirror rearrange")),
    "actor_critic_config": _struct(
        (c_uint32, "slots max_steps shards replay_size replay_batch"),
        (c_float, "discount trace_decay entropy_weight value_weight"),
    ),
    "episode": _struct(
        (c_uint32, "room target"),
        (c_int32, "rotation horizon"),
        (c_uint32, "allow_unsolvable"),
        (c_double, "x z"),
    ),
    "progress": _struct(
        (c_uint32, "reserved"), (c_uint64, "batches updates steps"), (c_double, "loss")
    ),
}


def pointer(array: np.ndarray[Any, Any]) -> c_void_p:
    """For an array that no length follows."""
    return array.ctypes.data_as(c_void_p)


def _convert(argument: object) -> list[object]:
    if isinstance(argument, np.ndarray):
        if not argument.flags.c_contiguous:
            raise ValueError("the library takes contiguous arrays")
        return [pointer(argument), c_size_t(argument.size)]
    if isinstance(argument, ctypes.Structure):
        return [ctypes.byref(argument)]
    if isinstance(argument, Path):
        return [os.fsencode(argument)]
    return [argument]


def prepare(name: str, *arguments: object) -> Callable[[], int]:
    """Bind foresim_<name>, so that calling it converts nothing. An array brings its length."""
    library = core if hasattr(core, f"foresim_{name}") else formats
    converted = [part for argument in arguments for part in _convert(argument)]
    return functools.partial(getattr(library, f"foresim_{name}"), *converted)


def check(status: int) -> None:
    if status < 0:
        raise RuntimeError(core.foresim_last_error().decode())


def call(name: str, *arguments: object) -> None:
    check(prepare(name, *arguments)())


def create(name: str, *arguments: object) -> c_void_p:
    """Call a function that returns a handle, which then lives as long as the process."""
    handle = c_void_p()
    call(name, *arguments, ctypes.byref(handle))
    return handle


def config(kind: str, **fields: float) -> ctypes.Structure:
    value = STRUCTS[kind]()
    call(f"{kind}_init", value, c_size_t(ctypes.sizeof(value)))
    for field, number in fields.items():
        setattr(value, field, number)
    return value


def read(name: str, kind: str, *arguments: object) -> ctypes.Structure:
    """Call a function that fills a struct."""
    value = STRUCTS[kind]()
    call(name, *arguments, value, c_size_t(ctypes.sizeof(value)))
    return value


def env_over(context: c_void_p, rooms: list[c_void_p], **fields: int) -> c_void_p:
    handles = np.array([room.value for room in rooms], np.uintp)
    return create("env_create_objectnav", context, config("objectnav_config", **fields), handles)


def saved(kind: str, model: c_void_p) -> bytes:
    size = c_size_t()
    call(f"{kind}_save", model, None, c_size_t(0), ctypes.byref(size))
    contents = np.empty(size.value, np.uint8)
    call(f"{kind}_save", model, contents, ctypes.byref(size))
    return contents.tobytes()
