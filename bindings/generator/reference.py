"""The API reference: each header's names, with their comments and links to their declarations."""

import re

from headers import HEADERS, INCLUDE

PREAMBLE = """# API reference

`./run bindings` writes this from the headers. Each name lacks its prefix, `foresim_` or `FORESIM_`,
and links to its declaration, where a struct's fields have their ranges and defaults.
"""

ENTRY = re.compile(
    r"^(?:/\*\*(?P<comment>(?:(?!\*/).)*)\*/\n)?(?P<declaration>enum \{(?P<constants>.*?)\};|"
    r"typedef struct foresim_(?P<type>\w+)|FORESIM_API [^(]*?foresim_(?P<function>\w+)\()",
    re.MULTILINE | re.DOTALL,
)


def _unstarred(comment: str) -> str:
    return re.sub(r"^ \*[ ]?", "", comment, flags=re.MULTILINE).strip()


def _prose(comment: str) -> str:
    text = " ".join(_unstarred(comment).split()).replace("@return", "Returns")
    return re.sub(r"@param (\w+)", r"<br>`\1`:", text).replace("|", "\\|").replace("][", "]\\[")


def _names(entry: re.Match[str]) -> str:
    if entry["constants"]:
        return ", ".join(f"`{n}`" for n in re.findall(r"FORESIM_(\w+) =", entry["constants"]))
    return f"`{entry['type'] or entry['function'] + '()'}`"


def _section(header: str) -> str:
    """What has no comment shares the row of the lines just above it, or of its config."""
    text = (INCLUDE / f"{header}.h").read_text()
    rows: list[tuple[list[str], str]] = []
    for entry in ENTRY.finditer(text):
        line = 1 + text.count("\n", 0, entry.start("declaration"))
        follows = not text.endswith("\n\n", 0, entry.start()) or "_init()" in _names(entry)
        if entry["comment"] or not follows:
            rows.append(([], _prose(entry["comment"] or "")))
        rows[-1][0].append(f"[{_names(entry)}](../include/foresim/{header}.h#L{line})")
    lines = [f"## {header}.h", "", _unstarred(text[3 : text.index("*/")]), "", "| Name | |"]
    lines += ["|---|---|", *(f"| {'<br>'.join(links)} | {prose} |" for links, prose in rows)]
    return "\n".join(lines) + "\n"


def reference() -> str:
    return "\n".join([PREAMBLE, *map(_section, HEADERS)])
