"""Images of Martian ground, each with the cells that are too steep to cross."""

import functools
from typing import NamedTuple

import numpy as np
from grids import Array
from PIL import Image
from scipy import ndimage
from table import DATA

CELLS, SCALE = 16, 8
SIDE = CELLS * SCALE
STEEP = np.tan(np.radians(10))
STEEP_SHARE = 0.15  # The heights have no metric scale, so they get the one that blocks this much.
PATCHES = {"train": 6000, "val": 1000, "test": 1000}
FOLDS = 5  # Bands of rows. Fold n tests on band n, validates on the next, and trains on the rest.


class Ground(NamedTuple):
    slopes: Array  # [2, rows, columns], along rows and along columns.
    valid: Array
    photograph: Array | None


class Patches(NamedTuple):
    images: Array  # [count, SIDE, SIDE]
    obstacles: Array  # [count, CELLS, CELLS]


def corners_in(part: str, fold: int, valid: Array) -> Array:
    """Of the patches that lie wholly on valid ground in that part's rows, [count, 2]."""
    bands = (np.arange(len(valid))[:, None] * FOLDS // len(valid) - fold) % FOLDS
    allowed = valid & {"test": bands == 0, "val": bands == 1, "train": bands > 1}[part]
    return np.argwhere(ndimage.minimum_filter(allowed, SIDE, mode="constant")) - SIDE // 2


def ground_of(heights: Array, valid: Array, photograph: Array | None = None) -> Ground:
    """The scale comes from the whole map, so that every fold has the same obstacles."""
    slopes = np.array(np.gradient(heights), np.float32)
    steepness = ndimage.uniform_filter(np.hypot(*slopes), SCALE)[valid]
    return Ground(slopes * STEEP / np.quantile(steepness, 1 - STEEP_SHARE), valid, photograph)


@functools.cache
def grounds(source: str) -> list[Ground]:
    if not DATA:
        noise = np.random.default_rng(0).normal(size=(1000, 1000))
        heights = sum(width**1.5 * ndimage.gaussian_filter(noise, width) for width in (4, 8, 16))
        return [ground_of(np.asarray(heights), np.ones(noise.shape, bool))]
    if source == "photograph":
        photograph, levels = (
            np.asarray(Image.open(DATA / f"terrain/hirise_{name}.jpg").convert("L"), float)[
                256:2304, 256:1216
            ]
            for name in ("photo", "height")
        )
        return [ground_of(ndimage.gaussian_filter(levels, 3), photograph > -1, photograph)]
    result = []
    for name in ("candor", "cerberus", "olympia"):
        levels = np.asarray(Image.open(DATA / f"terrain/{name}_height.png"), float)
        valid = ndimage.binary_erosion(levels > 0, iterations=6).repeat(2, 0).repeat(2, 1)
        result.append(ground_of(ndimage.zoom(levels, 2), valid))
    return result


def shade(slopes: Array, random: np.random.Generator) -> Array:
    """Matte ground under a sun from any side, 25 to 50 degrees high, with texture and noise."""
    azimuth, elevation = random.uniform(0, 2 * np.pi), np.radians(random.uniform(25, 50))
    toward_sun = slopes[0] * np.cos(azimuth) + slopes[1] * np.sin(azimuth)
    light = (np.sin(elevation) - np.cos(elevation) * toward_sun) / np.sqrt(1 + (slopes**2).sum(0))
    blotches = Image.fromarray(random.normal(size=(16, 16)).astype(np.float32))
    albedo = 1 + 0.04 * np.asarray(blotches.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
    image: Array = albedo * (0.05 + light.clip(0)) + random.normal(0, 0.01, (SIDE, SIDE))
    return image


def unfit_for_goals(obstacles: Array) -> Array:
    """A goal needs a free cell with a free cell to its right, so that some route leads to it."""
    unfit: Array = obstacles[..., :-1] | obstacles[..., 1:]
    return unfit


@functools.lru_cache(1)  # A fold's images take a quarter of a gigabyte.
def patches(source: str, fold: int) -> dict[str, Patches]:
    """By part, from each map in turn. Each image is its brightness relative to its own mean."""
    random, places, parts = np.random.default_rng(fold), grounds(source), {}
    for part, count in PATCHES.items():
        corners = [corners_in(part, fold, ground.valid) for ground in places]
        images = np.empty((count, SIDE, SIDE), np.float16)
        obstacles = np.empty((count, CELLS, CELLS), bool)
        for index in range(count):
            ground, own = places[index % len(places)], corners[index % len(places)]
            top, left = own[random.integers(len(own))]
            window = np.s_[..., top : top + SIDE, left : left + SIDE]
            slopes = ground.slopes[window]
            image = (
                shade(slopes, random) if ground.photograph is None else ground.photograph[window]
            )
            images[index] = 4 * (image / image.mean() - 1)
            obstacles[index] = np.hypot(*slopes).reshape((CELLS, SCALE) * 2).mean((1, 3)) > STEEP
        turned = obstacles.swapaxes(1, 2)  # Training turns the patches.
        has_goal = ~(unfit_for_goals(obstacles).all((1, 2)) | unfit_for_goals(turned).all((1, 2)))
        parts[part] = Patches(images[has_goal], obstacles[has_goal])
    return parts
