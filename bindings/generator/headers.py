"""The public headers as data. The ABI's rules keep them simple enough for patterns to read."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include" / "foresim"

# Each after those that it includes.
HEADERS = [
    "base",
    "env",
    "planner",
    "terrain",
    "poses",
    "graph",
    "imagination",
    "policy",
    "train",
    "ppo",
    "demos",
    "recipe",
    "mapper",
    "robot",
    "hindsight",
    "formats",
]


@dataclass(frozen=True)
class Variable:
    name: str
    base: str  # Such as "float" or "foresim_plan".
    stars: int = 0
    const: bool = False
    length: int = 0  # Of an array.


@dataclass(frozen=True)
class Function:
    name: str
    library: str
    result: Variable
    parameters: list[Variable]


@dataclass
class Interface:
    constants: dict[str, int] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)


def _variables(declaration: str) -> list[Variable]:
    """Read one declaration, which may name several variables: `uint32_t width, height`."""
    if callback := re.search(r"\(\*(\w+)\)", declaration):
        return [Variable(callback[1], "void", 1)]
    const, base, rest = _match(r"(const )?(\w+)(.*)", declaration).groups()
    variables = []
    for declarator in rest.replace("const ", "").split(","):
        stars, name, length = _match(r"(\**)(\w+)(?:\[(\d+)\])?", declarator).groups()
        variables.append(Variable(name, base, len(stars), bool(const), int(length or 0)))
    return variables


def _match(pattern: str, text: str) -> re.Match[str]:
    match = re.fullmatch(pattern, text.strip())
    if not match:
        raise ValueError(f"cannot read the declaration '{text.strip()}'")
    return match


def _read_header(name: str, interface: Interface) -> None:
    text = re.sub(r"/\*.*?\*/", " ", (INCLUDE / f"{name}.h").read_text(), flags=re.DOTALL)
    text = " ".join(re.sub(r"^#.*$", "", text, flags=re.MULTILINE).split())
    for body in re.findall(r"enum \{(.*?)\}", text):
        for entry in body.split(","):
            constant, value = _match(r"(\w+) = (-?\d+)", entry).groups()
            interface.constants[constant] = int(value)
    interface.handles += re.findall(r"typedef struct (\w+) \1;", text)
    for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text):
        interface.structs[struct] = [v for line in body.split(";")[:-1] for v in _variables(line)]
    for head, parameters in re.findall(r"FORESIM_API (.*?)\((.*?)\);", text):
        [result] = _variables(head)
        listed = [] if parameters == "void" else parameters.split(",")
        library = "formats" if name == "formats" else "core"
        interface.functions.append(
            Function(result.name, library, result, [_variables(p)[0] for p in listed])
        )


def read_interface() -> Interface:
    present = {path.stem for path in INCLUDE.glob("*.h")} - {"foresim"}
    if present != set(HEADERS):
        raise ValueError(f"the headers are {sorted(present)}, expected {sorted(HEADERS)}")
    interface = Interface()
    for name in HEADERS:
        _read_header(name, interface)
    return interface
