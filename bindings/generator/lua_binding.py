"""The core library's interface as declarations for LuaJIT's FFI."""

from headers import Function, Interface, Variable

RESULTS = {"foresim_status": "status", "char": "text"}


def _declare(variable: Variable) -> str:
    length = f"[{variable.length}]" if variable.length else ""
    return (
        f"{'const ' * variable.const}{variable.base} {'*' * variable.stars}{variable.name}{length}"
    )


def _prototype(function: Function) -> str:
    return (
        f"{_declare(function.result)}({', '.join(map(_declare, function.parameters)) or 'void'});"
    )


def lua_binding(interface: Interface) -> str:
    functions = [function for function in interface.functions if function.library == "core"]
    lines = [
        "-- The C interface for LuaJIT. Written by ./run bindings: do not edit.",
        'require("ffi").cdef([[',
        "typedef int32_t foresim_status;",
        *(f"enum {{ {name} = {value} }};" for name, value in interface.constants.items()),
        *(f"typedef struct {name} {name};" for name in interface.handles),
        *(
            f"typedef struct {{ {' '.join(f'{_declare(field)};' for field in fields)} }} {name};"
            for name, fields in interface.structs.items()
        ),
        *map(_prototype, functions),
        "]])",
        "",
        "-- The results that need more than passing on.",
        "return {",
        *(
            f'    {function.name.removeprefix("foresim_")} = "{RESULTS[function.result.base]}",'
            for function in functions
            if function.result.base in RESULTS
        ),
        "}",
    ]
    return "\n".join(lines) + "\n"
