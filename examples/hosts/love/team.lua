-- Walkers who share one goal, and so one field.
local City = require("city")
local ffi = require("ffi")
local foresim = require("foresim")

local AREA = City.SIDE * City.SIDE

local Team = {}
Team.__index = Team

-- `factors`, if given, holds a plane of costs for each move.
function Team.new(city, planner, size, goal, factors)
    local self = setmetatable({ city = city, size = size, arrivals = 0 }, Team)
    local config = { width = City.SIDE, height = City.SIDE, cost_planes = factors and 8 or 0 }
    self.plan = foresim.new("plan", "create", planner, foresim.config("plan", config))
    self.positions = ffi.new("double[?]", 2 * size)
    self.directions = ffi.new("double[?]", 2 * size)
    for i = 0, 2 * size - 1, 2 do
        self.positions[i], self.positions[i + 1] = city:free_cell()
    end
    if factors then
        foresim.plan_set_costs(self.plan, nil, factors, 8 * AREA)
    end
    self:see_the_map()
    self:head_for(goal[1], goal[2])
    self:replan(0)
    return self
end

function Team:head_for(x, y)
    self.goal = { x, y }
    foresim.plan_set_goals(self.plan, ffi.new("double[2]", x, y), 2)
end

function Team:see_the_map()
    foresim.plan_set_map(self.plan, nil, self.city.cells, AREA)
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
