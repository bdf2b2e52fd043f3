-- Walkers who share one goal, and so one flow field.
local ffi = require("ffi")
local foresim = require("foresim")

local Team = {}
Team.__index = Team

function Team.new(terrain, size, goal)
    local self = setmetatable({ city = terrain.city, size = size, arrivals = 0 }, Team)
    self.plan = foresim.new("plan", "create_on_terrain", terrain.handle)
    self.positions = ffi.new("double[?]", 2 * size)
    self.directions = ffi.new("double[?]", 2 * size)
    for i = 0, 2 * size - 1, 2 do
        self.positions[i], self.positions[i + 1] = self.city:free_cell()
    end
    self:head_for(goal[1], goal[2])
    self:replan(0)
    return self
end

function Team:head_for(x, y)
    self.goal = { x, y }
    foresim.plan_set_goals(self.plan, ffi.new("double[2]", x, y), 2)
end

-- Returns whether the field is up to date. Until it is, the last one steers.
function Team:replan(budget)
    return foresim.plan_solve(self.plan, budget) == foresim.OK
end

function Team:steer()
    local length = 2 * self.size
    foresim.plan_sample(self.plan, self.positions, length, self.directions, length, nil, 0)
end

function Team:has_arrived(i)
    local x, y = self.positions[i] - self.goal[1], self.positions[i + 1] - self.goal[2]
    return x * x + y * y < 4
end

-- One who arrives sets out again from anywhere.
function Team:walk()
    local positions = self.positions
    for i = 0, 2 * self.size - 1, 2 do
        local speed = 0.2 + 0.2 * i / (2 * self.size)
        positions[i] = positions[i] + speed * self.directions[i]
        positions[i + 1] = positions[i + 1] + speed * self.directions[i + 1]
        if self:has_arrived(i) then
            self.arrivals = self.arrivals + 1
            positions[i], positions[i + 1] = self.city:free_cell()
        end
    end
end

-- How many of the walkers pass `test(x, y, dx, dy)`.
function Team:count(test)
    local count, at, way = 0, self.positions, self.directions
    for i = 0, 2 * self.size - 1, 2 do
        count = count + (test(at[i], at[i + 1], way[i], way[i + 1]) and 1 or 0)
    end
    return count
end

return Team
