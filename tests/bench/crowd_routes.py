"""500 smooth routes on one shared terrain, on more and more threads. The host is crowd.c."""

import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def report() -> str:
    data = os.environ.get("FORESIM_DATA")
    if not data:
        return "Routes for a crowd need the Moving AI maps, under FORESIM_DATA."
    level, libraries = f"{data}/movingai/Aftershock.map", f"{os.environ['FORESIM_BUILD']}/lib"
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder:
        link = [
            flag
            for place in (libraries, f"{libraries}/formats")
            for flag in (f"-L{place}", f"-Wl,-rpath,{place}")
        ]
        source, program = str(Path(__file__).with_name("crowd.c")), f"{folder}/crowd"
        flags = ["-O2", "-pthread", f"-I{ROOT}/include", *link, "-lforesim-formats", "-lforesim"]
        subprocess.run(["cc", source, *flags, "-o", program], check=True)
        runs = {
            threads: subprocess.check_output(
                [program, level, f"{level}.scen", str(threads)]
            ).split()
            for threads in (2**power for power in range(cores.bit_length()))
        }
    if len({points for _, points in runs.values()}) > 1:
        raise SystemExit("the routes differ with the number of threads")
    times = ", ".join(f"{float(run[0]) * 1e3:.0f} ms on {threads}" for threads, run in runs.items())
    return f"500 smooth routes on Aftershock, by the number of threads: {times}"
