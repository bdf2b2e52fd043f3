"""The grid world by imitation: the VIN and its variants beside policies that do not plan."""

import itertools
import statistics

import numpy as np
import reactive
from grid_sets import MAZES, Domain, problems, success
from grids import Array
from matplotlib.figure import Figure
from table import Bench, Row, Table, say, side_by_side

import foresim

SEEDS = range(3)
BATCH = 16
MAPS_SEEN = 64_000
CNN_SAMPLES = 1_500_000
SHORT_SIZES = [16, MAZES]
SHORT_VIN_DIVISOR = 4  # A VIN finds no long route until it has seen thousands of maps.

ITERATIONS = {8: 10, 16: 20, 28: 36, MAZES: 60}
HIERARCHICAL_ITERATIONS = {8: 4, 16: 10, 28: 16, MAZES: 30}
VARIANTS: dict[str, dict[str, int]] = {
    "VIN": {},
    "hierarchical": {},
    "symmetric": {"symmetric": 1},
    "transitions": {"transitions": 1},
}
PUBLISHED = {
    "VIN": {8: 99.6, 16: 99.3, 28: 97.0, MAZES: 67.0},
    "hierarchical": {8: 99.3, 16: 99.0, 28: 98.1},
    "symmetric": {MAZES: 99.0},
    "CNN": {8: 97.9, 16: 87.6, 28: 74.2},
}


def train(domain: Domain, variant: str, maps: int, seed: int) -> foresim.Planner:
    config = {"iterations": ITERATIONS[domain.size]} | VARIANTS[variant]
    if variant == "hierarchical":
        config["iterations"] = config["coarse_iterations"] = HIERARCHICAL_ITERATIONS[domain.size]
    planner = foresim.Planner.vin(corners="allow", moves=domain.moves, seed=seed, **config)
    trainer = foresim.Trainer.imitation(planner, domain.size, shards=1)
    cases = problems(domain, "train")
    with foresim.Run(trainer, maps, seed=seed, progress=False) as run:
        for batch_seed in run:
            chosen = np.random.default_rng(batch_seed).integers(len(cases.goals), size=BATCH)
            trainer.imitate(cases.obstacles[chosen], cases.goals[chosen], cases.move_sets[chosen])
            run.apply()
    return planner


def solved(planner: foresim.Planner, walls: Array, goal: Array) -> foresim.Plan:
    plan = planner.plan(walls)
    plan.set_goals(goal)
    plan.solve()
    return plan


def run_once(
    bench: Bench, domain: Domain, variant: str, seed: int, part: str = "test"
) -> tuple[float, foresim.Planner | None]:
    cases, planner = problems(domain, part), None
    if variant == "CNN":
        policy = reactive.train(domain, problems(domain, "train"), bench.budget(CNN_SAMPLES), seed)
        moves = reactive.moves_of(policy, domain, cases)
    else:
        planner = train(domain, variant, bench.budget(MAPS_SEEN, SHORT_VIN_DIVISOR), seed)
        pairs = zip(cases.obstacles, cases.goals, strict=True)
        moves = np.array([solved(planner, *pair).moves() for pair in pairs]) % domain.moves
    score = success(domain, cases, moves)
    say(f"{domain.name}, {variant}, seed {seed}: {score:.1f}")
    return score, planner


def draw(planners: dict[Domain, foresim.Planner]) -> Figure:
    """The values and the route on each domain's test problem with the farthest start."""
    figure = Figure(figsize=(3 * len(planners), 3.2), layout="constrained")
    for axes, (domain, planner) in zip(
        figure.subplots(1, len(planners)), planners.items(), strict=True
    ):
        cases = problems(domain, "test")
        index = np.argmax(np.hypot(*(cases.goals - cases.starts).T))
        plan = solved(planner, cases.obstacles[index], cases.goals[index])
        axes.imshow(np.where(cases.obstacles[index], np.nan, plan.values()))
        axes.plot(*plan.path(cases.starts[index]).points.T, "w.-")
        axes.set(title=domain.name, facecolor="black", xticks=[], yticks=[])
    return figure


def measure(bench: Bench) -> Table:
    domains = [Domain(size) for size in (SHORT_SIZES if bench.short else ITERATIONS)]
    jobs = list(itertools.product(domains, ["CNN", *VARIANTS], SEEDS))
    runs = dict(zip(jobs, side_by_side(run_once, [(bench, *job) for job in jobs]), strict=True))
    rows = []
    for domain, variant in itertools.product(domains, [*VARIANTS, "CNN"]):
        cases = problems(domain, "test")
        scores, cnn = ([runs[domain, name, seed][0] for seed in SEEDS] for name in (variant, "CNN"))
        baseline = statistics.mean(cnn)
        if variant == "CNN":
            baseline = success(domain, cases, reactive.toward_goal(domain, cases))
        published = PUBLISHED.get(variant, {}).get(domain.size)
        remark = f"published {published}" if published else ""
        rows.append(Row(f"{domain.name}, {variant}", scores, baseline, remark))
    shown = {domain: planner for domain in domains if (planner := runs[domain, "symmetric", 0][1])}
    bench.keep(draw(shown), "gridworld-plans")
    return Table(rows, "the CNN; for the CNN itself, stepping toward the goal")
