"""An animation of one search: the view, the map, the imagined chances and the plan."""

from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from table import say

import foresim
from foresim import plots

LONG_SEARCH = 45
MILLISECONDS_A_STEP = 140
LAST_FRAMES = 12


def choose(
    agents: foresim.Agents, env: foresim.Env, episodes: list[foresim.Episode]
) -> foresim.Episode:
    """The first long search that goes well; or else the last one."""
    for episode in episodes:
        env.start(episode)
        agents.reset(0)
        agents.play(env)
        if env.result().shortest >= LONG_SEARCH and env.result().spl > 0.6:
            break
    return episode


def write(
    policy: foresim.Policy, rooms: list[foresim.Room], episodes: list[foresim.Episode], path: Path
) -> None:
    env, agents = foresim.Env.objectnav(rooms, for_mapper=True), policy.agents()
    episode = choose(agents, env, episodes)
    env.start(episode)
    agents.reset(0)
    moments = []
    while env.result().outcome == foresim.Outcome.RUNNING:
        action = agents.act(*env.observe())
        moments.append((env.render(0, 256).rgb, agents.chart()))
        env.step(action)

    known = np.argwhere(np.any([mind.ground >= 0 for _, mind in moments], 0))
    (row, column), half = (known.min(0) + known.max(0)) / 2, np.ptp(known, 0).max() / 2 + 4
    walked = np.array([mind.pose[:2] for _, mind in moments])
    canvas = FigureCanvasAgg(Figure(figsize=(9, 3.3), dpi=96))
    canvas.figure.subplots_adjust(0.005, 0.01, 0.995, 0.9, 0.02)
    view, known_map, imagined = panels = canvas.figure.subplots(1, 3)
    frames = []
    for step, (rgb, mind) in enumerate(moments):
        for axes in panels:
            axes.clear()
        view.imshow(rgb)
        view.set(title=f"Find: {episode.target}. Step {step + 1}", xticks=[], yticks=[])
        plots.chart(mind._replace(route=np.zeros_like(mind.route)), known_map, heat=False)
        known_map.plot(*walked[: step + 1].T, color="grey", linewidth=1)
        plots.chart(mind, imagined)
        limits = {"xlim": (column - half, column + half), "ylim": (row - half, row + half)}
        known_map.set(title="Its map, and objects", **limits)
        imagined.set(title="Imagined success, and its plan", **limits)
        canvas.draw()  # type: ignore[no-untyped-call]
        frames.append(Image.fromarray(np.array(canvas.buffer_rgba())[..., :3]).quantize(96))  # type: ignore[no-untyped-call]
    frames += frames[-1:] * LAST_FRAMES
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=MILLISECONDS_A_STEP, loop=0
    )
    say(f"Wrote {path}")
