"""The LÖVE game, on a virtual display."""

import json
import os
import re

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


CHECKS = """
local function failure(...) return select(2, pcall(...)) end
print(failure(function() foresim.new("plan", "create", planner, foresim.config("plan")) end))
print(failure(function() foresim.plan_solve({}, 0) end))
local config = foresim.config("policy", { layout = ("x"):rep(9) .. 1 })
foresim.plan_destroy(plan)
plan = nil
collectgarbage()
for i = 1, 999 do local _ = ("y"):rep(9) .. i % 10 end
print(ffi.string(config.layout))
local recipe, network = ffi.new("foresim_recipe"), foresim.config("policy")
foresim.recipe_preset("org", "noisy", nil, recipe, ffi.sizeof(recipe))
local curriculum = foresim.new("curriculum", "create", context, recipe, nil, 0)
foresim.curriculum_policy_config(curriculum, network, ffi.sizeof(network))
print(ffi.string(network.layout), network.detection_count, foresim.learning_rate(1, 49, 1, 4))
os.exit(0)
"""


def test_the_lua_bindings_example_and_its_errors(tmp_path):
    folder = ROOT / "bindings/lua"
    example = re.findall(r"^--     (.*)", (folder / "foresim.lua").read_text(), re.MULTILINE)
    script = ['local ffi, foresim = require("ffi"), require("foresim")', *example, CHECKS]
    (tmp_path / "conf.lua").write_text("\n".join(script))
    settings = {"LUA_PATH": f"{folder}/?.lua", "LD_LIBRARY_PATH": f"{BUILD}/lib"}
    route, refused, mistyped, layout, recipe = output_of(
        "love", tmp_path, env=os.environ | settings, timeout=60
    ).splitlines()
    assert route == "ok\t6"
    assert re.match(r"conf.lua:\d+: width is 0", refused)
    assert re.match(r"conf.lua:\d+: foresim_plan_solve: bad argument #1", mistyped)
    assert layout == "xxxxxxxxx1"
    assert recipe == "noisy/1\t22\t0.75"
