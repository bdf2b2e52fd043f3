"""Put into a Godot project what its tests need: the manual's scripts, and trained models."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np

import foresim
import foresim.gym

ROOT = Path(__file__).resolve().parents[3]


def main(project: Path) -> None:
    manual = (ROOT / "docs/godot.md").read_text()
    scripts = re.findall(r"```gdscript\n(.*?)```", manual, re.DOTALL)
    for name, script in zip(["routes", "crowd", "learning", "agents"], scripts, strict=True):
        (project / f"manual_{name}.gd").write_text(script)

    foresim.gym.train("CartPole-v1", steps=30_000).save(project / "cartpole.safetensors")
    pendulum = foresim.gym.train("Pendulum-v1", steps=4_000, memory=True)
    pendulum.save(project / "pendulum.safetensors")
    agents = pendulum.agents(2, temperature=0)
    steps = [
        {"seen": seen.ravel().tolist(), "done": agents.act(seen).ravel().tolist()}
        for seen in np.random.default_rng(0).uniform(-1, 1, (5, 2, 3)).astype(np.float32)
    ]
    (project / "pendulum.json").write_text(json.dumps(steps))
    shutil.copy(ROOT / "tests/abi/v1/files/vin.safetensors", project)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
