"""500 units with goals of their own on Aftershock: against Detour, on threads, and in frames."""

import ctypes
import functools
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from route_peers import Detour
from route_races import batch, problem
from timing import Row, Work, race

import foresim
from foresim import abi

MAP = "Aftershock"
FRAME_SECONDS = 0.002
BUILDING_SIDE = 4
WIDE_RADIUS = 1.5


def run_together(pool: ThreadPoolExecutor, shares: list[Work]) -> None:
    others = [pool.submit(share) for share in shares[1:]]
    shares[0]()
    for other in others:
        other.result()


def race_detour() -> tuple[list[Row], str]:
    walls, trips = problem(MAP)
    began = time.perf_counter()
    detour = Detour(walls)
    baking = time.perf_counter() - began
    terrain = foresim.Planner.shortest().terrain(walls)
    unindexed = foresim.Planner.shortest().plan(walls)
    began = time.perf_counter()
    terrain.build_index()
    indexing = time.perf_counter() - began
    lengths = terrain.plan().routes(trips[:, :2], trips[:, 2:], smooth=True).lengths
    note = (
        f"Detour's paths are {detour.lengths(trips).sum() / lengths.sum():.3f} times as long as"
        f" ours, after a bake of {baking * 1e3:.0f} ms. Our index takes {indexing * 1e3:.0f} ms."
    )
    cores = len(os.sched_getaffinity(0))
    rivals: dict[str, Work] = {"Detour": lambda: detour.lengths(trips)}
    wide = foresim.Planner.shortest().plan(walls, radius=WIDE_RADIUS)
    wide.build_index()
    rivals["unindexed"] = batch(unindexed, trips, abi.FORESIM_ROUTE_SMOOTH)
    rivals["wide"] = batch(wide, trips, abi.FORESIM_ROUTE_SMOOTH)
    with ThreadPoolExecutor(cores) as pool:
        for threads in (2**power for power in range(cores.bit_length())):
            shares = [
                batch(terrain.plan(), trips[first::threads].copy(), abi.FORESIM_ROUTE_SMOOTH)
                for first in range(threads)
            ]
            rivals[str(threads)] = functools.partial(run_together, pool, shares)
        times = race(rivals)
    work = f"{len(trips)} smooth routes"
    theirs = times.pop("Detour")
    rows = [
        Row(work, "Detour", times["1"], theirs),
        Row(f"{work}, no index", "Detour", times.pop("unindexed"), theirs),
        Row(f"{work}, radius {WIDE_RADIUS}", "ours for a point", times.pop("wide"), times["1"]),
    ]
    more = [name for name in times if name != "1"]
    return rows + [
        Row(f"{work}, {n} threads", "ours on one", times[n], times["1"]) for n in more
    ], note


def heap_bytes() -> int:
    """As glibc counts them: mapped by themselves, and in use in its arena."""

    class Figures(ctypes.Structure):
        _fields_ = (("each", ctypes.c_size_t * 10),)

    ask = ctypes.CDLL(None).mallinfo2
    ask.restype = Figures
    return int(ask().each[4] + ask().each[7])


def frames_to_serve(seed: int) -> tuple[int, int]:
    """With a building placed in each. Returns the frames, and the bytes of the terrain and plan."""
    walls, trips = problem(MAP)
    planner, random = foresim.Planner.shortest(), np.random.default_rng(seed)
    before = heap_bytes()
    terrain = planner.terrain(walls)
    plan = terrain.plan()
    memory = heap_bytes() - before
    terrain.update()
    building = np.ones((BUILDING_SIDE, BUILDING_SIDE), bool)
    waiting, frames = random.permutation(trips).tolist(), 0
    while waiting:
        frames += 1
        ends = time.perf_counter() + FRAME_SECONDS
        terrain.set_map(building, at=random.integers(len(walls) - BUILDING_SIDE, size=2))
        while waiting and time.perf_counter() < ends:
            trip = waiting.pop()
            plan.route(trip[:2], trip[2:], smooth=True)
    return frames, memory


def report_frames() -> str:
    frames, memory = zip(*map(frames_to_serve, range(5)), strict=True)
    return (
        f"With a building placed every frame and {FRAME_SECONDS * 1e3:.0f} ms a frame, Python"
        f" serves every unit a smooth route in {statistics.median(frames)} frames, with"
        f" {max(memory) / 1e6:.1f} MB."
    )
