"""What planners, policies and imaginations share: weights, files and pickling."""

import ctypes
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import abi
from ._arrays import Array, exact
from ._handle import Handle, ask, call, context, read
from .errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Self

FilePath = str | os.PathLike[str]


class Archive(Handle):
    """A checked safetensors file."""

    _kind = "archive"

    @classmethod
    def of(cls, contents: bytes) -> "Archive":
        return cls()._create(
            "archive_load", context(), np.frombuffer(contents, np.uint8), len(contents)
        )

    @classmethod
    def open(cls, path: FilePath) -> "Archive":
        return cls()._create("archive_load_file", context(), path)

    def _list(self, function: str) -> Iterator[str]:
        index = 0
        while (text := ask(function, self, index)) is not None:
            yield text.decode()
            index += 1

    def metadata(self) -> dict[str, str]:
        return {key: ask("archive_value", self, key).decode() for key in self._list("archive_key")}

    def tensors(self) -> dict[str, Array]:
        """Of a model, whose tensors are all float32."""
        tensors = {}
        for name in self._list("archive_name"):
            t = read("archive_tensor", abi.foresim_tensor, self, name)
            values = np.frombuffer(ctypes.string_at(t.data, t.bytes), "<f4")
            tensors[name] = values.reshape(t.shape[: t.rank]).copy()
        return tensors


def saved(function: str, handle: Handle, *arguments: Any) -> bytes:
    """Call a function that measures a file first, and then writes it to memory."""
    size = ctypes.c_size_t()
    with handle._lock:
        call(function, handle, *arguments, None, 0, size)
        contents = np.empty(size.value, np.uint8)
        call(function, handle, *arguments, contents, contents.size, size)
    return contents.tobytes()


class Model(Handle):
    """Weights, which any number of threads may use at once."""

    @classmethod
    def load(cls, path: FilePath) -> "Self":
        """Read a model's safetensors file."""
        return cls.__new__(cls)._create(f"{cls._kind}_load_file", context(), path)

    def save(self, path: FilePath) -> None:
        """Write a safetensors file. If that fails, an earlier file is still whole."""
        call(f"{self._kind}_save_file", self, path)

    @classmethod
    def from_bytes(cls, contents: bytes) -> "Self":
        """Load the contents of a model's file."""
        array = np.frombuffer(contents, np.uint8)
        return cls.__new__(cls)._create(f"{cls._kind}_load", context(), array, array.size)

    def to_bytes(self) -> bytes:
        """What `save` would write."""
        return saved(f"{self._kind}_save", self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    @property
    def weights(self) -> Array:
        """A read-only copy of all weights as one vector, in the order of a trainer's gradient."""
        weights = np.empty(ask(f"{self._kind}_weight_count", self), np.float32)
        call(f"{self._kind}_get_weights", self, weights, weights.size)
        weights.flags.writeable = False
        return weights

    @weights.setter
    def weights(self, weights: ArrayLike) -> None:
        array = exact("weights", weights, np.float32, [None])
        with self._changing_weights():
            call(f"{self._kind}_set_weights", self, array, array.size)

    def state_dict(self) -> dict[str, Array]:
        """A copy of each tensor, under its name in the file and in PyTorch's layout."""
        return Archive.of(self.to_bytes()).tensors()

    @staticmethod
    def _is_fixed(tensor: str) -> bool:
        return False

    @staticmethod
    def _earlier_shape(tensor: str, shape: tuple[int, ...]) -> tuple[int, ...]:
        """Its shape in version 1.0, which the library fills out with zeros."""
        return shape

    def load_state_dict(self, tensors: Mapping[str, ArrayLike]) -> None:
        """Set every tensor, or none if one is missing, unknown, misshapen or not finite.

        A cost planner's cell size and the frames of its sites must be those that it has.
        """
        own = self.state_dict()
        if odd := sorted(own.keys() ^ tensors.keys()):
            raise ArgumentError(f"these tensors are missing or unknown: {', '.join(odd)}")
        arrays = {}
        for name, held in own.items():
            earlier = self._earlier_shape(name, held.shape)
            shape = earlier if np.shape(tensors[name]) == earlier else held.shape
            arrays[name] = exact(name, tensors[name], np.float32, shape)
        for name, array in arrays.items():
            if not np.isfinite(array).all():
                raise ArgumentError(f"{name} holds NaN or infinity")
        for name in filter(self._is_fixed, own):
            if not np.array_equal(arrays.pop(name), own[name]):
                raise ArgumentError(f"{name} differs from the model's own, which cannot change")
        self._set_tensors(arrays)

    def _set_tensors(self, arrays: Mapping[str, Array]) -> None:
        with self._changing_weights():
            for name, array in arrays.items():
                call(f"{self._kind}_set_tensor", self, name, array, array.size)
