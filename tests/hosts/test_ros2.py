"""The ROS 2 node: whole, under real rclpy; and its routing and recording, which need no ROS."""

import math
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from commands import output_of
from paths import ROOT

import foresim
from foresim.ros2.parameters import Parameters
from foresim.ros2.recording import Recorder
from foresim.ros2.routing import NoRouteError, Pose, Router

FORKLIFT = "[[0.6, 0.35], [0.6, -0.35], [-0.6, -0.35], [-0.6, 0.35]]"
BODIES = pytest.mark.parametrize("footprint", ["[]", FORKLIFT], ids=["disc", "forklift"])

# DDS also talks through shared memory, so that is private too. No node outlives the namespaces.
ISOLATED = [
    *("unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child"),
    *("sh", "-c", 'mount -t tmpfs tmpfs /dev/shm && exec "$@"', "sh"),
]


def hall(bar=0):
    """10 by 6 m, with a block from (4, 2) to (6, 4.6), and a bar across it all at x = 7."""
    cells = np.zeros((60, 100), np.int8)
    cells[:, 70] = bar
    cells[[0, -1]] = cells[:, [0, -1]] = cells[20:46, 40:60] = 100
    return cells


def router_on(cells, **parameters):
    router = Router(Parameters(**parameters))
    router.set_map(foresim.Map(cells, 0.1))
    return router


def test_the_node_under_rclpy(tmp_path):
    trial = subprocess.run([*ISOLATED, "true"], capture_output=True, text=True, check=False)
    if trial.returncode != 0:
        pytest.skip(f"ROS 2 cannot be kept off the network here: {trial.stderr.strip()}")
    env = {name: value for name, value in os.environ.items() if not name.startswith("ROS_")}
    env |= {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_HOME": str(tmp_path)}
    checks = [sys.executable, "-m", "pytest", ROOT / "tests/hosts/ros2_checks.py"]
    options = ["-p", "no:cacheprovider", "--basetemp", tmp_path / "checks"]
    output_of(*ISOLATED, *checks, *options, env=env)


def test_a_discs_poses_are_close_together_and_face_the_way_that_it_goes():
    router = router_on(hall(), spacing=0.25)
    poses = router.route(Pose(1, 3, 2), Pose(9, 3, None))
    steps = np.diff(poses[:, :2], axis=0)
    assert 0.2 < np.hypot(*steps.T).max() <= 0.25
    assert poses[:-1, 2] == pytest.approx(np.arctan2(steps[:, 1], steps[:, 0]))
    assert poses[-1] == pytest.approx([9, 3, poses[-2, 2]])
    assert router.route(Pose(1, 3, 2), Pose(1, 3, 1)).tolist() == [[1, 3, 1]]


@pytest.mark.parametrize(
    ("parameters", "crossed"),
    [
        ({}, [64]),
        ({"occupied_from": 100, "enter_unknown": True}, [-1, 64, 65, 98, 99]),
        ({"costmap": True}, [64, 65, 98]),
        # 99 only says that the body's centre is near a wall, and the footprint is tested for that.
        ({"costmap": True, "footprint": FORKLIFT}, [64, 65, 98, 99]),
    ],
)
def test_occupancies_are_told_from_costs(parameters, crossed):
    router = router_on(hall(), **parameters)
    for bar in -1, 64, 65, 98, 99, 100:
        router.set_map(foresim.Map(hall(bar), 0.1))
        if bar in crossed:
            assert router.route(Pose(1, 1, 0), Pose(9, 1, 0))[-1] == pytest.approx([9, 1, 0])
        else:
            with pytest.raises(NoRouteError, match="no way there"):
                router.route(Pose(1, 1, 0), Pose(9, 1, 0))


@BODIES
@pytest.mark.parametrize("heading", [math.pi / 2, None])
@pytest.mark.parametrize(
    ("goal", "reason"),
    [((4.3, 3.3), "the goal"), ((7.6, 3), "no way there"), ((-0.2, 3), "off the map")],
)
def test_within_its_tolerance_a_route_ends_short_of_the_goal(footprint, heading, goal, reason):
    router = router_on(hall(bar=100), footprint=footprint)
    trip = Pose(2, 1, 0), Pose(*goal, heading)
    with pytest.raises(NoRouteError, match=reason):
        router.route(*trip, tolerance=0.4)
    for tolerance in 1.5, math.inf:
        end = router.route(*trip, tolerance)[-1]
        assert 0.4 < math.dist(end[:2], goal) <= 1.5
        assert heading is None or end[2] == pytest.approx(heading)


@BODIES
def test_no_tolerance_helps_a_start_in_a_wall(footprint):
    with pytest.raises(NoRouteError, match="the start"):
        router_on(hall(), footprint=footprint).route(Pose(5, 3, 0), Pose(1, 1, 0), math.inf)


def test_a_footprint_reverses_only_if_it_may():
    def xs_with(**rules):
        router = router_on(hall(), footprint=FORKLIFT, turning_radius=0.8, **rules)
        return router.route(Pose(2, 3, math.pi / 2), Pose(2, 2, math.pi / 2))[:, 0]

    assert xs_with() == pytest.approx(2)
    assert np.ptp(xs_with(reverse=False)) > 1
    assert np.ptp(xs_with(reverse_factor=100)) > 1


@pytest.mark.parametrize(
    ("parameters", "saying"),
    [
        ({"footprint": "[[1, 1], [1"}, "expected corners such as"),
        ({"footprint": "[1, 2, 3]"}, "expected corners such as"),
        ({"footprint": "[[1, 1], [1, -1], [-2, 1], [-2, -1]]"}, "crosses itself"),
        ({"footprint": FORKLIFT, "reverse_factor": 0}, "reverse_factor"),
        ({"turning_radius": 1}, "needs a footprint"),
        ({"reverse": "no"}, "expected true or false"),
        ({"radius": -1}, "radius"),
        ({"spacing": 0}, "spacing is 0"),
        ({"tolerance": -1}, "tolerance is -1"),
    ],
)
def test_bad_parameters_are_refused_before_any_map_comes(parameters, saying):
    with pytest.raises(foresim.ArgumentError, match=saying):
        Router(Parameters(**parameters))


def test_a_recording_overwrites_no_other_and_is_readable_before_it_is_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "strftime", lambda _: "noon")
    recorders = [Recorder(tmp_path) for _ in range(4)]
    for number, recorder in enumerate(recorders[:3]):
        recorder.add(1, Pose(number, 0, 0))
        recorder.add(2, Pose(number, 1, None))
    logs = {path.name: foresim.read_poses(path).tolist() for path in tmp_path.iterdir()}
    for recorder in recorders:
        recorder.close()
    names = "noon.csv", "noon_2.csv", "noon_3.csv"
    assert logs == {name: [[x, 0], [x, 1]] for x, name in enumerate(names)}
    with pytest.raises(foresim.FileError, match="cannot record in"):
        Recorder(tmp_path / "noon.csv")


def test_a_full_disk_leaves_no_half_row(tmp_path, python):
    printed = python(
        "-c",
        """
import pathlib, resource, foresim
from foresim.ros2.recording import Pose, Recorder

recorder, roomy = Recorder(pathlib.Path("drives")), resource.getrlimit(resource.RLIMIT_FSIZE)
recorder.add(1, Pose(1, 1, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (60, roomy[1]))
try:
    recorder.add(2, Pose(2, 2, 0))
except foresim.FileError as error:
    print(error)
resource.setrlimit(resource.RLIMIT_FSIZE, roomy)
recorder.add(3, Pose(3, 3, 0))
""",
    )
    assert "no room" in printed
    [path] = (tmp_path / "drives").iterdir()
    assert foresim.read_poses(path).tolist() == [[1, 1], [3, 3]]
