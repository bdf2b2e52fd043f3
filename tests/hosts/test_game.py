"""The LÖVE game, on a virtual display."""

import json
import os

from commands import output_of
from matplotlib.image import imread
from paths import BUILD, ROOT


def test_the_crowd_learns_and_the_seeker_finds(tmp_path):
    def play(*arguments):
        settings = {"XDG_DATA_HOME": str(tmp_path), "LD_LIBRARY_PATH": f"{BUILD}/lib"}
        command = ["xvfb-run", "-a", "love", ROOT / "examples/hosts/love", *arguments]
        return output_of(*command, env=os.environ | settings, timeout=900).splitlines()

    training, report = play("5000", tmp_path / "game.png")
    game = json.loads(report)
    assert training.startswith("Training")
    assert game["arrivals"] > 4000
    assert (game["in_walls"], game["barricades"]) == (0, 14)
    assert game["right_at_first"] < 0.6 < 0.75 < game["right"]
    assert game["found"] > 0.6 * game["searches"] > 10
    assert imread(tmp_path / "game.png").std() > 0.1
    assert len(play("1")) == 1  # The seeker was kept.
