"""The API reference: each header's names, with their comments and links to their declarations."""

import re

from headers import HEADERS, INCLUDE

PREAMBLE = """# API reference

`./run bindings` writes this from the headers. Each name lacks its prefix `foresim_`, and links to
its declaration, where a struct's fields have their ranges and defaults.
"""

ENTRY = re.compile(
    r"^(?:/\*\*(?P<comment>(?:(?!\*/).)*)\*/\n)?"
    r"(?P<declaration>typedef struct |FORESIM_API [^(]*?)"
    r"foresim_(?P<name>\w+)(?=\(| \{| \w+;)",
    re.MULTILINE | re.DOTALL,
)


def _unstarred(comment: str) -> str:
    return re.sub(r"^ \*[ ]?", "", comment, flags=re.MULTILINE).strip()


def _summary(comment: str) -> str:
    first = " ".join(_unstarred(comment).split("\n\n")[0].split())
    return first.replace("@return", "Returns").replace("|", "\\|").replace("][", "]\\[")


def _section(header: str) -> str:
    text = (INCLUDE / f"{header}.h").read_text()
    lines = [f"## {header}.h", "", _unstarred(text[3 : text.index("*/")]), ""]
    lines += ["| Name | |", "|---|---|"]
    for entry in ENTRY.finditer(text):
        line = 1 + text.count("\n", 0, entry.start("declaration"))
        name = entry["name"] + "()" * entry["declaration"].startswith("FORESIM_API")
        link = f"[`{name}`](../include/foresim/{header}.h#L{line})"
        lines.append(f"| {link} | {_summary(entry['comment'] or '')} |")
    return "\n".join(lines) + "\n"


def reference() -> str:
    return "\n".join([PREAMBLE, *map(_section, HEADERS)])
