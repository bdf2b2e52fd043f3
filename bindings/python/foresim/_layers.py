"""Convolutions as a list of layers, and as a config's arrays."""

from collections.abc import Sequence
from typing import Any

from .errors import ArgumentError


def layer_fields(layers: Sequence[Sequence[int]], arrays: Sequence[str]) -> dict[str, Any]:
    """The last of `arrays` is the pools, which a layer may leave out."""
    for layer in layers:
        if len(layer) not in (len(arrays) - 1, len(arrays)):
            raise ArgumentError(f"a layer is {layer}, expected its {', '.join(arrays)}")
    columns = {name: [(*layer, 1)[i] for layer in layers] for i, name in enumerate(arrays)}
    return {"convolution_count": len(layers), **columns}


def take_layers(fields: dict[str, Any], arrays: Sequence[str]) -> list[tuple[int, ...]]:
    """Remove a config's arrays, and their count, from `fields`."""
    return list(zip(*map(fields.pop, arrays), strict=True))[: fields.pop("convolution_count")]
