"""What is kept of each release's interface. Run this with a version, such as 1.1, to freeze it."""

import functools
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

from commands import output_of
from paths import BUILD, ROOT

RELEASES = {"1.0": ROOT / "tests/abi/v1", "1.1": ROOT / "tests/abi/v1.1"}
LIBRARIES = ["libforesim.so", "formats/libforesim-formats.so"]
PUBLIC = ROOT / "include/foresim"


def dump_of(release: str, library: str) -> Path:
    return (RELEASES[release] / Path(library).name).with_suffix(".abi")


def header_of(release: str) -> Path:
    return RELEASES[release] / "include/foresim/foresim.h"


def _hide_private_structs(corpus: ElementTree.Element) -> None:
    """abidw takes a header in lib/ to be public if it is named as a public one is."""
    text = "".join(header.read_text() for header in PUBLIC.glob("*.h"))
    public = set(re.findall(r"struct (\w+) {", text))
    for struct in corpus.findall(".//class-decl[data-member]"):
        if struct.attrib["name"] not in public:
            del struct[:], struct.attrib["size-in-bits"]
            struct.set("is-declaration-only", "yes")


def _drop_unused_types(corpus: ElementTree.Element) -> None:
    types = {node.attrib["id"]: node for node in corpus.iterfind("abi-instr/*[@id]")}
    used: set[str] = set()
    waiting = corpus.findall("abi-instr/function-decl[@elf-symbol-id]")
    while waiting:
        named = {node.get("type-id", "") for node in waiting.pop().iter()} & types.keys()
        waiting += [types[name] for name in named - used]
        used |= named
    for unit in corpus.findall("abi-instr"):
        unit[:] = [node for node in unit if node.get("id") in used or node.get("elf-symbol-id")]
        if len(unit) == 0:
            corpus.remove(unit)


@functools.cache
def describe(library: str) -> str:
    """The public part of abidw's dump. The library needs its debug information."""
    public = ["--headers-dir", PUBLIC, "--drop-private-types", "--exported-interfaces-only"]
    lean = ["--drop-undefined-syms", "--no-architecture", "--no-comp-dir-path", "--no-corpus-path"]
    lean += ["--no-elf-needed", "--short-locs", "--no-show-locs", "--no-parameter-names"]
    corpus = ElementTree.fromstring(output_of("abidw", *public, *lean, BUILD / "lib" / library))
    if corpus.find("abi-instr") is None:
        raise ValueError(f"{library} in {BUILD} has no debug information")
    _hide_private_structs(corpus)
    _drop_unused_types(corpus)
    ElementTree.indent(corpus, "")
    return ElementTree.tostring(corpus, "unicode").replace(" />", "/>") + "\n"


def _join_headers(release: str) -> str:
    """All that foresim.h declares, as one file."""
    expanded = output_of("cc", "-E", f"-I{PUBLIC.parent}", PUBLIC / "foresim.h")
    pieces = re.findall(r'^# \d+ "(.*?)".*\n([^#]*)', expanded, re.MULTILINE)
    ours = "".join(text for path, text in pieces if Path(path).parent == PUBLIC)
    lines = ours.replace('__attribute__((visibility("default")))', "").splitlines()
    whole = [
        f"/* The interface of version {release}, without its comments. It never changes. */",
        "#ifndef FORESIM_FORESIM_H\n#define FORESIM_FORESIM_H\n",
        "#include <stddef.h>\n#include <stdint.h>\n",
        *filter(str.strip, lines),
        "\n#endif\n",
    ]
    path = f"--assume-filename={header_of(release)}"
    return str(output_of("clang-format", path, input="\n".join(whole)))


def freeze(release: str) -> None:
    if release != list(RELEASES)[-1]:
        sys.exit(f"Only the latest of {', '.join(RELEASES)} may be frozen.")
    header_of(release).parent.mkdir(parents=True, exist_ok=True)
    header_of(release).write_text(_join_headers(release))
    for library in LIBRARIES:
        dump_of(release, library).write_text(describe(library))


if __name__ == "__main__":
    freeze("".join(sys.argv[1:]))
