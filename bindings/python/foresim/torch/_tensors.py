"""Between tensors, on any device, and the arrays that the library computes on."""

import numpy as np
import torch
from torch import Tensor

from .._arrays import Array


def array_of(tensor: Tensor) -> Array:
    array: Array = tensor.detach().to("cpu", torch.float32).numpy()
    return array


def like(array: Array, tensor: Tensor) -> Tensor:
    return torch.from_numpy(array).to(tensor.device, tensor.dtype)


def finite_maps(*arrays: Array) -> Array:
    """For each map of a batch, whether all its values in these arrays are finite.

    The library refuses the others. A module must give NaN for them, as any layer would, so that a
    GradScaler skips the step.
    """
    finite: Array = np.all([np.isfinite(a).all(tuple(range(1, a.ndim))) for a in arrays], 0)
    return finite


def filled(array: Array, kept_maps: Array, value: float) -> Array:
    """A copy with `value` throughout the other maps."""
    copy = array.copy()
    copy[~kept_maps] = value
    return copy
