"""The library's share of a frame in the example game."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

GAME = Path(__file__).resolve().parents[2] / "examples/hosts/love"
FRAMES = 10_000


def report() -> str:
    with tempfile.TemporaryDirectory() as saves:
        settings = {"XDG_DATA_HOME": saves, "LD_LIBRARY_PATH": f"{os.environ['FORESIM_BUILD']}/lib"}
        command = ["xvfb-run", "-a", "love", str(GAME), str(FRAMES)]
        printed = subprocess.check_output(command, env=os.environ | settings)
    game = json.loads(printed.splitlines()[-1])
    return (
        f"The game's thinking, over {FRAMES:,} frames: median {1e3 * game['median']:.2f} ms,"
        f" 99.9th percentile {1e3 * game['rare']:.2f} ms, longest {1e3 * game['longest']:.2f} ms\n"
        f"Its crowd keeps right: {game['right_at_first']:.0%} at first, {game['right']:.0%} at last"
        f"; its seeker found {game['found']} of {game['searches']} things"
    )
