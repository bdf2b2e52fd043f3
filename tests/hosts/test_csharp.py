"""The C# binding under Mono."""

import ctypes
import os
import re
import textwrap

from commands import output_of
from paths import BUILD, ROOT

from foresim import abi


def run(source, folder, *arguments):
    binding = (ROOT / "bindings/csharp").glob("*.cs")
    output_of("mcs", "-warnaserror", f"-out:{folder}/program.exe", source, *binding)
    libraries = {"LD_LIBRARY_PATH": f"{BUILD}/lib:{BUILD}/lib/formats"}
    env = os.environ | libraries | {"LC_ALL": "C.UTF-8"}  # C# prints numbers in the user's style.
    return output_of("mono", "program.exe", *arguments, cwd=folder, env=env)


def counts_in(line):
    yield "goals", int(re.search(r"(\d+) goals", line)[1])
    yield from ((status, int(count)) for status, count in re.findall(r"(\w+): (\d+)", line))


def test_the_example_plans_and_trains(tmp_path):
    route, training = run(ROOT / "examples/hosts/csharp/Example.cs", tmp_path).splitlines()
    assert route == f"ok: 7 cells, {3 + 3 * 2**0.5:.2f} long"
    assert int(training.split()[-1].rstrip("%")) > 50


def test_units_share_a_terrain_on_several_threads_as_the_manual_shows(tmp_path):
    source = ROOT / "examples/hosts/csharp/Units.cs"
    before, after = (dict(counts_in(line)) for line in run(source, tmp_path).splitlines())
    across = before.pop("goals")
    assert before == {"ok": 500}
    assert 200 < across <= 500 - after["ok"] < across + 20  # A few ends are now in the wall.
    [shown] = re.findall(r"```csharp\n(.*?)```", (ROOT / "docs/games.md").read_text(), re.DOTALL)
    assert textwrap.indent(shown, "    ") in source.read_text()


def test_handles_are_safe_and_structs_lie_as_in_c(tmp_path):
    printed = run(ROOT / "tests/hosts/Binding.cs", tmp_path, ROOT / "tests/abi/v1/files")
    layouts = {
        name.removeprefix("foresim").title().replace("_", ""): [
            ctypes.sizeof(struct),
            *(getattr(struct, field).offset for field, _ in struct._fields_),
        ]
        for name, struct in vars(abi).items()
        if name.startswith("foresim_") and getattr(struct, "_fields_", None)
    }
    lines = map(str.split, printed.splitlines())
    assert {name: list(map(int, numbers)) for name, *numbers in lines} == layouts
