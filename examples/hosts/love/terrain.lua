-- The city's walls with the cost of each move. Every team that walks by these costs shares it.
local City = require("city")
local foresim = require("foresim")

local AREA = City.SIDE * City.SIDE

local Terrain = {}
Terrain.__index = Terrain

-- `factors`, if given, holds a plane of costs for each move.
function Terrain.new(city, planner, factors)
    local self = setmetatable({ city = city }, Terrain)
    local config = { width = City.SIDE, height = City.SIDE, cost_planes = factors and 8 or 0 }
    self.handle = foresim.new("terrain", "create", planner, foresim.config("plan", config))
    if factors then
        foresim.terrain_set_costs(self.handle, nil, factors, 8 * AREA)
    end
    self:see_the_map()
    self:update(0)
    return self
end

function Terrain:see_the_map()
    foresim.terrain_set_map(self.handle, nil, self.city.cells, AREA)
    self.is_stale = true
end

function Terrain:update(budget)
    self.is_stale = foresim.terrain_update(self.handle, budget) ~= foresim.OK
end

return Terrain
