"""Write the bindings and the reference from the headers. With --check, only compare them."""

import argparse

from csharp_binding import csharp_binding
from headers import ROOT, read_interface
from lua_binding import lua_binding
from python_binding import python_binding
from reference import reference


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bindings", description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    interface = read_interface()
    texts = {
        "bindings/csharp/Foresim.cs": csharp_binding(interface),
        "bindings/lua/foresim_abi.lua": lua_binding(interface),
        "bindings/python/foresim/abi.py": python_binding(interface),
        "docs/api.md": reference(),
    }
    for name, text in texts.items():
        if not check:
            (ROOT / name).write_text(text, "utf-8")
        elif (ROOT / name).read_text("utf-8") != text:
            raise SystemExit(f"{name} lags behind the headers: run ./run bindings")


if __name__ == "__main__":
    main()
