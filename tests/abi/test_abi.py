"""What a host sees: the exports, the headers, and an installed copy."""

import ctypes
import os
import re
import shlex
import subprocess

import pytest
from paths import BUILD, ROOT

from foresim import abi

HEADERS = sorted((ROOT / "include/foresim").glob("*.h"))


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def declared_in(headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"^FORESIM_API [^(]*?(foresim_\w+)\(", text, re.MULTILINE))


@pytest.mark.parametrize("library", ["libforesim.so", "formats/libforesim-formats.so"])
def test_declared_exported_and_bound_functions_are_one_set(library):
    listing = output_of("nm", "-D", "--defined-only", BUILD / "lib" / library).splitlines()
    exported = {line.split()[2].split("@")[0] for line in listing if line.split()[1] != "A"}
    headers = [h for h in HEADERS if (h.name == "formats.h") == ("formats" in library)]
    assert exported == declared_in(headers)
    kind = "formats" if "formats" in library else "core"
    assert exported == {name for name, bound in abi.FUNCTIONS.items() if bound.library == kind}
    assert len(exported) > 10


def test_the_bindings_structs_and_constants_agree_with_c():
    facts = {name: value for name, value in vars(abi).items() if name.startswith("FORESIM_")}
    for name, struct in vars(abi).items():
        for field, kind in getattr(struct, "_fields_", ()) if name.startswith("foresim_") else ():
            facts[f"sizeof({name})"] = ctypes.sizeof(struct)
            facts[f"offsetof({name}, {field})"] = getattr(struct, field).offset
            facts[f"sizeof((({name} *)0)->{field})"] = ctypes.sizeof(kind)
    text = "".join(header.read_text() for header in HEADERS)
    assert {f"sizeof({name})" for name in re.findall(r"^} (\w+);", text, re.MULTILINE)} < set(facts)
    source = "#include <foresim/foresim.h>\n#include <foresim/formats.h>\n" + "".join(
        f'_Static_assert({fact} == {value}, "{fact}");\n' for fact, value in facts.items()
    )
    output_of("cc", "-xc", "-fsyntax-only", f"-I{ROOT}/include", "-", input=source)


def test_every_function_survives_null_and_says_so():
    text = "".join(header.read_text() for header in HEADERS)
    fallible = set(re.findall(r"^FORESIM_API foresim_status\s+(\w+)\(", text, re.MULTILINE))
    assert len(fallible) > 70
    core = ctypes.CDLL(BUILD / "lib/libforesim.so")
    formats = ctypes.CDLL(BUILD / "lib/formats/libforesim-formats.so")
    core.foresim_last_error.restype = ctypes.c_char_p
    for name in declared_in(HEADERS):
        core.foresim_set_last_error(b"")
        result = getattr(core if hasattr(core, name) else formats, name)(*[None] * 10)
        if name in fallible:
            assert result == -1, name
            assert b"is NULL" in core.foresim_last_error(), name


def test_our_objects_never_print_exit_or_use_rand():
    objects = [*BUILD.glob("lib/**/*.o")]
    imported = set(output_of("nm", "--undefined-only", *objects).split())
    assert "malloc" in imported
    assert not imported & {"abort", "exit", "printf", "puts", "stderr", "rand", "__assert_fail"}


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
@pytest.mark.parametrize(
    "language", [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]], ids=["c", "c++"]
)
def test_a_header_compiles_alone_and_its_structs_have_no_padding(header, language):
    sizes = "".join(
        f"char size_of_{name}[sizeof({name})];"
        for name in re.findall(r"^} (foresim_\w+);", header.read_text(), re.MULTILINE)
    )
    flags = ["-Wall", "-Wextra", "-Wpedantic", "-Wpadded", "-Werror", "-fsyntax-only"]
    source = f"#include <foresim/{header.name}>\n{sizes}\n"
    output_of("clang", *language, *flags, f"-I{ROOT}/include", "-", input=source)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    stage = tmp_path_factory.mktemp("stage")
    output_of("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
    return next(stage.rglob("foresim.pc"))


def build_against(installed, source, program, static=False):
    """Compile as an outside project would, and return the environment to run the program in."""
    libdir = installed.parents[1]
    prefix = next(path for path in libdir.parents if (path / "include").is_dir())
    query = ["pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs"]
    query += ["--static", "foresim"] if static else ["foresim-formats"]
    flags = shlex.split(output_of(*query, env={**os.environ, "PKG_CONFIG_PATH": installed.parent}))
    output_of("cc", "-Wall", "-Werror", source, "-o", program, *["-static"] * static, *flags)
    return {} if static else {"LD_LIBRARY_PATH": libdir}


def test_a_static_host_trains_and_acts(installed, tmp_path):
    program = tmp_path / "host"
    env = build_against(installed, ROOT / "examples/own_simulator.c", program, static=True)
    assert int(output_of(program, cwd=tmp_path, env=env).split()[1]) >= 95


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
