-- The player, who follows the arrow keys. Until one is pressed, a stand-in plays, and keeps right.
local City = require("city")
local Team = require("team")
local Terrain = require("terrain")
local ffi = require("ffi")
local foresim = require("foresim")

local SIDE, SPEED = City.SIDE, 0.45
local MOVES = { { 0, -1 }, { 0, 1 }, { 1, 0 }, { -1, 0 }, { 1, -1 }, { -1, -1 }, { 1, 1 }, { -1, 1 } }

local Player = {}
Player.__index = Player

-- The stand-in's taste. The crowd never sees it.
local function keep_right(city)
    local factors = ffi.new("float[?]", #MOVES * SIDE * SIDE)
    for i = 0, #MOVES * SIDE * SIDE - 1 do
        local move = MOVES[1 + math.floor(i / SIDE / SIDE)]
        local x, y = i % SIDE, math.floor(i / SIDE) % SIDE
        local share = city:is_wall(x, y) and 0 or city:share_to_the_right(x, y, move[1], move[2])
        factors[i] = 1 + 3 * math.abs(share - 0.2)
    end
    return factors
end

function Player.new(city, context)
    local shortest = foresim.new("planner", "create_shortest", context)
    local terrain = Terrain.new(city, shortest, keep_right(city))
    local body = Team.new(terrain, 1, { city:free_cell() })
    return setmetatable({ city = city, terrain = terrain, body = body, at = body.positions }, Player)
end

local function pressed(plus, minus)
    return (love.keyboard.isDown(plus) and 1 or 0) - (love.keyboard.isDown(minus) and 1 or 0)
end

function Player:walk()
    local dx, dy = pressed("right", "left"), pressed("down", "up")
    self.is_human = self.is_human or dx ~= 0 or dy ~= 0
    if not self.is_human then
        dx, dy = self.body.directions[0], self.body.directions[1]
        if self.body:has_arrived(0) or (dx == 0 and dy == 0 and self.city:draw(1, 30) == 1) then
            self.body:head_for(self.city:free_cell())
        end
    end
    local x, y = self.at[0] + SPEED * dx, self.at[1] + SPEED * dy
    if not self.city:is_wall(x, y) then
        self.at[0], self.at[1] = x, y
    end
end

return Player
