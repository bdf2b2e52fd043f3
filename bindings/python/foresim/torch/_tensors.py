"""Between tensors, on any device, and the arrays that the library computes on."""

import torch
from torch import Tensor

from .._arrays import Array


def array_of(tensor: Tensor) -> Array:
    array: Array = tensor.detach().to("cpu", torch.float32).numpy()
    return array


def like(array: Array, tensor: Tensor) -> Tensor:
    return torch.from_numpy(array).to(tensor.device, tensor.dtype)
