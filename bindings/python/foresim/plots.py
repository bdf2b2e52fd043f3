"""Matplotlib pictures. Each draws on `axes`, or on a new figure, and returns the axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from .mapper import Survey
from .maps import Map
from .plan import Plan
from .policy import Chart
from .route import Route


def _axes(axes: Axes | None) -> Axes:
    return axes or pyplot.subplots(layout="constrained")[1]


def curves(
    history: Sequence[dict[str, float]],
    names: Sequence[str] = ("success",),
    axes: Axes | None = None,
) -> Axes:
    """Columns of `Run.history` against the steps."""
    axes = _axes(axes)
    for name in names:
        axes.plot([row["steps"] for row in history], [row[name] for row in history], label=name)
    axes.set_xlabel("steps")
    axes.legend()
    return axes


def _show(axes: Axes, cells: ArrayLike, frame: Plan | Map, from_bottom: bool, **style: Any) -> Any:
    height, width = np.shape(cells)
    place = Affine2D().translate(-0.5, -0.5)
    if frame.resolution:
        x, y, yaw = frame.origin
        place = Affine2D().scale(frame.resolution).rotate(yaw).translate(x, y)
    image = axes.imshow(
        cells, origin="lower", extent=(0, width, 0, height), interpolation="nearest", **style
    )
    image.set_transform(place + axes.transData)
    corners = place.transform([(0, 0), (width, 0), (0, height), (width, height)])
    (left, low), (right, high) = corners.min(0), corners.max(0)
    unit = "m" if frame.resolution else "cells"
    axes.set(
        xlim=(left, right),
        ylim=(low, high) if from_bottom else (high, low),
        xlabel=f"x, {unit}",
        ylabel=f"y, {unit}",
    )
    return image


def occupancy(grid: Map, axes: Axes | None = None) -> Axes:
    """A map in its own frame: walls black, and unknown cells grey."""
    axes = _axes(axes)
    shades = np.where(grid.occupancy < 0, 25, grid.occupancy)
    shades[grid.occupancy >= grid.occupied_from] = 100
    _show(axes, shades, grid, bool(grid.resolution), cmap="gray_r", vmin=0, vmax=100)
    return axes


def values(plan: Plan, axes: Axes | None = None) -> Axes:
    """A solved plan's values. Cells with no route stay clear, so a map shows through."""
    axes = _axes(axes)
    image = _show(axes, np.ma.masked_invalid(plan.values()), plan, plan.rows_from_bottom)
    axes.figure.colorbar(image, ax=axes, label="value")
    return axes


def route(found: Route, axes: Axes | None = None, **style: Any) -> Axes:
    """A route, with a dot at its start. `style` goes to `Axes.plot`."""
    axes = _axes(axes)
    style = {"color": "red", "marker": "o", "markevery": [0], **style}
    axes.plot(*found.points.T, **style)
    return axes


def attention(weights: ArrayLike, axes: Axes | None = None) -> Axes:
    """The weights of `Trainer.attention` or `Imagination.attend`, with the sub-goal marked."""
    axes, heights = _axes(axes), np.asarray(weights)
    axes.bar(range(len(heights)), heights)
    axes.bar(int(heights.argmax()), heights.max(), label="sub-goal")
    axes.set(xlabel="step", ylabel="attention")
    axes.legend()
    return axes


def chart(mind: Chart, axes: Axes | None = None, heat: bool = True) -> Axes:
    """A mapper's map and route, with the chances that it imagines or else the objects it knows."""
    axes = _axes(axes)
    shades = ListedColormap(["#dfe2e8", "white", "#4a5160"])
    axes.imshow(mind.ground, cmap=shades, vmin=-1, vmax=1, origin="lower")
    if heat:
        rows, columns = np.nonzero(mind.heat)
        chances = mind.heat[rows, columns]
        order = np.argsort(chances)
        style: dict[str, Any] = {"s": 40, "cmap": "YlOrRd", "vmin": 0, "linewidths": 0}
        axes.scatter(columns[order], rows[order], c=chances[order], **style)
    else:
        axes.plot(*np.nonzero(mind.objects.T >= 0), "s", color="#2a9d8f", markersize=4)
    axes.plot(*np.nonzero(mind.route.T), ".", color="#2f6fde", markersize=4)
    column, row, heading = mind.pose
    axes.arrow(column, row, np.sin(heading), np.cos(heading), width=0.6, color="#2f6fde", zorder=3)
    known = np.argwhere(mind.ground >= 0)
    if len(known):
        (bottom, left), (top, right) = known.min(0) - 3, known.max(0) + 3
        axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.set(xticks=[], yticks=[])
    return axes


def survey(known: Survey, axes: Axes | None = None, heat: bool = True) -> Axes:
    """A `Mapper`'s map, objects and route, with the chances that it imagines if `heat` is set.

    Ground that has been inspected is white, and the rest of the free ground is pale blue.
    """
    axes, grid = _axes(axes), known.map
    if not grid.occupancy.size:
        return axes
    ground = np.select([grid.occupancy < 0, grid.occupancy > 0, known.inspected], [0, 1, 2], 3)
    shades = ListedColormap(["#dfe2e8", "#4a5160", "white", "#e3effc"])
    _show(axes, ground, grid, True, cmap=shades, vmin=0, vmax=3)
    if heat and known.chances.any():
        chances = np.ma.masked_where(known.chances == 0, known.chances)
        _show(axes, chances, grid, True, cmap="YlOrRd", norm=PowerNorm(0.5, vmin=0))
    places = np.reshape([place for _, place in known.objects], (-1, 2))
    axes.plot(*places.T, "s", color="#2a9d8f", markersize=3)
    axes.plot(*known.route.T, color="#2f6fde")
    x, y, yaw = known.pose
    axes.plot(x, y, marker=(3, 0, np.degrees(yaw) - 90), markersize=9, color="#2f6fde")
    return axes
