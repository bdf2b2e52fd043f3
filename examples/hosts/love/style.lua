-- Learns the player's way of walking, one piece of their trail at a time.
local ffi = require("ffi")
local foresim = require("foresim")

local PIECE, MOST_PIECES = 64, 60 -- In poses, which lie a cell or so apart.
local LESSONS_A_RELEASE = 100

local Style = {}
Style.__index = Style

-- New weights make the terrain price every move again, so a copy learns and the crowd gets them rarely.
function Style.new(context)
    local self = setmetatable({ pieces = {}, trail = {}, lessons = 0 }, Style)
    local config = foresim.config("costs", { reach = 12 })
    self.planner = foresim.new("planner", "create_costs", context, config)
    self.student = foresim.new("planner", "create_costs", context, config)
    config = foresim.config("following", { shards = 1 })
    self.trainer = foresim.new("trainer", "create_following", self.student, config)
    self.weight_count = foresim.planner_weight_count(self.student)
    self.weights = ffi.new("float[?]", self.weight_count)
    self.run_size = ffi.new("size_t[1]", PIECE)
    return self
end

function Style:watch(x, y)
    local trail = self.trail
    if #trail > 0 and math.abs(x - trail[#trail - 1]) + math.abs(y - trail[#trail]) < 0.8 then
        return
    end
    table.insert(trail, x)
    table.insert(trail, y)
    if #trail == 2 * PIECE then
        table.insert(self.pieces, 1, ffi.new("double[?]", #trail, trail))
        self.pieces[MOST_PIECES + 1], self.trail = nil, {}
    end
end

-- One update, on the map that `plan` searches. Returns whether the crowd got new weights.
function Style:study(plan)
    local piece = self.pieces[love.math.random(math.max(#self.pieces, 1))]
    if not piece then
        return false
    end
    if foresim.trainer_follow(self.trainer, plan, piece, 2 * PIECE, self.run_size, 1) == foresim.OK then
        foresim.trainer_apply(self.trainer, 0.01)
    end
    self.lessons = self.lessons + 1
    local is_release = self.lessons % LESSONS_A_RELEASE == 0
    if is_release then
        foresim.planner_get_weights(self.student, self.weights, self.weight_count)
        foresim.planner_set_weights(self.planner, self.weights, self.weight_count)
    end
    return is_release
end

return Style
