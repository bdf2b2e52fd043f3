"""The shared libraries, and calls into them whose arguments are checked first."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import abi
from ._arrays import whole
from .errors import BY_STATUS, ArgumentError

Struct = TypeVar("Struct", bound=ctypes.Structure)
Converter = Callable[[Any], Any]


def _load() -> dict[str, ctypes.CDLL]:
    """A wheel holds its libraries. In a checkout, FORESIM_BUILD names a Meson build folder."""
    package = Path(__file__).parent
    core = formats = package
    suffix = "dylib" if sys.platform == "darwin" else "so"
    if not (package / f"libforesim.{suffix}").exists():
        core = Path(os.environ.get("FORESIM_BUILD", package.parents[2] / "build/release")) / "lib"
        formats = core / "formats"
    return {
        "core": ctypes.CDLL(str(core / f"libforesim.{suffix}")),
        "formats": ctypes.CDLL(str(formats / f"libforesim-formats.{suffix}")),
    }


LIBRARIES = _load()


def range_of(integer: Any) -> tuple[int, int]:
    limits = np.iinfo(np.dtype(integer))
    return int(limits.min), int(limits.max)


def _is_integer(ctype: Any) -> bool:
    return getattr(ctype, "_type_", None) in tuple("bBhHiIlLqQ")


def encode(name: str, text: Any) -> bytes | None:
    encoded = None if text is None else os.fsencode(text)
    if encoded and b"\0" in encoded:
        raise ArgumentError(f"{name} holds a zero byte")
    return encoded


def _buffer_converter(parameter: abi.Parameter, element: Any) -> Converter:
    dtype = None if element is None else np.dtype(element)

    def convert(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return ctypes.byref(value) if element and isinstance(value, element) else value
        layout = value.flags
        fits = layout.c_contiguous and layout.aligned and (parameter.const or layout.writeable)
        if not fits or (dtype is not None and value.dtype != dtype):
            raise TypeError(f"{parameter.name} must be a contiguous array of {dtype}")
        return value.ctypes.data

    return convert


def _converter(parameter: abi.Parameter) -> tuple[Any, Converter]:
    """The type to declare, and how to make a value of it."""
    ctype = parameter.type
    if ctype is ctypes.c_char_p:
        return ctype, functools.partial(encode, parameter.name)
    if ctype is ctypes.c_void_p:
        return ctype, _buffer_converter(parameter, None)
    if _is_integer(ctype):
        low, high = range_of(ctype)
        return ctype, lambda value: whole(parameter.name, value, low, high)
    if ctype in (ctypes.c_float, ctypes.c_double):
        return ctype, float
    if isinstance(getattr(ctype._type_, "_type_", None), str):
        return ctypes.c_void_p, _buffer_converter(parameter, ctype._type_)
    return ctype, lambda value: value


def unchecked(name: str) -> Any:
    """foresim_<name> with no conversions: each argument must have its C type already."""
    prototype = abi.FUNCTIONS[f"foresim_{name}"]
    function = LIBRARIES[prototype.library][f"foresim_{name}"]
    function.restype = prototype.result
    return function


@functools.cache
def _bind(name: str) -> tuple[Any, list[Converter]]:
    function = unchecked(name)
    conversions = [_converter(p) for p in abi.FUNCTIONS[f"foresim_{name}"].parameters]
    function.argtypes = [ctype for ctype, _ in conversions]
    return function, [convert for _, convert in conversions]


def query(name: str, *arguments: Any) -> Any:
    """Call foresim_<name>, and return whatever it does."""
    function, converters = _bind(name)
    return function(*[convert(a) for convert, a in zip(converters, arguments, strict=True)])


def check(status: int) -> int:
    if status < 0:
        raise BY_STATUS[status](query("last_error").decode(errors="replace"))
    return status


def settings(struct: type[Struct], **fields: Any) -> Struct:
    """A struct with its defaults, and then each field that is not None."""
    value = struct()
    check(query(f"{struct.__name__.removeprefix('foresim_')}_init", value, ctypes.sizeof(value)))
    types = {field[0]: field[1] for field in struct._fields_[1:] if "reserved" not in field[0]}
    for name, given in fields.items():
        if name not in types:
            raise TypeError(f"there is no setting {name!r}; there are {', '.join(types)}")
        if given is not None:
            setattr(value, name, _field(name, types[name], given))
    return value


def _field(name: str, ctype: Any, given: Any) -> Any:
    if issubclass(ctype, ctypes.Array):
        if len(given) > ctype._length_:
            raise ArgumentError(
                f"{name} has {len(given)} entries, expected at most {ctype._length_}"
            )
        return ctype(*[_field(name, ctype._type_, entry) for entry in given])
    if name.endswith("seed"):
        return fold_seed(given)
    if ctype is ctypes.c_char_p:
        return encode(name, given)
    if _is_integer(ctype):
        return whole(name, int(given) if isinstance(given, np.bool_) else given, *range_of(ctype))
    if ctype in (ctypes.c_float, ctypes.c_double):
        return float(given)
    raise TypeError(f"{name} cannot be set from Python")


def fields_of(value: ctypes.Structure) -> dict[str, Any]:
    """A struct's numbers and text."""
    fields: dict[str, Any] = {}
    for name in (field[0] for field in value._fields_[1:]):
        held = getattr(value, name)
        if isinstance(held, ctypes.Array):
            fields[name] = tuple(held)
        elif isinstance(held, bytes):
            fields[name] = held.decode()
        elif isinstance(held, int | float) and "reserved" not in name:
            fields[name] = held
    return fields


def fold_seed(seed: int) -> int:
    """A seed of any size as 64 bits, to which all of its bits matter."""
    rest, folded = divmod(whole("seed", seed, 0, None), 1 << 64)
    while rest:
        rest, part = divmod(rest, 1 << 64)
        folded = query("seed", folded, part)
    return folded
