"""The six-action mapper beside recurrent agents and frontier search, in rooms and in houses."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from agent_runs import episodes_of
from table import DATA, Bench, Row, Table, side_by_side

import foresim

KEPT = Path(__file__).parent / "results/mapper"
SEEDS = range(3)
SLOTS = 125
EPISODES = 1000
HOUSES = 100

AGENTS = {
    "recurrent": ["--agent", "lstm", "--imagine", "off"],
    "recurrent with ForeSIM": ["--agent", "lstm"],
    "frontier": ["--agent", "mapper", "--imagine", "off"],
    "mapper": ["--agent", "mapper"],
}
SHUFFLED = "mapper, shuffled"
BLIND = "mapper, blind to the target"
WITH_DISTANCES = "mapper, with distances"
SHORT_STEPS = 60_000

Sensor = Literal["detector", "noisy", "depth"]
DRIFTS: dict[Sensor, list[float]] = {"detector": [0.02, 0.05], "noisy": [0.05], "depth": []}

# For each condition and agent, the success and the SPL in percent.
Record = dict[str, list[float]]


@dataclass(frozen=True)
class World:
    rooms: list[foresim.Room]
    episodes: list[foresim.Episode]


def drawn_in(rooms: list[foresim.Room], count: int) -> World:
    env, episodes = foresim.Env.objectnav(rooms), []
    for seed in range(count):
        env.reset(seed)
        episodes.append(env.pose())
    return World(rooms, episodes)


def worlds(split: str, count: int) -> dict[str, World]:
    rooms, episodes = episodes_of(split)
    found = {
        "rooms": World(rooms, episodes[:: EPISODES // count]),
        "houses": drawn_in([foresim.Room.house(rooms, 2 * i + 1) for i in range(HOUSES)], count),
    }
    if DATA and split == "test":
        found["ProcTHOR"] = drawn_in(foresim.read_rooms(DATA / "procthor"), count // 2)
    return found


def play(
    agents: foresim.Agents, world: World, seed: int, sensor: Sensor, drift: float
) -> list[float]:
    maps = agents.policy.config["map_size"] > 0
    env = foresim.Env.objectnav(world.rooms, SLOTS, sensor=sensor, for_mapper=maps, drift=drift)
    scores = []
    for first in range(0, len(world.episodes), SLOTS):
        batch = world.episodes[first : first + SLOTS]
        for slot, episode in enumerate(batch):
            env.start(episode, slot, allow_unsolvable=True)
        agents.reset(seed << 32 | first)
        agents.play(env)
        scores += [env.result(slot).spl for slot in range(len(batch))]
    return [round(100 * float(np.mean(each)), 2) for each in (np.array(scores) > 0, scores)]


def model_of(bench: Bench, agent: str, sensor: Sensor, seed: int) -> foresim.Policy:
    name = (
        f"mapper-{'short-' * bench.short}{'real-' * bool(DATA)}{agent.replace(' ', '-')}-{sensor}"
    )
    path = bench.out / f"{name}-{seed}.safetensors"
    if not path.exists():
        options = [*AGENTS[agent], "--sensor", sensor, "--houses", "on", "--threads", "1"]
        options += ["--rooms", str(DATA / "ithor/rooms")] if DATA else []
        options += ["--steps", str(SHORT_STEPS)] if bench.short else []
        bench.train(name, seed, "agent", *options)
    return foresim.Policy.load(path)


def blind_to_the_target(policy: foresim.Policy) -> foresim.Policy:
    """Its imagination reads the objects around a place alike for every target."""
    tensors, blind = policy.state_dict(), foresim.Policy(**policy.config)
    context = tensors["spatial.context"]
    tensors["spatial.context"] = np.broadcast_to(context.mean(0), context.shape)
    blind.load_state_dict(tensors)
    return blind


def run_once(bench: Bench, agent: str, sensor: Sensor, seed: int) -> Record:
    kept = KEPT / f"{agent.replace(' ', '-').lower()}-{sensor}-{seed}.json"
    is_kept = DATA is not None and not bench.short
    if is_kept and kept.exists():
        return dict(json.loads(kept.read_text()))

    policy, record = model_of(bench, agent, sensor, seed), {}
    # The depth sensor is the perfect detector with distances, so its scores go beside that one's.
    own, detector = (WITH_DISTANCES, "detector") if sensor == "depth" else (agent, sensor)
    agents = policy.agents(SLOTS)
    drifts = DRIFTS[sensor] if policy.config["map_size"] else []
    trials = [(own, agents, drift) for drift in [0, *drifts]]
    if own == "mapper":
        trials += [(SHUFFLED, policy.agents(SLOTS, shuffle=True), 0)]
        trials += [(BLIND, blind_to_the_target(policy).agents(SLOTS), 0)]
    for place, world in worlds("test", SLOTS if bench.short else EPISODES).items():
        for name, crowd, drift in trials:
            condition = f"{place}, {detector}" + f", drift {drift:.0%}" * (drift > 0)
            record[f"{condition}: {name}"] = play(crowd, world, seed, sensor, drift)
    if is_kept:
        kept.with_suffix(".part").write_text(json.dumps(record, indent=0) + "\n")
        kept.with_suffix(".part").replace(kept)
    return record


def rows_of(condition: str, runs: dict[str, list[list[float]]]) -> list[Row]:
    """Every run plays the same episodes, so differences are paired by episode and by seed."""
    success, spl = ({name: np.array(own)[:, i] for name, own in runs.items()} for i in range(2))
    rows = [
        Row(f"{condition}, {measure}, {name}", own.tolist(), scores["frontier"].mean())
        for measure, scores in (("success", success), ("SPL", spl))
        for name, own in scores.items()
    ]
    others = [name for name in spl if name not in ("mapper", WITH_DISTANCES)]
    gains = {f"over {name}": spl["mapper"] - spl[name] for name in others}
    if WITH_DISTANCES in spl:
        gains["gained by distances"] = spl[WITH_DISTANCES] - spl["mapper"]
    return rows + [
        Row(f"{condition}, SPL {name}", gain.tolist(), 0, is_difference=True)
        for name, gain in gains.items()
    ]


def measure(bench: Bench) -> Table:
    jobs = list(itertools.product(AGENTS, ["detector", "noisy"], SEEDS))
    jobs += [("mapper", "depth", seed) for seed in SEEDS]
    conditions: dict[str, dict[str, list[list[float]]]] = {}
    for record in side_by_side(run_once, [(bench, *job) for job in jobs]):
        for key, scores in record.items():
            condition, name = key.split(": ")
            conditions.setdefault(condition, {}).setdefault(name, []).append(scores)

    rows = [
        row for condition in sorted(conditions) for row in rows_of(condition, conditions[condition])
    ]
    return Table(rows, "search for the nearest frontier")
