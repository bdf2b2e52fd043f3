"""Training one agent for the ForeSIM table, and the record that is kept of it."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from table import DATA, say

import foresim

Sensor = Literal["noisy", "rgb"]
Record = dict[str, Any]
Episodes = tuple[list[foresim.Room], list[foresim.Episode]]

CURVE_POINTS = 10
SLOTS = 250
GRAPH_DEPTH = 1  # Of the ORG agents whose runs are kept.
DEFAULT_SCALE = 0.1

VARIANTS: dict[str, dict[str, Any]] = {
    "plain": {"imagine": False},
    "ForeSIM": {"imagine": True},
    "attention critic alone": {"imagine": True, "imagination_scale": 0},
}


@dataclass(frozen=True)
class Job:
    sensor: Sensor
    agent: str
    variant: str
    seed: int
    steps: int
    scale: float = DEFAULT_SCALE  # Of the imagined state.

    @property
    def name(self) -> str:
        words = [self.sensor, self.agent, self.variant.split()[0].lower(), self.steps, self.seed]
        return "-".join(map(str, words)) + f"-scale-{self.scale:g}" * (self.scale != DEFAULT_SCALE)


def episodes_of(split: str) -> Episodes:
    if DATA:
        rooms = foresim.read_rooms(DATA / "ithor/rooms", split)
        return rooms, foresim.read_episodes(DATA / f"ithor/episodes-{split}.csv", rooms)
    rooms = foresim.generate_rooms(200, "test")[100 * (split == "val") :][:100]
    env, episodes = foresim.Env.objectnav(rooms), []
    for seed in range(1000):
        env.reset(seed)
        episodes.append(env.pose())
    return rooms, episodes


def play(policy: foresim.Policy, job: Job, episodes: Episodes, shuffle: bool = False) -> Record:
    """Each episode's actions on success, or 0, and the fewest that succeed."""
    env = foresim.Env.objectnav(episodes[0], SLOTS, sensor=job.sensor)
    agents, results = policy.agents(SLOTS), []
    order = np.random.default_rng(0).permutation(len(episodes[1]))  # Files list them by room.
    for batch in order.reshape(-1, SLOTS).tolist():
        for slot, index in enumerate(batch):
            env.start(episodes[1][index], slot, allow_unsolvable=True)
        agents.reset(job.seed << 32 | batch[0])
        if shuffle:
            agents.act(*env.observe())
            imagined = np.roll(agents.imagined(), 1, axis=0)
            agents.reset(job.seed << 32 | batch[0])
            agents.set_imagined(imagined)
        agents.play(env)
        results += [env.result(slot) for slot in range(SLOTS)]
    listed = [results[place] for place in np.argsort(order)]
    return {
        "actions": [len(r.actions) * (r.outcome == foresim.Outcome.SUCCESS) for r in listed],
        "shortest": [r.shortest for r in listed],
    }


def learn(job: Job, work: Path) -> tuple[foresim.Policy, list[list[float]]]:
    """The trained policy, and its validation success along the way. Goes on from a checkpoint."""
    rooms = foresim.read_rooms(DATA / "ithor/rooms", "train") if DATA else None
    recipe = foresim.Recipe.preset(job.agent, job.sensor, seed=job.seed, steps=job.steps)
    curriculum = foresim.Curriculum(recipe, rooms)
    network = {"graph_depth": GRAPH_DEPTH, "imagination_scale": job.scale} | VARIANTS[job.variant]
    policy = curriculum.policy(**network)
    trainer = foresim.Trainer.from_recipe(policy, recipe)
    checkpoint, log = work / f"{job.name}.checkpoint", work / f"{job.name}.curve"
    curve = json.loads(log.read_text()) if log.exists() and checkpoint.exists() else []
    if checkpoint.exists():
        trainer.restore(checkpoint)
        if trainer.progress.steps >= job.steps:  # Stopped after training, before the record.
            return policy, curve

    validation = episodes_of("val")
    with foresim.Run(
        trainer, job.steps, seed=job.seed, checkpoint=checkpoint, progress=False
    ) as run:
        for _ in run:
            curriculum.collect(trainer)
            trainer.backward()
            run.apply()
            if (steps := trainer.progress.steps) * CURVE_POINTS // job.steps > len(curve):
                curve.append(
                    [steps, float(np.mean(np.array(play(policy, job, validation)["actions"]) > 0))]
                )
                log.write_text(json.dumps(curve))
                say(f"{job.name}: {steps} steps, validation success {curve[-1][1]:.1%}")
    return policy, curve


def train(job: Job, work: Path) -> Record:
    policy, curve = learn(job, work)
    policy.save(work / f"{job.name}.safetensors")
    test = episodes_of("test")
    record = asdict(job) | {"curve": curve} | play(policy, job, test)
    if job.variant == "ForeSIM":
        record["actions_shuffled"] = play(policy, job, test, shuffle=True)["actions"]
    return record


def record_of(job: Job, kept: Path, work: Path) -> Record:
    """From `kept` if the run has been done. If not, do it, or go on with it."""
    path = kept / f"{job.name}.json"
    if not path.exists():
        foresim.configure(threads=1)  # Runs go side by side, one to a core.
        partial = work / path.name
        partial.write_text(json.dumps(train(job, work), separators=(",", ":")) + "\n")
        shutil.move(partial, path)
    record: Record = json.loads(path.read_text())
    return record
