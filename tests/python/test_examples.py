"""The examples and the manual's code, and the package as pip installs it."""

import os
import re
import subprocess
import venv

import manual
import pytest
from commands import output_of
from matplotlib.image import imread
from paths import BUILD, EXAMPLES, ROOT

SCRIPTS = manual.scripts(with_peers=False)


@pytest.mark.parametrize("page", SCRIPTS)
def test_the_manuals_code_runs(python, demo, tmp_path, page):
    (tmp_path / "demo-output").symlink_to(demo)
    python("-W", "error::RuntimeWarning", "-c", SCRIPTS[page])


def test_planning_and_its_picture(python, tmp_path):
    assert python(EXAMPLES / "plan_on_a_map.py").startswith("ok: 9.")
    pixels = imread(tmp_path / "route.png")[..., :3]
    assert (pixels == (1, 0, 0)).all(-1).sum() > 200


def test_learning_costs(python):
    held_out, *lanes = python(EXAMPLES / "learn_costs.py").splitlines()
    ours, shortest = map(float, re.findall(r"\d+\.\d", held_out))
    assert ours < 0.25 * shortest
    assert lanes == ["going up: column 6", "going down: column 2"]


def test_training_an_agent(python, tmp_path):
    assert float(python(EXAMPLES / "train_agent.py", 200_000).split()[-1].rstrip("%")) > 40
    assert imread(tmp_path / "training.png").std() > 0.05


def test_learning_at_work(python, tmp_path):
    assert int(python(EXAMPLES / "learn_at_work.py", 8).split()[1]) >= 6
    assert imread(tmp_path / "map.png").std() > 0.05


def test_training_on_cartpole(python):
    assert int(python(EXAMPLES / "own_environment.py").split()[-1]) > 300


def test_raw_ctypes(python):
    assert python(EXAMPLES / "raw_ctypes.py", BUILD / "lib/libforesim.so").count("(") == 7


def test_pip_installs_a_package_that_needs_only_numpy(tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    clean = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "FORESIM_BUILD")}

    def run(*arguments):
        done = subprocess.run(
            [tmp_path / "venv/bin/python", *arguments],
            capture_output=True,
            text=True,
            check=False,
            cwd=tmp_path,
            env=clean,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    git = ["git", f"--git-dir={tmp_path}/repository", "-c", "user.name=A", "-c", "user.email=a@b"]
    output_of(*git, "init", "--bare")
    output_of(*git, "--work-tree=.", "add", "--all", cwd=ROOT)
    output_of(*git, "--work-tree=.", "commit", "--no-gpg-sign", "--message=The tree", cwd=ROOT)
    run("-m", "pip", "install", f"git+file://{tmp_path}/repository")
    installed = {
        line.split("==")[0] for line in run("-m", "pip", "list", "--format=freeze").split()
    }
    assert installed - {"pip", "setuptools"} == {"foresim", "numpy"}
    assert "going up: column 6" in run(EXAMPLES / "learn_costs.py")
    loaded = run("-c", "import foresim; print(open('/proc/self/maps').read())")
    ours = {line.split()[-1] for line in loaded.splitlines() if "libforesim" in line}
    assert len(ours) == 2
    assert all("site-packages/foresim/" in path for path in ours)
    command = [tmp_path / "venv/bin/foresim", "info", ROOT / "tests/abi/v1/files/room.json"]
    assert "room" in output_of(*command, env=clean)
    [formats] = (path for path in ours if "formats" in path)
    run("-c", f"import ctypes; ctypes.CDLL({formats!r})")  # It finds the core by itself.
    [wheel] = (tmp_path / "venv").rglob("foresim-*.dist-info/WHEEL")
    assert "-any" not in wheel.read_text()
