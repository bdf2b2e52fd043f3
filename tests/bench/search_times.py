"""How long a mapper takes over each step in a house."""

import ctypes
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import foresim
from foresim import abi
from foresim._handle import read
from foresim._library import check, unchecked

TRAINING_STEPS = 600_000
HOUSES = 200
TOURS = 64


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
        f"A six-action mapper's decision in a house, over {len(times):,} of them:"
        f" median {median:.0f} us, 99.9th percentile {rare:.0f} us, longest {max(times):.0f} us"
    )


def report_steps() -> str:
    """Two mappers get the same senses: one through a bare C call, and one through the package.

    A step that changes the advice's chance has decided anew where to look.
    """
    predictor = foresim.learn_search(foresim.generate_houses(TOURS), tours=TOURS)
    robot = foresim.Robot(foresim.generate_houses(HOUSES, seed=1))
    bare, wrapped = robot.mapper(predictor), robot.mapper(predictor)
    step, answer = unchecked("mapper_step"), abi.foresim_advice()
    outputs = ctypes.byref(answer), ctypes.c_size_t(ctypes.sizeof(answer))
    times, decides = [], []
    for seed in range(HOUSES):
        target = robot.reset(seed).target
        for mapper in (bare, wrapped):
            mapper.reset()
            mapper.search(target)
        outcome, chance = foresim.Outcome.RUNNING, 0.0
        while outcome == foresim.Outcome.RUNNING:
            struct, senses = read("robot_sense", abi.foresim_senses, robot), robot.sense()
            inputs = bare._open_pointer(), ctypes.byref(struct)
            began = time.perf_counter()
            status = step(*inputs, *outputs)
            between = time.perf_counter()
            advice = wrapped.step(*senses)
            times.append((between - began, time.perf_counter() - between))
            check(status)
            decides.append(advice.chance != chance)
            outcome, chance = robot.drive(advice), advice.chance
    lines = [
        f"  {caller}: mean {own.mean():.0f} us, 99th percentile {np.percentile(own, 99):.0f} us,"
        f" mean of those that decide {own[decides].mean():.0f} us"
        for caller, own in zip(("from C", "from Python"), 1e6 * np.array(times).T, strict=True)
    ]
    head = f"A mapper's step with 360 beams in a house, over {len(times):,} of them"
    return "\n".join([f"{head}, of which {np.mean(decides):.0%} decide anew:", *lines])
