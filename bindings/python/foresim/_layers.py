"""Convolutions as a list of layers, and as a config's arrays."""

from collections.abc import Sequence
from typing import Any

from .errors import ArgumentError

_ARRAYS = ("filters", "kernels", "strides", "pools")


def layer_fields(layers: Sequence[Sequence[int]]) -> dict[str, Any]:
    for layer in layers:
        if len(layer) not in (3, 4):
            raise ArgumentError(f"a layer is {layer}, expected (filters, kernel, stride[, pool])")
    whole = [(*layer, 1)[:4] for layer in layers]
    arrays = {name: [layer[i] for layer in whole] for i, name in enumerate(_ARRAYS)}
    return {"convolution_count": len(layers), **arrays}


def take_layers(fields: dict[str, Any]) -> list[tuple[int, ...]]:
    """Remove a config's arrays from `fields`."""
    layers = list(zip(*map(fields.pop, _ARRAYS), strict=True))[: fields.pop("convolution_count")]
    return [layer if layer[3] > 1 else layer[:3] for layer in layers]
