"""The interface as C#: a SafeHandle for each handle, whose methods measure their own arrays."""

import re
from dataclasses import dataclass, field

from headers import Function, Interface, Variable

PREAMBLE = """// The C interface for P/Invoke. Written by ./run bindings: do not edit.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Foresim
{"""

SCALARS = {
    "double": "double",
    "float": "float",
    "foresim_status": "int",
    "int32_t": "int",
    "int8_t": "sbyte",
    "size_t": "UIntPtr",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "uint8_t": "byte",
    "void": "byte",  # In an array.
}

# A script that uses both namespaces could not tell a Terrain of ours from UnityEngine's.
RENAMED = {"foresim_terrain": "NavTerrain"}


def _pascal(name: str) -> str:
    return RENAMED.get(name) or name.lower().removeprefix("foresim_").title().replace("_", "")


def _camel(name: str) -> str:
    return name[0] + _pascal(name)[1:]


@dataclass
class Call:
    """One function, as the lists that its method and its import are written from."""

    offered: list[str] = field(default_factory=list)
    imported: list[str] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    guard: str = ""  # A `using` around the call.
    unmeasured: list[str] = field(default_factory=list)  # Arrays whose length is still to come.
    made: str = ""  # The class of the new handle.

    def add(self, kind: str, name: str, mode: str = "") -> None:
        self.offered.append(f"{mode}{kind} {name}")
        self.hide(f"{mode}{kind} {name}", f"{mode}{name}")

    def hide(self, imported: str, passed: str) -> None:
        self.imported.append(imported)
        self.passed.append(passed)


def _add_handle(call: Call, p: Variable, is_last: bool) -> None:
    kind, name = _pascal(p.base), _camel(p.name)
    if p.stars == 1:
        call.add(kind, name)
    elif is_last:
        call.made = kind
        call.hide(f"out {kind} made", "out made")
    else:
        call.offered.append(f"{kind}[] {name}")
        call.guard = f"using (var borrowed = new Borrowed({name})) "
        call.hide(f"IntPtr[] {name}", "borrowed.Pointers")
        call.unmeasured.append("borrowed")


def _add_size(call: Call, p: Variable, previous: Variable, interface: Interface) -> None:
    imported, name = f"UIntPtr {_camel(p.name)}", _camel(p.name)
    if call.unmeasured:
        call.hide(imported, f"Checks.Length({', '.join(f'{a}.Length' for a in call.unmeasured)})")
        call.unmeasured.clear()
    elif previous.base in interface.structs and not previous.const:
        call.hide(imported, f"(UIntPtr)Marshal.SizeOf<{_pascal(previous.base)}>()")
    else:
        call.offered.append(f"ulong {name}")
        call.hide(imported, f"(UIntPtr){name}")


def _add_struct(call: Call, p: Variable, fields: list[Variable]) -> None:
    name = _camel(p.name)
    call.add(_pascal(p.base), name, "ref " if p.const else "out ")
    for f in fields:
        member = f"{name}.{_pascal(f.name)}"
        if p.const and f.length:
            call.before.append(f"Array.Resize(ref {member}, {f.length});")
        elif not p.const and (_is_text(f) or _is_class_names(f)):
            call.after.append(f"{member} = {member};")  # Copies it, so it outlives the handle.


def _add_array(call: Call, p: Variable) -> None:
    kind, name = SCALARS[p.base], _camel(p.name)
    call.offered.append(f"{'ReadOnly' * p.const}Span<{kind}> {name}")
    call.hide(f"ref {kind} {name}", f"ref MemoryMarshal.GetReference({name})")
    call.unmeasured.append(name)


def _add_count(call: Call, name: str) -> None:
    call.offered.append(f"out int {name}")
    call.before.append("UIntPtr counted;")
    call.hide(f"out UIntPtr {name}", "out counted")
    call.after.append(f"{name} = checked((int)counted);")


def _is_text(v: Variable) -> bool:
    return (v.base, v.stars) == ("char", 1)


def _is_class_names(f: Variable) -> bool:
    """A list of texts, whose length is the struct's `class_count`."""
    return f.name == "class_names"


def _is_size(p: Variable) -> bool:
    return (p.base, p.stars) == ("size_t", 0)


def _read_call(function: Function, interface: Interface) -> Call:
    call, parameters = Call(), function.parameters
    for i, p in enumerate(parameters):
        name = _camel(p.name)
        if p.base in interface.handles:
            _add_handle(call, p, i == len(parameters) - 1)
        elif p.base in interface.structs:
            _add_struct(call, p, interface.structs[p.base])
        elif p.base == "char":
            call.offered.append(f"string {name}")
            call.hide(f"[MarshalAs(UnmanagedType.LPUTF8Str)] string {name}", f"Checks.Text({name})")
        elif _is_size(p):
            _add_size(call, p, parameters[i - 1], interface)
        elif p.length:
            call.add(f"{SCALARS[p.base]}[]", name)
            call.passed[-1] = f"Checks.Sized({name}, {p.length})"
        elif p.stars and any(map(_is_size, parameters[i:])):
            _add_array(call, p)
        elif p.base == "size_t":
            _add_count(call, name)
        else:
            call.add(SCALARS[p.base], name, "out " * p.stars)
    return call


def _result(function: Function, interface: Interface) -> tuple[str, str, str]:
    """The method's type, the import's, and how one becomes the other."""
    r = function.result
    if r.base == "foresim_status":
        return "int", "int", "Checks.Status({})"
    if r.base == "char":
        return "string", "IntPtr", "Marshal.PtrToStringUTF8({})"
    if r.base in interface.structs:
        return f"{_pascal(r.base)}?", "IntPtr", f"Checks.Read<{_pascal(r.base)}>({{}})"
    if _is_size(r):
        return "int", "UIntPtr", "checked((int){})"
    kind = "IntPtr" if r.stars else "void" if r.base == "void" else SCALARS[r.base]
    return kind, kind, "{}"


def _import(function: Function, kind: str, parameters: list[str]) -> list[str]:
    name, convention = function.name, "CallingConvention = CallingConvention.Cdecl"
    marked = ", ".join(f"[In, Out] {p}" if "[] " in p else p for p in parameters)
    if function.library == "core":
        return [f"[DllImport(Core, {convention})] public static extern {kind} {name}({marked});"]
    # Mono opens a library when it compiles a caller, so the caller waits until the core is loaded.
    plain = [re.sub(r"^\[.*?\] ", "", p) for p in parameters]
    passed = ", ".join(re.sub(r"\S+ (\w+)$", r"\1", p) for p in plain)
    return [
        f"[MethodImpl(MethodImplOptions.NoInlining)] public static {kind} {name}"
        f"({', '.join(plain)}) => _{name}({passed});",
        f'[DllImport(Formats, EntryPoint = "{name}", {convention})]'
        f" static extern {kind} _{name}({marked});",
    ]


def _method(function: Function, owner: str, interface: Interface) -> tuple[str, list[str]]:
    """The method, and what it needs in the class Native."""
    native = f"Native.{function.name}"
    if function.name == f"{owner}_destroy":
        return (
            f"protected override bool ReleaseHandle() {{ {native}(handle); return true; }}",
            _import(function, "void", ["IntPtr handle"]),
        )
    call = _read_call(function, interface)
    kind, imported_kind, convert = _result(function, interface)
    first = function.parameters[:1]
    on_this = owner in interface.handles and [(p.base, p.stars) for p in first] == [(owner, 1)]
    if on_this:
        call.offered.pop(0)
        call.passed[0] = "this"
    elif function.library == "formats":
        call.before.insert(0, "Native.LoadCore();")
    name = _pascal(function.name.removeprefix(f"{owner}_"))
    work = convert.format(f"{native}({', '.join(call.passed)})")
    after = call.after + ["GC.KeepAlive(this);"] * on_this
    if call.made:
        kind, body = call.made, [f"{call.made} made;", f"{call.guard}{work};", "return made;"]
    elif owner in interface.structs:
        only = call.offered.pop().removeprefix("out ")
        kind, name = _pascal(owner), "Default"
        body = [f"{only};", f"{work};", f"return {only.split()[1]};"]
    elif call.after or imported_kind == "IntPtr":
        body = [f"var answer = {work};", *after, "return answer;"]
    else:
        body = [f"{'return ' * (kind != 'void')}{work};"]
    if call.guard and not call.made:
        body = [call.guard + "{", *body, "}"]
    head = f"public {'static ' * (not on_this)}{kind} {name}({', '.join(call.offered)})"
    method = f"{head} {{ {' '.join(call.before + body)} }}"
    return method, _import(function, imported_kind, call.imported)


def _field(f: Variable) -> str:
    name, kind = _pascal(f.name), "IntPtr" if f.stars else SCALARS[f.base]
    if _is_text(f):
        get, put = f"Marshal.PtrToStringUTF8({f.name})", f"{f.name} = Texts.Keep(value)"
        return f"IntPtr {f.name}; public string {name} {{ get => {get}; set => {put}; }}"
    if _is_class_names(f):
        get = f"Texts.Read({f.name}, ClassCount)"
        put = f"{f.name} = Texts.Keep(value, out ClassCount)"
        return f"IntPtr {f.name}; public string[] {name} {{ get => {get}; set => {put}; }}"
    array = f"[MarshalAs(UnmanagedType.ByValArray, SizeConst = {f.length})] " * (f.length > 0)
    return f"{array}public {kind}{'[]' * (f.length > 0)} {name};"


def _owner(function: Function, interface: Interface) -> str:
    if function.name.removesuffix("_init") in interface.structs:
        return function.name.removesuffix("_init")
    fitting = [name for name in interface.handles if function.name.startswith(f"{name}_")]
    return max(fitting, key=len, default="foresim_library")


def csharp_binding(interface: Interface) -> str:
    heads = {"foresim_library": "public static class Library"}
    members = {
        "foresim_library": [
            f"public const int {_pascal(name)} = {value};"
            for name, value in interface.constants.items()
        ]
    }
    for name in interface.handles:
        heads[name] = f"public sealed class {_pascal(name)} : Handle"
        members[name] = []
    for name, fields in interface.structs.items():
        heads[name] = f"[StructLayout(LayoutKind.Sequential)] public struct {_pascal(name)}"
        members[name] = list(map(_field, fields))
    # The imports share a class, so that its constructor in Runtime.cs runs before any of them.
    heads["native"], members["native"] = "static partial class Native", []
    for function in interface.functions:
        owner = _owner(function, interface)
        method, imported = _method(function, owner, interface)
        members[owner].append(method)
        members["native"] += imported
    types = [
        "\n".join([f"    {head}", "    {", *(f"        {line}" for line in members[name]), "    }"])
        for name, head in heads.items()
    ]
    return PREAMBLE + "\n" + "\n\n".join(types) + "\n}\n"
