"""Write the bindings from the headers. With --check, only say whether they are up to date."""

import argparse
from pathlib import Path

from headers import read_interface
from python_binding import python_binding

BINDINGS = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bindings", description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    path = BINDINGS / "python/foresim/abi.py"
    text = python_binding(read_interface())
    if not check:
        path.write_text(text)
    elif path.read_text() != text:
        raise SystemExit(f"{path} lags behind the headers: run ./run bindings")


if __name__ == "__main__":
    main()
