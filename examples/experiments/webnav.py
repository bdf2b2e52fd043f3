"""Find the page that two sentences came from, by following at most four links."""

import itertools
import statistics

import numpy as np
from grids import Array
from link_scorer import Scorer
from matplotlib.figure import Figure
from table import Bench, Row, Table, say, side_by_side
from wiki import FARTHEST, site

SEEDS = range(3)
BATCH = 32
QUERIES_SEEN = 120_000
QUERIES_SEEN_ON_EVERY_PAGE = 10_000  # Each of its plans costs ten times as much.
RATE = 0.01
TOP = 4
MODELS = {
    "nothing": "reactive",
    "categories": "VIN on categories",
    "categories, no edges": "the same rewards, unplanned",
    "every page": "VIN on every page",
}
PUBLISHED = {"random page": "8.65 against 7.60", "best-linked page": "51.5 against 51.25"}


def start_for(target: int, random: np.random.Generator) -> int:
    hops = site().hops[target]
    return int(random.choice(np.flatnonzero((hops > 0) & (hops <= FARTHEST))))


def shortest_route(start: int, hops: Array, random: np.random.Generator) -> list[int]:
    route = [start]
    while hops[route[-1]] > 0:
        links = site().links_of(route[-1])
        route.append(random.choice(links[hops[links] < hops[route[-1]]]))
    return route


def train(plans_on: str, queries: int, seed: int) -> Scorer:
    scorer, random = Scorer(site(), plans_on, seed), np.random.default_rng(seed)
    targets, features = site().queries["train"]
    means, variances = ({n: np.zeros_like(w) for n, w in scorer.weights.items()} for _ in range(2))
    updates = queries // BATCH
    for update in range(1, updates + 1):
        gradient = {name: np.zeros_like(weights) for name, weights in scorer.weights.items()}
        for index in random.integers(len(targets), size=BATCH):
            hops = site().hops[targets[index]]
            scorer.ask(features[index])
            scorer.add_gradient(
                gradient, shortest_route(start_for(targets[index], random), hops, random), hops
            )
        rate = RATE * (1 - update / updates) * (1 - 0.99**update) ** 0.5 / (1 - 0.9**update)
        for name, slopes in gradient.items():  # Adam.
            means[name] += 0.1 * (slopes - means[name])
            variances[name] += 0.01 * (slopes**2 - variances[name])
            scorer.weights[name] -= rate * means[name] / (np.sqrt(variances[name]) + 1e-6)
    return scorer


def finds(scorer: Scorer, page: int, hops: Array) -> bool:
    """On each page, a link that leads nearer must be among the top four; the best is followed."""
    while hops[page] > 0:
        top = site().links_of(page)[np.argsort(-scorer.scores(page), kind="stable")[:TOP]]
        if not (nearer := top[hops[top] < hops[page]]).size:
            return False
        page = nearer[0]
    return True


def run_once(bench: Bench, plans_on: str, seed: int, part: str = "test") -> dict[str, Array]:
    """For each kind of start: rows of how far the target was, and whether it was found."""
    queries = QUERIES_SEEN_ON_EVERY_PAGE if plans_on == "every page" else QUERIES_SEEN
    scorer, random = train(plans_on, bench.budget(queries), seed), np.random.default_rng(0)
    hub = int(np.diff(site().links.indptr).argmax())
    trials: dict[str, list[tuple[int, bool]]] = {name: [] for name in PUBLISHED}
    for target, query in zip(*site().queries[part], strict=True):
        scorer.ask(query)
        hops = site().hops[target]
        for own, start in zip(trials.values(), (start_for(target, random), hub), strict=True):
            if 0 < hops[start] <= FARTHEST:
                own.append((hops[start], finds(scorer, start, hops)))
    results = {name: np.array(own) for name, own in trials.items()}
    say(f"{MODELS[plans_on]}, seed {seed}: {results['random page'][:, 1].mean():.1%}")
    return results


def measure(bench: Bench) -> Table:
    site()
    jobs = list(itertools.product(reversed(MODELS), SEEDS))
    runs = dict(zip(jobs, side_by_side(run_once, [(bench, *job) for job in jobs]), strict=True))
    figure, rows = Figure(figsize=(9, 3.5), layout="constrained"), []
    for start, axes in zip(PUBLISHED, figure.subplots(1, 2), strict=True):
        baseline = statistics.mean(
            100 * runs["nothing", seed][start][:, 1].mean() for seed in SEEDS
        )
        for plans_on, name in MODELS.items():
            trials = [runs[plans_on, seed][start] for seed in SEEDS]
            scores = [100 * float(own[:, 1].mean()) for own in trials]
            gain = statistics.mean(scores) / baseline - 1
            remark = f"{gain:+.0%} successes in {len(trials[0])} queries"
            remark += (
                f"; published, by a stricter rule, {PUBLISHED[start]}"
                if plans_on == "categories"
                else ""
            )
            rows.append(Row(f"from a {start}, {name}", scores, baseline, remark))
            hops, found = np.concatenate(trials).T
            axes.plot(
                np.unique(hops),
                [100 * found[hops == n].mean() for n in np.unique(hops)],
                "o-",
                label=name,
            )
        axes.set(
            title=f"From a {start}",
            xlabel="links away",
            ylabel="success, %",
            xticks=range(1, FARTHEST + 1),
        )
    axes.legend()
    bench.keep(figure, "webnav-by-distance")
    return Table(rows, "the reactive link scorer")
