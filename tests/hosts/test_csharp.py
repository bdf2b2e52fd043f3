"""The C# binding under Mono."""

import ctypes
import os
import re
import shutil
import sys
import textwrap

import pytest
from commands import output_of
from paths import BUILD, ROOT

from foresim import abi

CORE = BUILD / "lib/libforesim.so"
FORMATS = BUILD / "lib/formats/libforesim-formats.so"
LOADING = ROOT / "tests/hosts/Loading.cs"


def compile_into(folder, *sources_and_options):
    binding = (ROOT / "bindings/csharp").glob("*.cs")
    output_of("mcs", "-warnaserror", f"-out:{folder}/program.exe", *sources_and_options, *binding)


def mono(folder, *arguments, **variables):
    env = os.environ | variables | {"LC_ALL": "C.UTF-8"}  # C# prints numbers in the user's style.
    return output_of("mono", "program.exe", *arguments, cwd=folder, env=env)


def run(source, folder, *arguments):
    compile_into(folder, source)
    return mono(folder, *arguments, LD_LIBRARY_PATH=f"{CORE.parent}:{FORMATS.parent}")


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


@pytest.fixture
def game(tmp_path):
    """A folder with the map that Loading.cs reads, and not yet any library."""
    folder = tmp_path / "game"
    folder.mkdir()
    (folder / "hall.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    return folder


def test_copies_by_plain_names_load_though_the_readers_are_called_first(game):
    compile_into(game, LOADING)
    assert mono(game).split() == ["DllNotFoundException"] * 2
    shutil.copy(CORE, game)
    assert mono(game).split() == ["DllNotFoundException", "ok"]
    shutil.copy(FORMATS, game)
    assert mono(game).split() == ["3", "ok"]


def test_a_copy_of_the_readers_finds_the_core_beside_it(game):
    shutil.copy(CORE, game / "libforesim.so.1")
    output_of(sys.executable, "-c", f"import ctypes; ctypes.CDLL({shutil.copy(FORMATS, game)!r})")


@pytest.mark.parametrize(
    ("symbols", "answer"), [("UNITY_IOS", "ok"), ("UNITY_IOS,UNITY_EDITOR", "DllNotFoundException")]
)
def test_unity_on_ios_calls_what_is_linked_into_the_game(game, symbols, answer):
    compile_into(game, LOADING, f"-define:{symbols}")
    assert mono(game, LD_PRELOAD=str(CORE)).split() == ["DllNotFoundException", answer]


def test_godot_looks_in_the_project_then_beside_the_game_then_beside_its_assemblies(game):
    compile_into(game, ROOT / "tests/hosts/GodotLoading.cs", "-define:GODOT4_OR_GREATER")
    project, exported = game / "project", game / "exported"
    assert mono(game, project, exported / "game.x86_64").split() == []
    for folder in game, exported, project:
        folder.mkdir(exist_ok=True)
        (folder / "libother.so").touch()
        copies = [shutil.copy(library, folder) for library in (CORE, FORMATS)]
        assert mono(game, project, exported / "game.x86_64").split() == copies
