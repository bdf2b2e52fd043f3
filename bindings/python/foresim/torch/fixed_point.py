"""Exact planning on costs that a network makes, as a differentiable module."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .._arrays import Array, exact, flags
from .._moves import Corners
from ..errors import ArgumentError
from ..plan import Plan
from ..planner import Planner
from ._tensors import array_of, filled, finite_maps, like

_LOWEST_COST, _HIGHEST_COST = 0.01, 1e6


def _bounded(costs: Tensor) -> tuple[Array, Array]:
    """The costs as the library takes them, and for each map whether they were finite."""
    finite = costs.isfinite().flatten(1).all(1).cpu().numpy()
    return filled(array_of(costs.clamp(_LOWEST_COST, _HIGHEST_COST)), finite, 1), finite


def _solved(planner: Planner, costs: Array, goals: Array, walls: Array) -> Iterator[Plan]:
    plan = planner.plan(walls[0], encoding="binary", costs=costs[0])
    for own_costs, goal, cells in zip(costs, goals, walls, strict=True):
        plan.set_map(cells)
        plan.set_costs(own_costs)
        plan.set_goals(goal)
        plan.solve()
        yield plan


class _Solve(torch.autograd.Function):
    """It clamps the costs itself, since the gradient of `Tensor.clamp` would hide a NaN."""

    @staticmethod
    def forward(
        ctx: Any, planner: Planner, costs: Tensor, goals: Array, walls: Array
    ) -> tuple[Tensor, Tensor]:
        ctx.planner, ctx.goals, ctx.walls = planner, goals.copy(), walls.copy()
        ctx.save_for_backward(costs)
        bounded, finite = _bounded(costs)
        answers = [
            (plan.values(), plan.logits()) for plan in _solved(planner, bounded, goals, walls)
        ]
        values, logits = (np.stack(part) for part in zip(*answers, strict=True))
        ctx.no_route = np.isinf(values), np.isinf(logits)
        return like(filled(values, finite, np.nan), costs), like(
            filled(logits, finite, np.nan), costs
        )

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[untyped-decorator]
    def backward(ctx: Any, d_values: Tensor, d_logits: Tensor) -> tuple[None, Tensor, None, None]:
        [costs] = ctx.saved_tensors
        bounded, finite = _bounded(costs)
        # No cost moves a -inf, and a loss that masks one out often sends NaN back to it.
        slopes = [
            np.where(no_route, 0, array_of(d))
            for no_route, d in zip(ctx.no_route, (d_values, d_logits), strict=True)
        ]
        finite &= finite_maps(*slopes)
        plans = _solved(ctx.planner, bounded, ctx.goals, ctx.walls)
        maps = zip(plans, *(filled(d, finite, 0) for d in slopes), strict=True)
        d_costs = np.stack([plan.backward(*d) for plan, *d in maps]).reshape(costs.shape)
        d_costs[bounded != array_of(costs)] = 0
        return None, like(filled(d_costs, finite, np.nan), costs), None, None


class FixedPointPlanner(nn.Module):
    """Value iteration run to its fixed point. Your network makes the costs."""

    def __init__(self, moves: int = 8, corners: Corners = "forbid") -> None:
        super().__init__()
        self._planner = Planner.shortest(moves, corners)

    def forward(
        self, costs: Tensor, goals: Tensor, walls: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Returns minus the cost to go, [maps, height, width], and minus the cost to go by way of
        each move, [maps, moves, height, width], which serves as logits; -inf with no route.

        Args:
            costs: For each unit of length, clamped to 0.01 to 1e6. [maps, 1, height, width] prices
                entering a cell, and [maps, moves, height, width] leaving it by each move. A map
                with NaN or infinity among its costs gives NaN.
            goals: [maps, 2], as x and y; or [maps, goals, 2].
            walls: [maps, height, width], nonzero where no route may go.
        """
        if costs.dim() != 4 or len(costs) == 0:
            raise ArgumentError(
                f"costs has the shape {tuple(costs.shape)}, expected (maps, planes, height, width)"
            )
        shape = (len(costs), *costs.shape[2:])
        ends = array_of(torch.as_tensor(goals))
        ends = exact(
            "goals", ends[:, None] if ends.ndim == 2 else ends, np.float64, [len(costs), None, 2]
        )
        inside = (ends >= -0.5) & (ends < np.array(shape[:0:-1]) - 0.5)
        if not inside.all(2).any(1).all():
            raise ArgumentError(
                f"a map has no goal inside it, expected x under {shape[2]} and y under {shape[1]}"
            )
        cells = (
            np.zeros(shape, np.uint8)
            if walls is None
            else flags("walls", array_of(torch.as_tensor(walls)), shape)
        )
        # Half precision can hold neither the upper bound nor a long route's cost.
        wide = costs.to(torch.promote_types(costs.dtype, torch.float32))
        outputs: tuple[Tensor, Tensor] = _Solve.apply(self._planner, wide, ends, cells)
        return outputs
