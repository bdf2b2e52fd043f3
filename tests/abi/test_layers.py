"""Each folder of lib/ includes only what lies beneath it, and no files depend in a circle."""

import ast
import graphlib
import re
from collections import Counter

import pytest
from commands import output_of
from paths import BUILD, ROOT

LIB = ROOT / "lib"
ONLY_IN = {
    "blis.h": "kernels",
    "xxhash.h": "store",
    "jsmn.h": "store",
    "jansson.h": "formats",
    "jpeglib.h": "formats",
    "yaml.h": "formats",
    "png.h": "formats",
}


def read_rules():
    """The manual's table is the rule, so that the two cannot drift apart."""
    text = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `([\w/]+)` \|.*\| (.*) \|$", text, re.MULTILINE)
    return {folder: re.findall(r"`([\w/]+)`", includes) for folder, includes in rows}


MAY_INCLUDE = read_rules()


def reach(folder):
    return {folder}.union(*map(reach, MAY_INCLUDE[folder]))


@pytest.mark.parametrize(
    "folder", sorted({str(path.parent.relative_to(LIB)) for path in LIB.rglob("*.[ch]")})
)
def test_includes_point_downwards(folder):
    for source in sorted((LIB / folder).glob("*.[ch]")):
        for quote, name in re.findall(r'^#include (["<])(.*)[">]', source.read_text(), re.M):
            assert ONLY_IN.get(name, folder) == folder, source
            owner = name.rpartition("/")[0] or folder
            assert quote == "<" or owner in reach(folder), (source, name)


def expect_no_circle(uses):
    assert len(uses) > 20
    graphlib.TopologicalSorter(uses).prepare()


def test_no_c_files_call_each_other_in_a_circle():
    """Only the shared libraries' objects; a vector tier is one source, compiled several times."""
    defined, needed = {}, {}
    for path in BUILD.glob("lib/**/*.so.*.p/*.o"):
        symbols = [line.split()[-2:] for line in output_of("nm", "-g", path).splitlines()]
        needed[path.name] = {name for kind, name in symbols if kind == "U"}
        defined |= {name: path.name for kind, name in symbols if kind != "U"}
    expect_no_circle({o: {defined[n] for n in names & set(defined)} for o, names in needed.items()})


def test_no_python_modules_import_each_other_in_a_circle():
    package = ROOT / "bindings/python/foresim"
    uses = {}
    for path in set(package.glob("*.py")) - {package / "__init__.py"}:
        nodes = ast.walk(ast.parse(path.read_text()))
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.level == 1]
        uses[path.stem] = {node.module or alias.name for node in imports for alias in node.names}
    expect_no_circle(uses)


def test_no_name_in_a_header_has_two_meanings():
    patterns = [
        r"^#define (FS_\w+)[ (]",
        r"^    (FS_\w+)(?: =|,|$)",
        r"^} (fs_\w+);",
        r"^[a-z][\w *]*?\b(fs_\w+)\(",
    ]
    headers = Counter(
        name
        for header in LIB.rglob("*.h")
        for name in {n for p in patterns for n in re.findall(p, header.read_text(), re.M)}
    )
    assert len(headers) > 500
    assert [name for name, count in headers.items() if count > 1] == []
