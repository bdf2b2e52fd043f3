"""The interface as a ctypes module."""

from headers import Function, Interface, Variable

PREAMBLE = '''"""The C interface for ctypes. Written by ./run bindings: do not edit."""

import ctypes as c
from typing import Any, NamedTuple


class Parameter(NamedTuple):
    name: str
    type: Any
    const: bool = False


class Prototype(NamedTuple):
    library: str
    result: Any
    parameters: list[Parameter]


class Opaque(c.Structure):
    """What a handle points at."""
'''


def _type_of(variable: Variable, is_parameter: bool = False) -> str:
    base, stars = variable.base, variable.stars + (is_parameter and variable.length > 0)
    if stars and base in ("char", "void"):
        name, stars = f"c.c_{base}_p", stars - 1
    elif base == "void":
        name = "None"
    elif base == "foresim_status":
        name = "c.c_int32"
    elif base.startswith("foresim_"):
        name = base
    else:
        name = f"c.c_{base if base == 'size_t' else base.removesuffix('_t')}"
    for _ in range(stars):
        name = f"c.POINTER({name})"
    return f"{name} * {variable.length}" if variable.length and not is_parameter else name


def _struct(name: str, fields: list[Variable]) -> str:
    rows = "".join(f'        ("{field.name}", {_type_of(field)}),\n' for field in fields)
    return f"class {name}(c.Structure):\n    _fields_ = (\n{rows}    )\n"


def _prototype(function: Function) -> str:
    rows = "".join(
        f'        Parameter("{p.name}", {_type_of(p, True)}{", const=True" * p.const}),\n'
        for p in function.parameters
    )
    head = f'"{function.name}": Prototype("{function.library}", {_type_of(function.result)}'
    return f"    {head}, [\n{rows}    ]),\n"


def python_binding(interface: Interface) -> str:
    constants = "".join(f"{name} = {value}\n" for name, value in interface.constants.items())
    handles = [f"class {name}(Opaque):\n    pass\n" for name in interface.handles]
    structs = [_struct(name, fields) for name, fields in interface.structs.items()]
    functions = "FUNCTIONS = {\n" + "".join(map(_prototype, interface.functions)) + "}\n"
    return "\n\n".join([PREAMBLE, constants, *handles, *structs, functions])
