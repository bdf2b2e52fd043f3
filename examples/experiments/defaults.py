"""The VIN and the agent, trained with the foresim command's defaults, on test problems."""

import statistics

from table import DATA, Bench, Row, Summary, Table

SEEDS = 5
PUBLISHED_VIN = {8: 99.6, 16: 99.3, 28: 97.0}


def runs_of(bench: Bench, name: str, train: list[object], test: list[object]) -> list[Summary]:
    """The test summary of each seed, with its training time."""
    summaries = []
    for seed in range(SEEDS):
        model, trained = bench.train(name, seed, *train)
        summaries.append(trained | bench.command("eval", model, *test, "--seed", seed))
    return summaries


def percent(runs: list[Summary], key: str) -> list[float]:
    return [100 * run[key] for run in runs]


def slowest(runs: list[Summary]) -> str:
    return f"trained in {max(run['seconds'] for run in runs):.0f} s or less"


def vin(bench: Bench) -> Table:
    def maps(part: str, size: int) -> list[object]:
        path = DATA / f"gridworld/{part}-{size}.safetensors" if DATA else None
        # The authors' 28x28 training maps are not part of the data.
        generated = path is None or (part, size) == ("train", 28)
        return ["--size", size] if generated else ["--data", path]

    rows = []
    for size, published in PUBLISHED_VIN.items():
        for prior in ("on", "off"):
            train = ["vin", *maps("train", size), "--move-prior", prior]
            runs = runs_of(bench, f"vin-{size}-prior-{prior}", train, maps("test", size))
            name = f"{size}x{size}" + (", no move prior" if prior == "off" else "")
            baseline = percent(runs, "baseline_success")[0]
            remark = f"published {published}; {slowest(runs)}"
            rows.append(Row(name, percent(runs, "success"), baseline, remark))
    return Table(rows, "step toward the goal")


def agent(bench: Bench) -> Table:
    rooms: list[object] = ["--rooms", DATA / "ithor/rooms"] if DATA else []
    test = [*rooms, "--episodes", DATA / "ithor/episodes-test.csv"] if DATA else []
    on, off = (
        runs_of(bench, f"agent-imagine-{imagine}", ["agent", *rooms, "--imagine", imagine], test)
        for imagine in ("on", "off")
    )
    rows = []
    for key in ("success", "spl", "long_success", "long_spl"):
        random = statistics.mean(100 * run["random"][key] for run in on)
        gains = [a - b for a, b in zip(percent(on, key), percent(off, key), strict=True)]
        rows += [
            Row(f"{key}, ForeSIM", percent(on, key), random, slowest(on)),
            Row(f"{key}, no imagination", percent(off, key), random, slowest(off)),
            Row(f"{key}, gain", gains, 0, "paired by seed", is_difference=True),
        ]
    return Table(rows, "random actions")
