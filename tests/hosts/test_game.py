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
"""


def run_after_the_bindings_example(code, tmp_path):
    folder = ROOT / "bindings/lua"
    example = re.findall(r"^--     (.*)", (folder / "foresim.lua").read_text(), re.MULTILINE)
    script = ['local ffi, foresim = require("ffi"), require("foresim")', *example, code]
    (tmp_path / "conf.lua").write_text("\n".join([*script, "os.exit(0)"]))
    settings = {"LUA_PATH": f"{folder}/?.lua", "LD_LIBRARY_PATH": f"{BUILD}/lib"}
    return output_of("love", tmp_path, env=os.environ | settings, timeout=60).splitlines()


def test_the_lua_bindings_example_and_its_errors(tmp_path):
    route, refused, mistyped, layout, recipe = run_after_the_bindings_example(CHECKS, tmp_path)
    assert route == "ok\t6"
    assert re.match(r"conf.lua:\d+: width is 0", refused)
    assert re.match(r"conf.lua:\d+: foresim_plan_solve: bad argument #1", mistyped)
    assert layout == "xxxxxxxxx1"
    assert recipe == "noisy/1\t22\t0.75"


SHARING = """
local config = foresim.config("plan", { width = 8, height = 4 })
local terrain = foresim.new("terrain", "create", planner, config)
local first = foresim.new("plan", "create_on_terrain", terrain)
local second = foresim.new("plan", "create_on_terrain", terrain)
foresim.terrain_set_map(terrain, ffi.new("uint32_t[4]", 4, 0, 1, 3), "\\1\\1\\1", 3)
foresim.terrain_update(terrain, 0)
local x, y = ffi.new("double[1]"), ffi.new("double[1]")
print(foresim.terrain_nearest_free(terrain, 4.2, 1, math.huge, x, y), x[0], y[0])
print(foresim.terrain_line_of_sight(terrain, 1, 1, 6, 1, x) == foresim.NO_ROUTE, x[0])
terrain, planner, context = nil
collectgarbage()
for _, shared in ipairs({ first, second }) do
    foresim.plan_route(shared, 1, 1, 6, 1, foresim.ROUTE_CELLS, points, 64, count)
    print(tonumber(count[0]))
end
"""


def test_lua_plans_share_a_terrain_and_keep_it_from_the_collector(tmp_path):
    _, nearest, sight, *counts = run_after_the_bindings_example(SHARING, tmp_path)
    assert nearest.split() == ["0", "5", "1"]
    assert (sight.split()[0], round(float(sight.split()[1]), 2)) == ("true", 2.5)
    assert counts == ["7", "7"]


SEARCH = """
local named = foresim.config("predictor", { class_names = { "Sofa", ("Mug"):lower() .. 2 } })
local senses = foresim.struct("senses", {
    beam_count = 360, angle_increment = math.pi / 180, ranges = ffi.new("float[360]", 3),
    detection_count = 1, classes = ffi.new("int32_t[1]", 1),
})
collectgarbage()
local predictor = foresim.new("predictor", "create", context, named)
local mapper = foresim.new("mapper", "create", predictor, nil)
foresim.mapper_search(mapper, foresim.mapper_class_index(mapper, "Mug 2"))
local advice, seen = ffi.new("foresim_advice"), ffi.new("float[3]", 0.9, 0, 0)
senses.detections = seen
for x = 0, 0.75, 0.25 do
    senses.x, seen[2] = x, 2.5 - x
    foresim.mapper_step(mapper, senses, advice, ffi.sizeof(advice))
    senses.beam_count = 0
end
print(advice.state == foresim.MAPPER_APPROACHING, advice.goal_x)
"""


def test_a_lua_mapper_heads_for_what_it_detects(tmp_path):
    approaches, goal_x = run_after_the_bindings_example(SEARCH, tmp_path)[1].split()
    assert approaches == "true"
    assert abs(float(goal_x) - 2.5) < 0.3
