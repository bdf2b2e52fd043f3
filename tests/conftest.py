import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from commands import output_of, pair
from paths import BUILD, ROOT

# The sanitizers' build cannot be loaded through ctypes, but its driver can be run.
DRIVER = Path(os.environ.get("FORESIM_DRIVER", BUILD / "examples/driver/foresim"))


class Driver:
    path = DRIVER

    def __call__(self, *arguments, status=0):
        done = subprocess.run(
            [DRIVER, *map(str, arguments)], capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").stdout.splitlines()]

    def refuses(self, *arguments, saying):
        done = self(*arguments, status=2)
        assert saying in done.stderr
        assert done.stdout == ""


@pytest.fixture(scope="session")
def driver():
    return Driver()


@pytest.fixture(scope="session")
def plan(driver):
    """The command's one route between two positions."""

    def run(path, start, goal, *options, status=0):
        ends = ["--from", pair(start), "--to", pair(goal)]
        return json.loads(driver("plan", path, *ends, "--json", *options, status=status).stdout)

    return run


@pytest.fixture(scope="session")
def data():
    if "FORESIM_DATA" not in os.environ:
        pytest.skip("FORESIM_DATA is not set")
    return Path(os.environ["FORESIM_DATA"])


@pytest.fixture(scope="session")
def planner(driver, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "planner.safetensors"
    driver("train", "vin", "--size", 8, "--epochs", 3, "--out", path)
    return path


@pytest.fixture(scope="session")
def agent(driver, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "agent.safetensors"
    driver("train", "agent", "--steps", 150000, "--out", path)
    return path


@pytest.fixture(scope="session")
def demo(driver, tmp_path_factory):
    """The demo's folder, in which only the learned costs are worth anything."""
    folder = tmp_path_factory.mktemp("demo")
    driver("demo", "--epochs", 1, "--steps", 1, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The prefix of an installed copy."""
    stage = tmp_path_factory.mktemp("stage")
    output_of("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
    return next(stage.rglob("include")).parent


@pytest.fixture
def python(tmp_path):
    """Run a script in a folder of its own, and return what it prints."""

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            capture_output=True,
            text=True,
            check=False,
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT / "bindings/python"), "MPLBACKEND": "agg"},
            timeout=1200,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
