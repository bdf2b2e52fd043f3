"""OMPL's answers to trips. They are kept, so it is built and run only for a trip that is new."""

import ctypes
import functools
import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from grids import Array
from pose_checks import Body
from pose_sites import Site
from scipy import ndimage

CONNECT, STAR = "RRTConnect", "RRT*"
CPU_SECONDS = 5
LEAST_RADIUS = 0.01  # Reeds-Shepp curves of this radius stand for turns on the spot.
SAMPLED_BEYOND = 2  # Metres round the walls' bounds, so that a route may go round them all.
MOST_POSES = 1 << 16

Record = dict[str, Any]


class Problem(ctypes.Structure):
    _fields_ = (
        ("walls_before", ctypes.c_void_p),
        ("clearances", ctypes.c_void_p),
        ("width_and_height", ctypes.c_int32 * 2),
        ("resolution", ctypes.c_double),
        ("body", ctypes.c_double * 4),
        ("sampled", ctypes.c_double * 4),
        ("trip", ctypes.c_double * 6),
        ("cpu_seconds", ctypes.c_double),
        ("optimises", ctypes.c_uint32),
        ("seed", ctypes.c_uint32),
    )


@functools.cache
def built(folder: Path) -> ctypes.CDLL:
    source, library = Path(__file__).with_name("ompl_peer.cpp"), folder / "ompl_peer.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        # Debian's ompl.pc requires packages that it does not install, so ask it for the path alone.
        ask = ["pkg-config", "--maximum-traverse-depth=1", "--variable=includedir", "ompl"]
        headers = subprocess.run(ask, capture_output=True, text=True, check=False).stdout.strip()
        if not headers:
            raise SystemExit("A trip has no kept answer from OMPL. Install libompl-dev and g++.")
        flags = ["-std=c++17", "-O3", "-shared", "-fPIC", f"-I{headers}", "-I/usr/include/eigen3"]
        subprocess.run(["c++", *flags, source, "-o", library, "-lompl"], check=True)
    peer = ctypes.CDLL(str(library))
    peer.ompl_route.restype = ctypes.c_size_t
    return peer


class Ompl:
    """For one body on one site. `kept` has a line of JSON for each answer."""

    def __init__(self, site: Site, body: Body, kept: Path, build: Path) -> None:
        self._site, self._body, self._kept, self._build = site, body, kept, build
        lines = kept.read_text().splitlines() if kept.exists() else []
        self._records = {(r["planner"], *r["trip"]): r for r in map(json.loads, lines)}

    def answer(self, planner: str, trip: Array) -> Record:
        """Its length is None if it found no route."""
        key = (planner, *trip.ravel().tolist())
        if key not in self._records:
            self._records[key] = {"planner": planner, "trip": key[1:]} | self._run(planner, trip)
            with self._kept.open("a") as file:
                print(json.dumps(self._records[key]), file=file)
        return dict(self._records[key])

    @functools.cached_property
    def _tables(self) -> tuple[Array, Array]:
        """Of the map within a frame of walls."""
        blocked = np.pad(self._site.blocked, 1, constant_values=True)
        before = np.pad(blocked.cumsum(1, np.int32), ((0, 0), (1, 0)))
        # Two squares are as far apart as a centre is from the nearest of the other's neighbours.
        cells = ndimage.distance_transform_edt(~ndimage.binary_dilation(blocked, np.ones((3, 3))))
        return before, (cells * self._site.resolution).astype(np.float32)

    def _run(self, planner: str, trip: Array) -> Record:
        site, body, peer = self._site, self._body, built(self._build)
        before, clearances = self._tables
        corner = np.r_[site.origin - site.resolution, 0]
        size = clearances.shape[::-1]
        sampled = site.bounds - corner[:2] + [[-SAMPLED_BEYOND], [SAMPLED_BEYOND]]
        problem = Problem(
            before.ctypes.data,
            clearances.ctypes.data,
            size,
            site.resolution,
            (body.back, body.front, body.half_width, max(body.turning_radius, LEAST_RADIUS)),
            tuple(sampled.clip(0, np.multiply(size, site.resolution)).ravel()),
            tuple((trip - corner).ravel()),
            CPU_SECONDS,
            planner == STAR,
            1,
        )
        poses, length = np.empty((MOST_POSES, 3)), ctypes.c_double()
        began = time.thread_time()
        count = peer.ompl_route(
            ctypes.byref(problem), poses.ctypes, ctypes.c_size_t(MOST_POSES), ctypes.byref(length)
        )
        seconds = round(time.thread_time() - began, 3)
        if count == 0:
            return {"cpu_seconds": seconds, "length": None}
        contact = site.walls.are_swept(body, poses[:count] + corner)
        return {"cpu_seconds": seconds, "length": round(length.value, 3), "contact": contact}
