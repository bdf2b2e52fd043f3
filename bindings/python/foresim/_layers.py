"""Convolutions, images and detections as Python's tuples, and as a C struct's fields."""

from collections.abc import Sequence
from typing import Any

from .errors import ArgumentError

_IMAGE = ("image_height", "image_width", "image_channels")
_DETECTIONS = ("detection_count", "detection_size", "appearance_size")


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


def encoder_fields(image: Sequence[int] | None, detections: Sequence[int] | None) -> dict[str, Any]:
    sizes = *(image or (0, 0, 0)), *(detections or (0, 0, 0))
    return dict(zip(_IMAGE + _DETECTIONS, sizes, strict=True))


def take_encoder_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Replace the six sizes in `fields` by `image` and `detections`, each a triple or None."""
    for name, parts in (("image", _IMAGE), ("detections", _DETECTIONS)):
        sizes = tuple(map(fields.pop, parts))
        fields[name] = sizes if any(sizes) else None
    return fields
