"""The robot's hosts: two C programs, IR-SIM, and a ROS node with a real master on loopback."""

import contextlib
import json
import os
import re
import socket
import subprocess

import numpy as np
import pytest
from commands import output_of
from paths import BUILD, ROOT


@pytest.fixture(params=["shortest", "learned"])
def model(request, demo):
    return [demo / "costs.safetensors"] * (request.param == "learned")


def test_the_control_loop_passes_moving_carts_on_its_budget(model):
    printed = output_of(BUILD / "examples/control_loop", *model)
    assert printed.startswith("reached 4 of 4")
    assert int(re.search(r"ran out in (\d+)", printed)[1]) > 10


def test_the_controller_runs_a_trained_agent_on_its_own_sensors(driver, demo, tmp_path):
    driver("train", "agent", "--steps", 1_000_000, "--out", tmp_path / "agent")
    trained, untrained = (
        output_of(BUILD / "examples/controller", path).split()
        for path in (tmp_path / "agent", demo / "agent.safetensors")
    )
    assert int(trained[1]) >= 85 > 30 > int(untrained[1])
    assert trained[-2:] == ["with", "imagination"]


def test_a_differential_drive_reaches_its_goals_in_irsim(python, model):
    printed = python(ROOT / "examples/hosts/irsim/drive.py", *model)
    assert re.search("reached 4 of 4 goals .* no collision", printed)


def test_a_differential_drive_finds_one_thing_after_another_in_irsim(python):
    printed = python(ROOT / "examples/hosts/irsim/find_things.py")
    assert re.search("found 6 of 6 things .* no collision", printed)
    # The map is kept, so the second time it drives straight there from the far bedroom.
    _, again = re.findall(r"Laptop: found after ([\d.]+) m", printed)
    assert float(again) < 11.5


@contextlib.contextmanager
def running(*command, env):
    with subprocess.Popen(command, env=env) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.kill()


@pytest.fixture(scope="module")
def ros_node(installed, tmp_path_factory):
    source, folder = ROOT / "examples/hosts/ros", tmp_path_factory.mktemp("ros")
    output_of(
        "cmake", "-G", "Ninja", "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={installed}"
    )
    output_of("ninja", "-C", folder)
    return folder / "planner_node"


@pytest.fixture
def ros_paths(ros_node, tmp_path):
    """Play one of ros_client.py's scripts to a node with these parameters."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = {
        "PATH": os.defpath,
        "ROS_HOME": tmp_path,
        "ROS_IP": "127.0.0.1",
        "ROS_MASTER_URI": f"http://127.0.0.1:{port}",
    }

    def play(script, *parameters):
        client = ["/usr/bin/python3", ROOT / "tests/hosts/ros_client.py", script]
        with (
            running("rosmaster", "--core", "-p", str(port), env=env),
            running(ros_node, *parameters, env=env),
        ):
            printed = output_of(*client, env=env, timeout=600)
        paths = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
        assert {path["frame"] for path in paths if path["points"]} == {"map"}
        return [np.array(path["points"]) for path in paths]

    return play


def test_the_ros_node_keeps_right(ros_paths, demo):
    paths = ros_paths("lanes", f"_model:={demo}/costs.safetensors")
    north, south, barred, cut, reopened, foreign = paths
    assert north[[0, -1], :2].ravel() == pytest.approx([8.5, 10.1, 8.5, 19.5], abs=0.01)
    assert np.median(north[:, 0]) > 8.7 > 8.3 > np.median(south[:, 0])
    assert np.median(north[:, 2]) == pytest.approx(0.5**0.5)
    assert len(barred) == len(cut) == len(foreign) == 0
    assert np.array_equal(reopened, south)


def test_to_the_ros_node_a_leading_slash_names_the_same_frame(ros_paths):
    assert [len(path) for path in ros_paths("frames")] == [49, 49, 0]


def test_the_ros_node_follows_a_rolling_map(ros_paths):
    outside, moved, barred, between_cells, back = ros_paths("rolling")
    assert len(outside) == len(barred) == 0
    assert moved[[0, -1], :2].ravel() == pytest.approx([8.5, 10.1, 8.5, 20.5], abs=0.01)
    assert between_cells[0, :2] == pytest.approx([8.5, 10.15], abs=0.01)
    assert back == pytest.approx(moved)


def test_the_ros_nodes_path_ends_at_the_goal_if_the_body_fits_there(ros_paths):
    """The wall begins at x = 9.8, so a body of 0.25 m fits at 9.5 and not at 9.59."""
    far, in_the_same_cell, tight = (path[-1, :2] for path in ros_paths("ends", "_radius:=0.25"))
    assert (far.tolist(), in_the_same_cell.tolist()) == ([8.47, 15.03], [8.55, 10.15])
    assert tight == pytest.approx([9.5, 15.1])


@pytest.mark.parametrize(
    ("parameters", "crossed"),
    [
        ([], [True, False, False, False]),
        (["_occupied_from:=99", "_radius:=0"], [True, True, True, False]),
    ],
)
def test_the_ros_node_tells_occupancies_from_costs(ros_paths, parameters, crossed):
    """Across bars of 64, 65, 98 and 99."""
    assert [len(path) > 0 for path in ros_paths("walls", *parameters)] == crossed
