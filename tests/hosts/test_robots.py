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


@contextlib.contextmanager
def running(*command, env):
    with subprocess.Popen(command, env=env) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.kill()


def test_the_ros_node_keeps_right(installed, demo, tmp_path):
    source = ROOT / "examples/hosts/ros"
    output_of(
        "cmake", "-G", "Ninja", "-S", source, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={installed}"
    )
    output_of("ninja", "-C", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = {
        "PATH": os.defpath,
        "ROS_HOME": tmp_path,
        "ROS_IP": "127.0.0.1",
        "ROS_MASTER_URI": f"http://127.0.0.1:{port}",
    }
    with (
        running("rosmaster", "--core", "-p", str(port), env=env),
        running(tmp_path / "planner_node", f"_model:={demo}/costs.safetensors", env=env),
    ):
        printed = output_of(
            "/usr/bin/python3", ROOT / "tests/hosts/ros_client.py", env=env, timeout=600
        )
    paths = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    assert {path["frame"] for path in paths} == {"map"}
    north, south, barred, cut, reopened, foreign = (np.array(path["points"]) for path in paths)
    assert north[[0, -1], :2].ravel() == pytest.approx([8.5, 10.1, 8.5, 19.5], abs=0.01)
    assert np.median(north[:, 0]) > 8.7 > 8.3 > np.median(south[:, 0])
    assert np.median(north[:, 2]) == pytest.approx(0.5**0.5)
    assert len(barred) == len(cut) == len(foreign) == 0
    assert np.array_equal(reopened, south)
