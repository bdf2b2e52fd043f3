"""The manual's animation: one search in a generated house, by frontier search and by imagination.

The search is a typical one. Of the first 101 searches for small things in which both succeed, it is
the one whose two lengths are nearest, by ratio, to their medians.
"""

import argparse
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps, font_manager
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont
from search_runs import side_of_target, spare_houses
from table import say

import foresim

CANDIDATES = 101
SMALL_SIDE = 0.3  # Metres.
TITLES = {"nearest": "Frontier search", "imagine": "With imagination"}

MOST_FRAMES = 160  # A longer search skips frames.
MILLISECONDS_A_FRAME = 90
LAST_FRAME_MILLISECONDS = 3000
PANEL, HEADER, FOOTER, MARGIN = 440, 34, 30, 10  # Pixels.
VIEW_METRES = 2.0  # How far the camera's view is drawn.

PAGE, UNSEEN, WALL, FLOOR, INSPECTED = "#ffffff", "#d9dce3", "#3d4452", "#edf0f6", "#ffffff"
INK, TRAIL, ROUTE, VIEW = "#1c2230", "#8a92a3", "#2f6fde", "#bcd6ff"
OBJECT, TARGET = "#2a9d8f", "#c2189c"
HEAT = [tuple(colour[:3]) for colour in colormaps["YlOrRd"](np.linspace(0.05, 0.8, 8), bytes=True)]

Array = NDArray[Any]
Point = tuple[float, float]


@dataclass(frozen=True)
class Moment:
    known: foresim.Survey
    scan: foresim.Scan
    metres: float
    state: str


def typical_search(
    robot: foresim.Robot, mappers: dict[str, foresim.Mapper], candidates: int
) -> foresim.Errand:
    errands, metres = [], []
    for seed in range(100 * candidates):
        errand = replace(robot.reset(seed), yaw=0)  # So that the walls run along the map's cells.
        if side_of_target(robot, errand) >= SMALL_SIDE:
            continue
        results = []
        for mapper in mappers.values():
            robot.start(errand)
            results.append(robot.run(mapper))
        if all(result.spl > 0 for result in results):
            errands.append(errand)
            metres.append([result.travelled for result in results])
        if len(errands) == candidates:
            medians = np.median(metres, axis=0)
            index = int(abs(np.log(metres / medians)).max(1).argmin())
            for strategy, median, own in zip(mappers, medians, metres[index], strict=True):
                say(f"{strategy}: {own:.1f} m in the film; the median is {median:.1f} m")
            return errands[index]
    raise SystemExit("too few searches succeed to choose a typical one")


def moments_of(
    robot: foresim.Robot, mapper: foresim.Mapper, errand: foresim.Errand
) -> list[Moment]:
    robot.start(errand)
    mapper.reset()
    mapper.search(errand.target)
    moments, outcome = [], foresim.Outcome.RUNNING
    while outcome == foresim.Outcome.RUNNING:
        senses = robot.sense()
        advice = mapper.step(*senses)
        moments.append(Moment(mapper.survey(), senses.scan, robot.result().travelled, advice.state))
        outcome = robot.drive(advice)
    return moments


def seen_points(known: foresim.Survey, target: str) -> Array:
    rows, columns = np.nonzero(known.map.occupancy >= 0)
    cells = np.c_[columns + 0.5, rows + 0.5] * known.map.resolution + known.map.origin[:2]
    return np.vstack([cells, *(place for name, place in known.objects if name == target)])


class Lens:
    """From a map's frame to a panel's pixels. It fits these points in, longer side across."""

    def __init__(self, points: Array) -> None:
        width, height = np.ptp(points, axis=0)
        upright = np.array([[1, 0], [0, -1]] if width > height else [[0, 1], [1, 0]])
        low, high = (points @ upright).min(0), (points @ upright).max(0)
        scale = (PANEL - 2 * MARGIN) / (high - low)[0]
        self.size = PANEL, round(scale * (high - low)[1]) + 2 * MARGIN
        self.matrix, self.shift = scale * upright, MARGIN - scale * low

    def __call__(self, points: ArrayLike) -> list[Point]:
        return [(x, y) for x, y in np.reshape(points, (-1, 2)) @ self.matrix + self.shift]

    def show(self, colours: Array, grid: foresim.Map) -> Image.Image:
        """A panel of a colour for each cell."""
        assert grid.resolution
        back = np.linalg.inv(self.matrix) / grid.resolution
        start = -self.shift @ back - np.array(grid.origin[:2]) / grid.resolution
        terms = np.c_[back.T, start].ravel().tolist()
        cells = Image.fromarray(colours)
        return cells.transform(self.size, Image.Transform.AFFINE, terms, fillcolor=UNSEEN)


def cell_colours(known: foresim.Survey, shows_chances: bool) -> Array:
    occupancy = known.map.occupancy
    kinds = np.select([occupancy < 0, occupancy > 0, known.inspected], [0, 1, 2], 3)
    ground = [tuple(bytes.fromhex(colour[1:])) for colour in (UNSEEN, WALL, INSPECTED, FLOOR)]
    if shows_chances and known.chances.any():
        levels = np.round(len(HEAT) * known.chances / known.chances.max()).astype(int)
        kinds = np.where(levels > 0, len(ground) - 1 + levels, kinds)
    colours: Array = np.array(ground + HEAT, np.uint8)[kinds]
    return colours


def view_outline(now: Moment, view: float) -> Array:
    ranges = np.minimum(now.scan.ranges, VIEW_METRES)
    bearings = now.scan.angle_min + now.scan.angle_increment * np.arange(len(ranges))
    x, y, yaw = now.known.pose
    ends = np.c_[x + ranges * np.cos(yaw + bearings), y + ranges * np.sin(yaw + bearings)]
    return np.vstack([(x, y), ends[abs(bearings) <= view / 2]])


def dot(pen: ImageDraw.ImageDraw, at: Point, radius: float, colour: str) -> None:
    x, y = round(at[0]), round(at[1])
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)


def draw_panel(past: list[Moment], mapper: foresim.Mapper, target: str, lens: Lens) -> Image.Image:
    now = past[-1]
    imagines = mapper.config["strategy"] == "imagine" and now.state == "searching"
    panel = lens.show(cell_colours(now.known, imagines), now.known.map)
    pen = ImageDraw.Draw(panel, "RGBA")
    pen.polygon(lens(view_outline(now, mapper.config["view"])), ROUTE + "40")
    pen.line(lens([moment.known.pose[:2] for moment in past]), TRAIL, 2)
    if len(now.known.route):
        pen.line(lens(now.known.route), ROUTE, 3, "curve")
    for name, place in sorted(now.known.objects, key=lambda item: item[0] == target):
        dot(pen, lens(place)[0], *((7, TARGET) if name == target else (2, OBJECT)))
    dot(pen, lens(now.known.pose[:2])[0], 6, ROUTE)
    return panel


def draw_page(lens: Lens, target: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    """What no frame changes."""
    page = Image.new("RGB", (2 * PANEL + MARGIN, HEADER + lens.size[1] + FOOTER), PAGE)
    pen, x, y = ImageDraw.Draw(page), 8.0, page.height - FOOTER / 2
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", target).lower()
    likely = "#{:02x}{:02x}{:02x}".format(*HEAT[-2])
    keys = [(TARGET, f"target: {words}"), (OBJECT, "detected objects"), (VIEW, "camera's view")]
    keys += [(ROUTE, "route"), (TRAIL, "driven"), (likely, "imagined chance")]
    for colour, label in keys:
        dot(pen, (x, y), 5, colour)
        pen.text((x + 11, y), label, INK, font, "lm")
        x += pen.textlength(label, font) + 38
    return page


def write(predictor: foresim.Predictor, path: Path, candidates: int = CANDIDATES) -> None:
    robot = foresim.Robot(spare_houses(candidates))
    mappers = {strategy: robot.mapper(predictor, strategy=strategy) for strategy in TITLES}
    errand = typical_search(robot, mappers, candidates)
    films = {strategy: moments_of(robot, mapper, errand) for strategy, mapper in mappers.items()}
    lens = Lens(np.vstack([seen_points(f[-1].known, errand.target) for f in films.values()]))
    large, small = (ImageFont.truetype(font_manager.findfont("DejaVu Sans"), n) for n in (18, 14))
    page = draw_page(lens, errand.target, small)

    longest, frames = max(map(len, films.values())), []
    for count in np.linspace(1, longest, min(longest, MOST_FRAMES)).round().astype(int):
        frame = page.copy()
        pen = ImageDraw.Draw(frame)
        for left, (strategy, film) in zip((0, PANEL + MARGIN), films.items(), strict=True):
            past = film[:count]
            frame.paste(draw_panel(past, mappers[strategy], errand.target, lens), (left, HEADER))
            found = past[-1].state == "found"
            progress = "found after " * found + f"{past[-1].metres:.1f} m"
            pen.text((left + 2, HEADER / 2), TITLES[strategy], INK, large, "lm")
            pen.text(
                (left + PANEL - 2, HEADER / 2), progress, TARGET if found else INK, large, "rm"
            )
        frames.append(frame)

    # One palette for all frames, so that the file holds only the pixels that change.
    samples = Image.fromarray(
        np.vstack([np.array(f) for f in frames[:: -max(1, len(frames) // 8)]])
    )
    commonest = sorted(samples.getcolors(2**24) or [], reverse=True)[:128]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.ravel([colour for _, colour in commonest]).tolist())
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [MILLISECONDS_A_FRAME] * len(rest) + [LAST_FRAME_MILLISECONDS]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    say(f"Wrote {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="from foresim train search")
    parser.add_argument("gif", type=Path)
    arguments = parser.parse_args()
    write(foresim.Predictor.load(arguments.model), arguments.gif)
