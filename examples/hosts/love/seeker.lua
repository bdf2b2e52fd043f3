-- A character's body and senses, for a mapper. It knows the city only by what it sees.
local City = require("city")
local ffi = require("ffi")
local foresim = require("foresim")

local CELL, RAYS, RANGE, SIGHT, REACH = 0.25, 17, 14, 30, 5 -- A cell in metres; the rest in cells.
local AHEAD, LEFT, RIGHT, DONE = 0, 1, 2, 3
local CLASSES, EIGHTH = #City.CLASSES, math.pi / 4

local Seeker = { ACTIONS = 4, MAX_STEPS = 300, MAP_SIZE = 160 }
Seeker.__index = Seeker

-- As policy.h lays it out.
Seeker.Observation = ffi.typeof(
    "struct { float boxes[$][5], ranges[$], ahead, right, turned, pitch, goal[$]; }",
    CLASSES, RAYS, CLASSES
)
Seeker.OBSERVATION_SIZE = ffi.sizeof(Seeker.Observation) / ffi.sizeof("float")

function Seeker.new_policy(context)
    return foresim.new("policy", "create", context, foresim.config("policy", {
        layout = "city/1",
        observation_size = Seeker.OBSERVATION_SIZE,
        goal_size = CLASSES,
        action_count = Seeker.ACTIONS,
        encoder_size = 32, state_size = 32, head_size = 32,
        map_size = Seeker.MAP_SIZE,
        cell_millimetres = 1000 * CELL,
        ray_count = RAYS,
        range_millimetres = 1000 * CELL * RANGE,
    }))
end

-- It starts within `spread` cells of some thing, and wants one of that class.
function Seeker.new(city, spread)
    local thing = city.things[city:draw(1, #city.things)]
    local self = { city = city, target = thing.class, heading = 0, steps = 0, moved = 0, turned = 0 }
    repeat
        self.x, self.y = thing.x + city:draw(-spread, spread), thing.y + city:draw(-spread, spread)
    until not city:is_wall(self.x, self.y)
    return setmetatable(self, Seeker)
end

-- The distance to the nearest thing of a class that is in view, and its place across the view.
function Seeker:look_for(class)
    local nearest, across = math.huge, 0
    local sin, cos = math.sin(self.heading * EIGHTH), math.cos(self.heading * EIGHTH)
    for _, thing in ipairs(self.city.things) do
        local dx, dy = thing.x - self.x, thing.y - self.y
        local ahead, right = dx * sin - dy * cos, dx * cos + dy * sin
        if thing.class == class and ahead < SIGHT and math.abs(right) < ahead then
            local cells = math.sqrt(dx * dx + dy * dy)
            if cells < nearest and self.city:room_toward(self.x, self.y, dx, dy, cells) > cells - 0.1 then
                nearest, across = cells, right / ahead
            end
        end
    end
    return nearest, across
end

-- Stopping is masked while the target is out of view, which saves learning that.
function Seeker:observe(seen, allowed)
    ffi.fill(seen, ffi.sizeof(Seeker.Observation))
    for class = 0, CLASSES - 1 do
        local cells, across = self:look_for(class)
        if cells < math.huge then
            local box, size = seen.boxes[class], 0.6 * math.sqrt(1 + across * across) / cells
            box[0], box[1], box[3], box[4] = 1, across, size, size
        end
    end
    for ray = 0, RAYS - 1 do
        local angle = (self.heading - 2 + 4 * ray / (RAYS - 1)) * EIGHTH
        local cells = self.city:room_toward(self.x, self.y, math.sin(angle), -math.cos(angle), RANGE)
        seen.ranges[ray] = CELL * math.min(cells, RANGE)
    end
    seen.ahead, seen.turned, seen.goal[self.target] = self.moved, self.turned, 1
    allowed[AHEAD], allowed[LEFT], allowed[RIGHT], allowed[DONE] = 1, 1, 1, seen.boxes[self.target][0]
end

function Seeker:step(action)
    if action == DONE then
        return self:look_for(self.target) <= REACH and foresim.SUCCESS or foresim.FAILURE
    end
    local dx = math.floor(0.5 + math.sin(self.heading * EIGHTH))
    local dy = math.floor(0.5 - math.cos(self.heading * EIGHTH))
    local turn = action == RIGHT and 1 or action == LEFT and -1 or 0
    self.moved, self.turned, self.heading = 0, turn * EIGHTH, self.heading + turn
    if action == AHEAD and not self.city:is_wall(self.x + dx, self.y + dy) then
        self.x, self.y, self.moved = self.x + dx, self.y + dy, CELL * math.sqrt(dx * dx + dy * dy)
    end
    self.steps = self.steps + 1
    return self.steps < Seeker.MAX_STEPS and foresim.RUNNING or foresim.TIMEOUT
end

return Seeker
