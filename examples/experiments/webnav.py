"""Find the page that two sentences came from, by following at most four links."""

import itertools
import statistics
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from grids import Array
from link_scorer import Scorer
from matplotlib.figure import Figure
from table import Bench, Row, Table, say, side_by_side
from wiki import FARTHEST, site

SEEDS = range(3)
BATCH = 32
QUERIES_SEEN = 20_000  # With more, a scorer overfits the training queries.
QUERIES_SEEN_ON_EVERY_PAGE = 10_000  # Its plans take much longer.
RATE = 0.01
TOP = 4
PUBLISHED = {"random page": "8.65 against 7.60", "best-linked page": "51.5 against 51.25"}


class Model(NamedTuple):
    plans_on: str
    training_queries: int


MODELS = {
    "reactive, untrained": Model("nothing", 0),
    "reactive": Model("nothing", QUERIES_SEEN),
    "VIN on categories": Model("categories", QUERIES_SEEN),
    "the same rewards, unplanned": Model("categories, no edges", QUERIES_SEEN),
    "VIN on every page, untrained": Model("every page", 0),
    "VIN on every page": Model("every page", QUERIES_SEEN_ON_EVERY_PAGE),
}

# For each kind of start and each rule: rows of how far the target was, and whether it was found.
Trials = dict[tuple[str, str], Array]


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


def finds_alone(scorer: Scorer, page: int, hops: Array) -> bool:
    """Follow the best-scored link, at most four times. Coming to the target ends the walk."""
    for _ in range(FARTHEST):
        links = site().links_of(page)
        if not links.size:
            return False
        page = links[scorer.scores(page).argmax()]
        if hops[page] == 0:
            return True
    return False


def finds_with_help(scorer: Scorer, page: int, hops: Array) -> bool:
    """Of the four best-scored links, the true distance picks the first that leads nearer."""
    while hops[page] > 0:
        top = site().links_of(page)[np.argsort(-scorer.scores(page), kind="stable")[:TOP]]
        if not (nearer := top[hops[top] < hops[page]]).size:
            return False
        page = nearer[0]
    return True


RULES = {"own best link": finds_alone, "top four": finds_with_help}


def run_once(bench: Bench, name: str, seed: int, part: str = "test") -> Trials:
    plans_on, queries = MODELS[name]
    scorer, random = train(plans_on, bench.budget(queries), seed), np.random.default_rng(0)
    hub = int(np.diff(site().links.indptr).argmax())
    trials: dict[tuple[str, str], list[tuple[int, bool]]] = defaultdict(list)
    for target, query in zip(*site().queries[part], strict=True):
        scorer.ask(query)
        hops = site().hops[target]
        for start, page in zip(PUBLISHED, (start_for(target, random), hub), strict=True):
            if 0 < hops[page] <= FARTHEST:
                for rule, finds in RULES.items():
                    trials[start, rule].append((hops[page], finds(scorer, page, hops)))
    results = {case: np.array(own) for case, own in trials.items()}
    say(f"{name}, seed {seed}: {success(results['random page', 'own best link']):.1f}%")
    return results


def success(trials: Array) -> float:
    return 100 * float(trials[:, 1].mean())


def draw(runs: dict[str, list[Trials]]) -> Figure:
    figure = Figure(figsize=(9, 7), layout="constrained")
    cases = itertools.product(RULES, PUBLISHED)
    for (rule, start), axes in zip(cases, figure.subplots(2, 2).flat, strict=True):
        for name, seeds in runs.items():
            trials = np.concatenate([own[start, rule] for own in seeds])
            distances = np.unique(trials[:, 0])
            scores = [success(trials[trials[:, 0] == distance]) for distance in distances]
            axes.plot(distances, scores, "o-", label=name)
        axes.set(title=f"From a {start}, {rule}", xlabel="links away", ylabel="success, %")
        axes.set_xticks(range(1, FARTHEST + 1))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def measure(bench: Bench) -> Table:
    site()
    # An untrained scorer only matches the query's features, and its seed plays no part in that.
    jobs = [
        (n, s) for n in reversed(MODELS) for s in (SEEDS if MODELS[n].training_queries else [0])
    ]
    runs: dict[str, list[Trials]] = {name: [] for name in MODELS}
    results = side_by_side(run_once, [(bench, *job) for job in jobs])
    for (name, _), trials in zip(jobs, results, strict=True):
        runs[name].append(trials)
    rows = []
    for rule, start in itertools.product(RULES, PUBLISHED):
        scores = {name: [success(own[start, rule]) for own in runs[name]] for name in MODELS}
        baseline = statistics.mean(scores["reactive"])
        for name in MODELS:
            remark = f"{len(runs[name][0][start, rule])} queries"
            if (name, rule) == ("VIN on categories", "top four"):
                remark += f"; published, by a stricter rule, {PUBLISHED[start]}"
            rows.append(Row(f"{rule}, from a {start}, {name}", scores[name], baseline, remark))
    bench.keep(draw(runs), "webnav-by-distance")
    return Table(rows, "the reactive link scorer")
