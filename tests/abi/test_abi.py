"""What a host sees: the exports, the imports and the headers."""

import ctypes
import json
import re
from xml.etree import ElementTree

import pytest
from commands import output_of
from paths import BUILD, ROOT
from releases import LIBRARIES, RELEASES, dump_of, header_of

from foresim import abi

HEADERS = sorted((ROOT / "include/foresim").glob("*.h"))


def declared_in(headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"^FORESIM_API [^(]*?(foresim_\w+)\(", text, re.MULTILINE))


def symbols_of(library):
    """Each as name@@version."""
    listing = output_of("nm", "-D", "--defined-only", BUILD / "lib" / library).splitlines()
    return {line.split()[2] for line in listing if line.split()[1] != "A"}


@pytest.mark.parametrize("library", LIBRARIES)
def test_declared_exported_and_bound_functions_are_one_set(library):
    exported = {symbol.split("@")[0] for symbol in symbols_of(library)}
    headers = [h for h in HEADERS if (h.name == "formats.h") == ("formats" in library)]
    assert exported == declared_in(headers)
    kind = "formats" if "formats" in library else "core"
    assert exported == {name for name, bound in abi.FUNCTIONS.items() if bound.library == kind}
    assert len(exported) > 10
    listed = (ROOT / "lib" / library).with_name("exports.map").read_text()
    assert exported == set(re.findall(r"(foresim_\w+);", listed))
    reference = (ROOT / "docs/api.md").read_text()
    assert all(f"`{name.removeprefix('foresim_')}()`" in reference for name in exported)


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


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_released_symbol_version_gains_and_loses_nothing(library, release):
    version = f"FORESIM_{release}"
    dump = ElementTree.parse(dump_of(release, library))
    frozen = {symbol.get("name") for symbol in dump.iterfind(f".//*[@version='{version}']")}
    present = {symbol.split("@")[0] for symbol in symbols_of(library) if symbol.endswith(version)}
    assert len(frozen) > 10
    assert present == frozen


@pytest.mark.parametrize("release", RELEASES)
def test_the_constants_of_a_release_keep_their_values(release):
    released = header_of(release).read_text()
    values = {name: int(value) for name, value in re.findall(r"(\w+) = (-?\d+)", released)}
    assert len(values) > 70
    assert values.items() <= vars(abi).items()


def test_every_function_survives_null_and_says_so():
    text = "".join(header.read_text() for header in HEADERS)
    fallible = set(re.findall(r"^FORESIM_API foresim_status\s+(\w+)\(", text, re.MULTILINE))
    assert len(fallible) > 70
    core = ctypes.CDLL(BUILD / "lib/libforesim.so")
    formats = ctypes.CDLL(BUILD / "lib/formats/libforesim-formats.so")
    core.foresim_last_error.restype = ctypes.c_char_p
    # Real numbers have registers of their own, which would hold whatever was left in them.
    zeros = [None] * 10 + [ctypes.c_double()] * 8
    for name in declared_in(HEADERS):
        core.foresim_set_last_error(b"")
        result = getattr(core if hasattr(core, name) else formats, name)(*zeros)
        if name in fallible:
            assert result == -1, name
            assert b"is NULL" in core.foresim_last_error(), name


def imports_of(objects):
    """Without the prefix and suffix of a fortified build."""
    names = output_of("nm", "--undefined-only", *objects).split()
    return {name.strip("_").removesuffix("_chk") for name in names}


def test_our_objects_never_print_exit_or_use_rand():
    imported = imports_of(BUILD.glob("lib/**/*.o"))
    assert "malloc" in imported
    ending = {"abort", "exit", "Exit", "quick_exit", "raise"}
    printing = {"printf", "vprintf", "puts", "putchar", "perror", "stdout", "stderr"}
    assert not imported & {*ending, *printing, "rand", "srand", "random", "setlocale"}


def test_asserts_are_live_in_a_build_with_tests_and_in_no_other():
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    has_tests = any(o["name"] == "tests" and o["value"] == "enabled" for o in options)
    assert ("assert_fail" in imports_of(BUILD.glob("lib/**/*.o"))) == has_tests


def test_only_the_pool_has_threads_or_locks():
    def synchronising(objects):
        return {name for name in imports_of(objects) if re.match("pthread|sem|mtx|thrd|cnd", name)}

    objects = set(BUILD.glob("lib/**/*.o"))
    pools = {path for path in objects if "threads_posix" in path.name}
    assert "pthread_create" in synchronising(pools)
    assert not synchronising(objects - pools)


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
