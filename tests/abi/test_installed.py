"""Hosts that are built with pkg-config against an installed copy."""

import os
import re
import shlex

from commands import output_of
from paths import ROOT


def build_against(installed, source, program, static=False):
    """Compile as an outside project would, and return the environment to run the program in."""
    [description] = installed.rglob("foresim.pc")
    libdir = description.parents[1]
    query = ["pkg-config", f"--define-variable=prefix={installed}", "--cflags", "--libs"]
    query += ["--static", "foresim"] if static else ["foresim-formats"]
    flags = shlex.split(
        output_of(*query, env={**os.environ, "PKG_CONFIG_PATH": description.parent})
    )
    output_of("cc", "-Wall", "-Werror", source, "-o", program, *["-static"] * static, *flags)
    return {} if static else {"LD_LIBRARY_PATH": libdir}


def test_a_static_host_trains_and_acts(installed, tmp_path):
    program = tmp_path / "host"
    env = build_against(installed, ROOT / "examples/own_simulator.c", program, static=True)
    assert int(output_of(program, cwd=tmp_path, env=env).split()[1]) >= 95


def test_a_host_trains_by_ppo_in_its_own_units(installed, tmp_path):
    source = ROOT / "examples/swing_pendulum.c"
    env = build_against(installed, source, tmp_path / "host", static=True)
    first, *_, last, loaded = (
        float(line.split()[-1])
        for line in output_of(tmp_path / "host", cwd=tmp_path, env=env).splitlines()
    )
    assert first < -900
    assert loaded == last > -250


def test_a_shared_host_trains_and_plans(installed, tmp_path):
    env = build_against(installed, ROOT / "examples/plan_route.c", tmp_path / "host")
    picture = output_of(tmp_path / "host", cwd=tmp_path, env=env)
    assert picture.count("o") == 11
    assert picture.count("#") == 38


def test_a_host_trains_in_the_built_in_rooms(installed, tmp_path):
    env = build_against(installed, ROOT / "examples/find_objects.c", tmp_path / "host")
    assert float(output_of(tmp_path / "host", env=env).split()[1].rstrip("%,")) > 70


def test_the_readmes_c_example_runs(installed, tmp_path):
    [code] = re.findall(r"```c\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    (tmp_path / "route.c").write_text(code)
    env = build_against(installed, tmp_path / "route.c", tmp_path / "route")
    cells = output_of(tmp_path / "route", cwd=tmp_path, env=env).splitlines()
    assert (cells[0], cells[-1], len(cells)) == ("1 1", "6 1", 7)
