"""Crossing Mars from an image: both planners learn from demonstrations what is too steep."""

import itertools

import numpy as np
from grid_sets import Domain, labelled
from grids import Array, free_places
from matplotlib.figure import Figure
from table import DATA, Bench, Row, Table, say, side_by_side
from terrain import CELLS, FOLDS, SCALE, patches, unfit_for_goals

import foresim

SHORT_FOLDS = 2
SHORT_DIVISORS = {"VIN": 10, "cost planner": 50, "classifier": 50}  # A VIN must learn to plan too.
BATCH = 16
IMAGES_SEEN = {"shaded": 80_000, "photograph": 20_000}
LAYERS = [(6, 5, 4), (12, 3, 2), (12, 3, 1)]
RATES = {"VIN": 0.002, "cost planner": 0.005, "classifier": 0.005}  # Faster, a VIN can go blind.
PUBLISHED = {"VIN": 84.8, "cost planner": None, "classifier": 90.3}
CAUTIONS = (1, 10, 100, 1000)  # Factors on learned hazards. Validation picks one for each model.
DOMAIN = Domain(CELLS)

Cases = tuple[Array, foresim.Problems]


def with_goals(obstacles: Array, random: np.random.Generator) -> Array:
    return np.array([free_places(unfit, 1, random)[0] for unfit in unfit_for_goals(obstacles)])


def cases_of(source: str, fold: int, part: str) -> Cases:
    images, obstacles = patches(source, fold)[part]
    return images, labelled(DOMAIN, obstacles, with_goals(obstacles, np.random.default_rng(0)), 1)


def train(source: str, fold: int, kind: str, steps: int) -> foresim.Planner:
    """The classifier learns from the true obstacles, and the others from the expert's moves."""
    seed = fold
    bare = (
        foresim.Planner.vin(symmetric=1, seed=seed)
        if kind == "VIN"
        else foresim.Planner.shortest(corners="allow")
    )
    planner = bare.with_front_end(LAYERS, seed=seed)
    trainer, world = foresim.Trainer.watching(planner, CELLS, shards=1), DOMAIN.world()
    known = patches(source, fold)["train"]
    with foresim.Run(trainer, steps, learning_rate=RATES[kind], seed=seed, progress=False) as run:
        for batch_seed in run:
            random = np.random.default_rng(batch_seed)
            chosen, turns = random.integers(len(known.images), size=BATCH), int(random.integers(4))
            images, walls = (np.rot90(array[chosen], turns, (1, 2)) for array in known)
            if kind == "classifier":
                trainer.classify(images, walls)
            else:
                goals = with_goals(walls, random)
                trainer.watch(images, goals, list(map(world.expert, walls, goals)))
            run.apply()
    return planner


def solved(planner: foresim.Planner, image: Array, goal: Array, caution: int = 0) -> foresim.Plan:
    """An expert who knows the ground cuts close to danger. With `caution`, a plan keeps clear."""
    plan = planner.plan(np.zeros((CELLS, CELLS), bool))
    plan.set_image(image)
    if caution:
        plan.set_costs(1 + caution * np.logaddexp(0, plan.hazards()).clip(max=100))
    plan.set_goals(goal)
    plan.solve()
    return plan


def wins(problems: foresim.Problems, moves: list[Array]) -> Array:
    trips = zip(problems.obstacles, problems.starts, problems.goals, moves, strict=True)
    return np.array(list(itertools.starmap(DOMAIN.world().succeeds, trips)))


def planner_wins(planner: foresim.Planner, cases: Cases, caution: int = 0) -> Array:
    pairs = zip(cases[0], cases[1].goals, strict=True)
    return wins(cases[1], [solved(planner, *pair, caution).moves() % 8 for pair in pairs])


def straight_line(start: Array, goal: Array) -> Array:
    cells = np.linspace(start, goal, abs(goal - start).max() + 1).round().astype(int)
    moves = np.zeros((CELLS, CELLS), int)
    for (x, y), step in zip(cells[:-1], np.diff(cells, axis=0), strict=True):
        moves[y, x] = foresim.MOVES.index(tuple(step))
    return moves


def run_fold(bench: Bench, source: str, fold: int) -> dict[str, Array]:
    """Which of the fold's test problems each planner solves."""
    validation, cases = (cases_of(source, fold, part) for part in ("val", "test"))
    straight = wins(cases[1], list(map(straight_line, cases[1].starts, cases[1].goals)))
    won = {"straight line": straight}
    for kind in PUBLISHED:
        images = bench.budget(IMAGES_SEEN[source], SHORT_DIVISORS[kind])
        planner, caution = train(source, fold, kind, images), 0
        if kind != "VIN":
            caution = max(CAUTIONS, key=lambda each: planner_wins(planner, validation, each).mean())
        won[kind] = planner_wins(planner, cases, caution)
        say(f"{source}, {kind}, fold {fold}: {won[kind].mean():.1%}")
        if (kind, fold) == ("cost planner", 0):
            bench.keep(draw(planner, cases, np.flatnonzero(~straight)[:4]), f"mars-{source}")
    return won


def draw(planner: foresim.Planner, cases: Cases, indices: Array) -> Figure:
    figure = Figure(figsize=(3 * len(indices), 6.2), layout="constrained")
    images, (obstacles, goals, starts, _) = cases
    for (above, below), i in zip(figure.subplots(2, len(indices)).T, indices, strict=True):
        plan = solved(planner, images[i], goals[i])
        above.imshow(
            images[i].astype(float), cmap="gray", extent=(-0.5, CELLS - 0.5, CELLS - 0.5, -0.5)
        )
        below.imshow(plan.hazards(), cmap="Oranges")
        below.plot(*np.nonzero(obstacles[i])[::-1], "kx")
        for axes in (above, below):
            axes.plot(*plan.path(starts[i]).points.T, ".-")
            axes.set(xticks=[], yticks=[])
    figure.suptitle(
        f"Images at {SCALE} pixels a cell; learned hazards, and true obstacles as crosses"
    )
    return figure


def success(won: Array) -> float:
    return 100 * float(won.mean())


def rows_of(source: str, folds: list[dict[str, Array]]) -> list[Row]:
    """Some bands of ground are much rougher than others, so differences are paired by fold."""
    rows, straight = [], [won["straight line"] for won in folds]
    problems, detours = sum(map(len, straight)), sum((~own).sum() for own in straight)
    baseline = float(np.mean([success(own) for own in straight]))
    for kind, published in PUBLISHED.items():
        remark = f"{problems} problems" + (f"; published {published}" if published else "")
        rows.append(Row(f"{source}, {kind}", [success(w[kind]) for w in folds], baseline, remark))
    for kind in PUBLISHED:
        scores = [success(won[kind][~won["straight line"]]) for won in folds]
        rows.append(Row(f"{source}, {kind}, detours", scores, 0, f"{detours} problems"))
    for kind, other in [*itertools.product(PUBLISHED, ["straight line"]), ("classifier", "VIN")]:
        gains = [success(won[kind]) - success(won[other]) for won in folds]
        rows.append(Row(f"{source}, {kind} less {other}", gains, 0, is_difference=True))
    return rows


def measure(bench: Bench) -> Table:
    rows, folds = [], range(SHORT_FOLDS if bench.short else FOLDS)
    for source in IMAGES_SEEN if DATA else ["shaded"]:
        rows += rows_of(source, side_by_side(run_fold, [(bench, source, fold) for fold in folds]))
    return Table(rows, "the straight line, which fails on every detour")
