"""Routes over poses: checked by Shapely, set beside OMPL's, on learned costs, and driven."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pose_checks
import trip_measures as measures
import trips
from grids import Array
from matplotlib.figure import Figure
from ompl_runs import CONNECT, STAR, Ompl
from pose_checks import Body
from pose_sites import BODIES, Site, read_sites
from scipy.stats import binomtest
from table import DATA, Bench, Row, Summary, say
from trip_scenes import ONE_WAY, UNUSED, read_depot, write_depot

import foresim

KEPT = Path(__file__).parent / "results/poses"
TEST_SEED, VALIDATION_SEED = 2, 3
TRIPS, SHORT_TRIPS = 125, 15  # For each map and body.
RACES, DRIVES = 50, 100  # Over all maps.
SETTINGS: dict[str, dict[str, float]] = {
    "defaults": {},
    "length alone": {"reverse_factor": 1, "margin": 0},
}
LEAD_IN = 5  # A drive's first heading is toward this point of it, at 0.1 m a point.

LEGEND = """\
The body is 1.2 x 0.7 m. Intervals are 95%.
  spot  it turns on the spot, about its centre
  car   it turns on 0.8 m or more, about an axle 0.2 m from its back"""


@dataclass(frozen=True)
class Line:
    """A percentage, with its interval."""

    name: str
    figure: float
    low: float
    high: float
    remark: str


def share_line(name: str, count: int, total: int, remark: str = "") -> Line:
    if total == 0:
        return Line(name, math.nan, math.nan, math.nan, f"of none{remark}")
    low, high = binomtest(count, total).proportion_ci()
    return Line(name, 100 * count / total, 100 * low, 100 * high, f"{count} of {total}{remark}")


def mean_line(name: str, percentages: list[float], remark: str = "") -> Line:
    row = Row(name, percentages, math.nan)
    low, high = row.mean - row.margin, row.mean + row.margin
    return Line(name, row.mean, low, high, f"{len(percentages)} trips{remark}")


def seed_of(bench: Bench) -> int:
    return VALIDATION_SEED if bench.validate else TEST_SEED


def plan_for(
    body: Body, site: Site, planner: foresim.Planner | None = None, **config: float
) -> foresim.PosePlan:
    terrain = (planner or foresim.Planner.shortest()).terrain(site.grid)
    return terrain.pose_plan(body.footprint, body.turning_radius, True, **config)


def peer_for(way: str, site: Site, bench: Bench) -> Ompl:
    folder = KEPT if DATA and not bench.validate else bench.out
    folder.mkdir(exist_ok=True)
    return Ompl(site, BODIES[way], folder / f"{site.name}-{way}.jsonl", bench.out)


def spread(total: int, sites: list[Site]) -> Iterator[tuple[Site, int]]:
    for index, site in enumerate(sites):
        yield site, len(range(index, total, len(sites)))


@dataclass(frozen=True)
class Outcome:
    site: str
    is_solved: bool
    faults: set[str]
    is_solved_by_peer: bool
    peer_touches: bool


def outcomes(way: str, site: Site, bench: Bench) -> Iterator[Outcome]:
    say(f"{site.name}, {way}")
    body = BODIES[way]
    plan, peer = plan_for(body, site), None if bench.short else peer_for(way, site, bench)
    for trip in site.trips(body, SHORT_TRIPS if bench.short else TRIPS, seed_of(bench)):
        route, faults = plan.route(*trip), set()
        if route:
            faults = pose_checks.faults(site.walls, body, trip, route.poses, route.directions)
        answer = peer.answer(CONNECT, trip) if peer else {}
        is_solved_by_peer = answer.get("length") is not None
        if faults or (is_solved_by_peer and not route):
            say(f"  {trip.tolist()}: {', '.join(faults) or route.reason}")
        yield Outcome(
            site.name, bool(route), faults, is_solved_by_peer, bool(answer.get("contact"))
        )


def beside_peer(name: str, among: list[Outcome]) -> Line:
    both = sum(each.is_solved and each.is_solved_by_peer for each in among)
    ours, theirs = sum(e.is_solved for e in among), sum(e.is_solved_by_peer for e in among)
    touching = sum(each.peer_touches for each in among)
    remark = f", and {ours - both} more; {touching} of its routes touch a wall"
    return share_line(name, both, theirs, remark)


def random_trips(sites: list[Site], bench: Bench) -> Iterator[Line]:
    for way in BODIES:
        every = [outcome for site in sites for outcome in outcomes(way, site, bench)]
        found = [each.faults for each in every if each.is_solved]
        yield share_line(f"{way}, solved", len(found), len(every))
        counts = ", ".join(f"{f} {sum(f in each for each in found)}" for f in pose_checks.FAULTS)
        yield share_line(f"{way}, faultless", found.count(set()), len(found), f"; {counts}")
        if not bench.short:
            yield beside_peer(f"{way}, solved of {CONNECT}'s", every)
            for site in sites:
                own = [each for each in every if each.site == site.name]
                yield beside_peer(f"{way},   on {site.name}", own)


def races(way: str, site: Site, count: int, bench: Bench) -> list[list[float]]:
    """On the first trips that all solve: RRT*'s length, and then ours with each of SETTINGS."""
    say(f"{site.name}, {way}, {STAR}")
    body, peer = BODIES[way], peer_for(way, site, bench)
    plans = [plan_for(body, site, None, **config) for config in SETTINGS.values()]
    rows: list[list[float]] = []
    for trip in site.trips(body, TRIPS, seed_of(bench)):
        routes = [plan.route(*trip) for plan in plans]
        if all(routes) and peer.answer(CONNECT, trip)["length"] is not None:
            theirs = peer.answer(STAR, trip)["length"]
            rows += [] if theirs is None else [[theirs, *(route.length for route in routes)]]
        if len(rows) == count:
            break
    return rows


def lengths(sites: list[Site], bench: Bench) -> Iterator[Line]:
    for way in BODIES:
        rows = [row for share in spread(RACES, sites) for row in races(way, *share, bench)]
        theirs, *ours = np.transpose(rows)
        for setting, own in zip(SETTINGS, ours, strict=True):
            ratios = 100 * own / theirs
            remark = f"; {own.mean():.2f} m to {theirs.mean():.2f} m; worst {ratios.max():.0f}%"
            yield mean_line(f"{way}, {setting}, length to {STAR}'s", ratios.tolist(), remark)


def router_of(plan: foresim.PosePlan, drives: list[Array]) -> measures.Router:
    """It sets off as the drive from there did, or else toward the goal, as nearly as it fits."""
    leads = {tuple(drive[0]): measures.resampled(drive)[: LEAD_IN + 1][-1] for drive in drives}
    swerves = np.radians(sorted(range(-180, 180, 5), key=abs))

    def route(start: Array, goal: Array) -> Array:
        dx, dy = leads.get(tuple(start), goal) - start
        poses = np.c_[np.tile(start, (len(swerves), 1)), math.atan2(dy, dx) + swerves]
        points: Array = plan.route(poses[plan.fits(poses).argmax()], goal).poses[:, :2]
        return points

    return route


def depot(_: list[Site], bench: Bench) -> Iterator[Line]:
    say("depot")
    data = DATA or bench.out / "generated-depot"
    if not DATA:
        write_depot(data)
    scene = read_depot(data, bench.validate)
    site = Site("depot", scene.grid)
    trained = foresim.learn_costs(scene.demos(), draws=trips.SHORT_DRAWS if bench.short else None)[
        0
    ]
    planners = {"trained": trained, "untrained": foresim.Planner.costs(**trained.config)}
    for way, body in BODIES.items():
        routers = {n: router_of(plan_for(body, site, p), scene.scored) for n, p in planners.items()}
        for name, rule in (("wrong way", ONE_WAY), ("unused aisle", UNUSED)):
            for model, count in trips.breaches(name, rule, routers).figures.items():
                yield share_line(f"{way}, {model}, {name}", int(count), trips.RULE_TRIPS)
        for model, shares in trips.judge_all(routers, scene.scored, trips.percent_near).items():
            yield mean_line(f"{way}, {model}, within {trips.NEAR} m", shares)


def driven(sites: list[Site], bench: Bench) -> Iterator[Line]:
    import pose_drives

    drives = [
        drive
        for site, count in spread(DRIVES, sites)
        for drive in pose_drives.drives(site, count, seed_of(bench))
    ]
    ends = [drive for drive in drives if drive is not None]
    gap, turn = max(end.gap for end in ends), max(end.turn for end in ends)
    remark = f"; at worst {gap:.3f} m and {turn:.3f} rad off"
    yield share_line("IR-SIM, reached", sum(end.is_reached for end in ends), len(ends), remark)
    remark = (
        f"; {sum(end.cusps for end in ends)} cusps; {len(drives) - len(ends)} more had no route"
    )
    yield share_line("IR-SIM, collided", sum(end.has_collided for end in ends), len(ends), remark)


PARTS = {"trips": random_trips, "lengths": lengths, "depot": depot, "irsim": driven}
SHORT_PARTS = ("trips", "depot")  # Which then need neither OMPL nor IR-SIM.


@dataclass(frozen=True)
class Report:
    lines: list[Line]

    def show(self) -> None:
        print("On real maps." if DATA else "On generated maps, since FORESIM_DATA is not set.")
        print(LEGEND, end="\n\n")
        width = max(len(line.name) for line in self.lines)
        for line in self.lines:
            interval = f"{line.low:5.1f} to {line.high:5.1f}"
            print(f"{line.name:{width}} {line.figure:5.1f}%  {interval}  {line.remark}")

    def plot(self, path: Path) -> None:
        lines = self.lines[::-1]
        figure = Figure(figsize=(9, 1.5 + 0.25 * len(lines)), layout="constrained")
        axes = figure.subplots()
        rows = range(len(lines))
        axes.hlines(rows, [line.low for line in lines], [line.high for line in lines])
        axes.plot([line.figure for line in lines], rows, "o")
        axes.set_yticks(rows, [line.name for line in lines])
        axes.set_xlabel("%")
        figure.savefig(path)

    def summary(self) -> Summary:
        return {line.name: line.figure for line in self.lines}


def measure(bench: Bench) -> Report:
    if bench.only not in (None, *PARTS):
        raise SystemExit(f"--only is '{bench.only}', expected one of {', '.join(PARTS)}")
    sites, lines = read_sites(), list[Line]()
    for name in [bench.only] if bench.only else SHORT_PARTS if bench.short else PARTS:
        began = time.process_time()
        lines += PARTS[name](sites, bench)
        say(f"The part '{name}' took {time.process_time() - began:.0f} s of CPU")
    return Report(lines)
