"""The mapper beside recurrent agents and frontier search, in rooms and in houses."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import search_film
from agent_runs import episodes_of
from table import DATA, Bench, Row, Table, side_by_side

import foresim

KEPT = Path(__file__).parent / "results/search"
SEEDS = range(3)
SLOTS = 125
EPISODES = 1000
HOUSES = 100
DRIFT = 0.02

AGENTS = {
    "recurrent": ["--agent", "lstm", "--imagine", "off"],
    "recurrent with ForeSIM": ["--agent", "lstm"],
    "frontier": ["--agent", "mapper", "--imagine", "off"],
    "mapper": ["--agent", "mapper"],
}
SHUFFLED = "mapper, shuffled"
SHORT_STEPS = 60_000

# For each world and condition, each episode's SPL.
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


def play(agents: foresim.Agents, world: World, seed: int, sensor: str, drift: float) -> list[float]:
    maps = agents.policy.config["map_size"] > 0
    env = foresim.Env.objectnav(world.rooms, SLOTS, sensor=sensor, for_mapper=maps, drift=drift)  # type: ignore[arg-type]
    scores = []
    for first in range(0, len(world.episodes), SLOTS):
        batch = world.episodes[first : first + SLOTS]
        for slot, episode in enumerate(batch):
            env.start(episode, slot, allow_unsolvable=True)
        agents.reset(seed << 32 | first)
        agents.play(env)
        scores += [round(env.result(slot).spl, 3) for slot in range(len(batch))]
    return scores


def model_of(bench: Bench, agent: str, sensor: str, seed: int) -> foresim.Policy:
    name = (
        f"search-{'short-' * bench.short}{'real-' * bool(DATA)}{agent.replace(' ', '-')}-{sensor}"
    )
    path = bench.out / f"{name}-{seed}.safetensors"
    if not path.exists():
        options = [*AGENTS[agent], "--sensor", sensor, "--houses", "on", "--threads", "1"]
        options += ["--rooms", str(DATA / "ithor/rooms")] if DATA else []
        options += ["--steps", str(SHORT_STEPS)] if bench.short else []
        bench.train(name, seed, "agent", *options)
    return foresim.Policy.load(path)


def run_once(bench: Bench, agent: str, sensor: str, seed: int) -> Record:
    kept = KEPT / f"{agent.replace(' ', '-').lower()}-{sensor}-{seed}.json"
    is_kept = DATA is not None and not bench.short
    if is_kept and kept.exists():
        return dict(json.loads(kept.read_text()))

    policy, record = model_of(bench, agent, sensor, seed), {}
    drifts = [0, DRIFT] if sensor == "detector" and policy.config["map_size"] else [0]
    for name in [agent, SHUFFLED] if agent == "mapper" else [agent]:
        agents = policy.agents(SLOTS, shuffle=name == SHUFFLED)
        for (place, world), drift in itertools.product(
            worlds("test", SLOTS if bench.short else EPISODES).items(), drifts
        ):
            record[f"{place}, {'drift' if drift else sensor}: {name}"] = play(
                agents, world, seed, sensor, drift
            )
    if is_kept:
        kept.with_suffix(".part").write_text(json.dumps(record, separators=(",", ":")) + "\n")
        kept.with_suffix(".part").replace(kept)
    return record


def rows_of(condition: str, runs: dict[str, list[list[float]]]) -> list[Row]:
    """Every run plays the same episodes, so differences are paired by episode and by seed."""
    spl = {name: 100 * np.mean(own, 1) for name, own in runs.items()}
    success = {name: 100 * np.mean(np.array(own) > 0, 1) for name, own in runs.items()}
    rows = [
        Row(f"{condition}, {measure}, {name}", own.tolist(), scores["frontier"].mean())
        for measure, scores in (("success", success), ("SPL", spl))
        for name, own in scores.items()
    ]
    pairs = [("mapper", "frontier"), (SHUFFLED, "frontier"), ("mapper", "recurrent")]
    return rows + [
        Row(f"{condition}, SPL, {a} less {b}", (spl[a] - spl[b]).tolist(), 0, is_difference=True)
        for a, b in pairs
        if b in spl
    ]


def measure(bench: Bench) -> Table:
    jobs = list(itertools.product(AGENTS, ["detector", "noisy"], SEEDS))
    conditions: dict[str, dict[str, list[list[float]]]] = {}
    for record in side_by_side(run_once, [(bench, *job) for job in jobs]):
        for key, scores in record.items():
            condition, name = key.split(": ")
            conditions.setdefault(condition, {}).setdefault(name, []).append(scores)

    houses = worlds("test", SLOTS)["houses"]
    search_film.write(
        model_of(bench, "mapper", "detector", 0),
        houses.rooms,
        houses.episodes,
        bench.out / "search.gif",
    )
    rows = [
        row for condition in sorted(conditions) for row in rows_of(condition, conditions[condition])
    ]
    return Table(rows, "search for the nearest frontier")
