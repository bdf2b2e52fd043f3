"""The built-in environments as RGB arrays: from above, and in a room also as the agent sees."""

import numpy as np

from ._arrays import Array
from .env import Env

_SIDE = 256
_INK, _PAPER, _FLOOR = (31, 36, 48), (255, 255, 255), (226, 230, 236)
_FURNITURE, _GOAL, _AGENT = (160, 166, 178), (229, 72, 77), (28, 126, 214)


def _draw_grid(env: Env, slot: int, image: tuple[int, int, int]) -> Array:
    height, width, _ = image
    observation = env.observe()[0][slot]
    planes, (x, y) = observation[: np.prod(image)].reshape(image), observation[np.prod(image) :][:2]
    cells = np.where(planes[..., :1], _INK, np.where(planes[..., 1:2], _GOAL, _PAPER))
    cells[round(y * (height - 1)), round(x * (width - 1))] = _AGENT
    zoom = max(1, _SIDE // max(height, width))
    picture: Array = cells.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1)
    return picture


def _draw_room(env: Env, slot: int) -> Array:
    pose = env.pose(slot)
    room = env.rooms[pose.room].contents
    step, places = room["grid_step"], room["cells"] * room["grid_step"]
    middle, reach = (places.min(0) + places.max(0)) / 2, np.ptp(places, axis=0).max() / 2 + 1
    xs, zs = (
        middle[0] + np.linspace(-reach, reach, _SIDE),
        middle[1] + np.linspace(reach, -reach, _SIDE),
    )
    pixel = 2 * reach / _SIDE
    picture = np.full((_SIDE, _SIDE, 3), _PAPER, np.uint8)

    def fill(x: float, z: float, width: float, depth: float, colour: tuple[int, ...]) -> None:
        picture[np.ix_(abs(zs - z) <= depth / 2 + pixel, abs(xs - x) <= width / 2 + pixel)] = colour

    for x, z in places:
        fill(x, z, step, step, _FLOOR)
    boxes, wanted = env.boxes(slot), np.array(room["types"], object) == pose.target
    for chosen, colour in [(room["solid"] & ~room["movable"], _FURNITURE), (wanted, _GOAL)]:
        for x, _, z, width, _, depth in boxes[chosen]:
            fill(x, z, width, depth, colour)
    for x0, z0, x1, z1 in room["walls"]:
        for x, z in np.linspace((x0, z0), (x1, z1), int(np.hypot(x1 - x0, z1 - z0) / pixel) + 2):
            fill(x, z, 0, 0, _INK)

    dx, dz, turn = xs - pose.x, zs[:, None] - pose.z, np.radians(pose.rotation)
    ahead, aside = dx * np.sin(turn) + dz * np.cos(turn), dx * np.cos(turn) - dz * np.sin(turn)
    picture[(ahead > -5 * pixel) & (abs(aside) < (9 * pixel - ahead) * 0.4)] = _AGENT
    return picture


def draw(env: Env, slot: int) -> Array:
    if env.rooms or env.shape.image is None:
        return np.hstack([env.render(slot, _SIDE).rgb, _draw_room(env, slot)])
    return _draw_grid(env, slot, env.shape.image)
