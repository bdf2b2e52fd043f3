"""How long a mapper takes over each decision in a house."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import foresim

TRAINING_STEPS = 600_000
HOUSES = 200


def report_decisions(driver: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/mapper.safetensors"
        command = ["train", "agent", "--agent", "mapper", "--steps", str(TRAINING_STEPS)]
        subprocess.run([driver, *command, "--out", model], check=True, capture_output=True)
        agent = foresim.Policy.load(model).agents()
    times = []
    for seed in range(HOUSES):
        env = foresim.Env.objectnav([foresim.Room.generate("house", 2 * seed + 1)], for_mapper=True)
        env.reset(seed)
        agent.reset(seed)
        while env.result().outcome == foresim.Outcome.RUNNING:
            seen = env.observe()
            began = time.perf_counter()
            action = agent.act(*seen)
            times.append(1e6 * (time.perf_counter() - began))
            env.step(action)
    median, rare = np.percentile(times, [50, 99.9])
    return (
        f"A mapper's decision in a house, over {len(times):,} of them: median {median:.0f} us,"
        f" 99.9th percentile {rare:.0f} us, longest {max(times):.0f} us"
    )
