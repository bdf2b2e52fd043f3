"""The Value Iteration Network as a differentiable module."""

import threading
from operator import attrgetter
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .._arrays import Array
from ..errors import ArgumentError
from ..planner import Planner
from ..trainer import Trainer
from ._tensors import array_of, filled, finite_maps, like


class _Engine:
    """The C planner that a module's weights are copied into, with memory for one size of map."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.lock = config, threading.Lock()
        self.planner = Planner.vin(**config)
        self.trainer = Trainer.imitation(self.planner, 1)

    def ready(self, inputs: Array, weights: Array) -> Trainer:
        height, width = inputs.shape[2:]
        if (self.trainer.config["height"], self.trainer.config["width"]) != (height, width):
            self.trainer = Trainer.imitation(self.planner, width, height)
        self.planner.weights = weights
        return self.trainer

    def __reduce__(self) -> tuple[Any, ...]:
        return _Engine, (self.config,)


class _Iterate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, engine: _Engine, inputs: Tensor, weights: Tensor) -> Tensor:
        ctx.engine = engine
        ctx.save_for_backward(inputs, weights)
        maps, flat = array_of(inputs), array_of(weights)
        finite = finite_maps(maps) & np.isfinite(flat).all()
        with engine.lock:
            trainer = engine.ready(maps, np.nan_to_num(flat))
            logits = trainer.predict(filled(maps, finite, 0))
        return like(filled(logits, finite, np.nan), weights)

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[untyped-decorator]
    def backward(ctx: Any, d_logits: Tensor) -> tuple[None, Tensor, Tensor]:
        inputs, weights = ctx.saved_tensors
        maps, flat, slopes = array_of(inputs), array_of(weights), array_of(d_logits)
        if not (finite_maps(maps, slopes).all() and np.isfinite(flat).all()):
            return None, inputs * torch.nan, weights * torch.nan
        with ctx.engine.lock:
            trainer = ctx.engine.ready(maps, flat)
            d_inputs = trainer.propagate(maps, slopes)
            return None, like(d_inputs, inputs), like(np.array(trainer.gradient), weights)


class VIN(nn.Module):
    """From [maps, 2, height, width] to logits, [maps, moves, height, width].

    The paper's inputs are the obstacles, and 10 at the goal; any network may make others. The
    parameters have the names of the model file, and `config` is as `Planner.vin` takes it. Without
    a `seed`, the first weights follow `torch.manual_seed`.
    """

    def __init__(self, **config: Any) -> None:
        super().__init__()
        if config.get("seed") is None:
            config["seed"] = int(torch.randint(1 << 62, (), device="cpu"))
        self._engine = _Engine(config)
        tensors = self._engine.planner.state_dict()
        self._names = list(tensors)  # In the order of the flat vector.
        for name, array in tensors.items():
            *path, leaf = name.split(".")
            owner: nn.Module = self
            for part in path:
                if not hasattr(owner, part):
                    owner.add_module(part, nn.Module())
                owner = owner.get_submodule(part)
            owner.register_parameter(leaf, nn.Parameter(torch.from_numpy(array)))

    @classmethod
    def from_planner(cls, planner: Planner) -> "VIN":
        if planner.kind != "vin":
            raise ArgumentError("the planner is a cost planner, expected a Value Iteration Network")
        if planner.front_end:
            raise ArgumentError("the planner has a front end, which this module lacks")
        module = cls(**planner.config)
        module.load_state_dict(
            {name: torch.from_numpy(a) for name, a in planner.state_dict().items()}
        )
        return module

    def to_planner(self) -> Planner:
        planner = Planner.vin(**self._engine.config)
        planner.load_state_dict({name: array_of(t) for name, t in self.state_dict().items()})
        return planner

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.dim() != 4:
            raise ArgumentError(
                f"inputs has the shape {tuple(inputs.shape)}, expected (maps, 2, height, width)"
            )
        weights = torch.cat([attrgetter(name)(self).flatten() for name in self._names])
        return _Iterate.apply(self._engine, inputs, weights)
