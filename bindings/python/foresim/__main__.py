"""The foresim command, which is a C program that the wheel holds beside its libraries."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    program = Path(__file__).with_name("foresim")
    if not program.exists():
        sys.exit("foresim: pip installs this command; in a checkout, use ./run foresim")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, ["foresim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
