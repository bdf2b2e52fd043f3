-- Draws the city, and beside it the seeker's mind.
local City = require("city")
local Seeker = require("seeker")
local ffi = require("ffi")
local foresim = require("foresim")

local graphics = love.graphics
local SIDE, MIND = City.SIDE, Seeker.MAP_SIZE
local GROUND = { [0] = { 0.96, 0.96, 0.94 }, { 0.72, 0.74, 0.78 }, { 0.1, 0.1, 0.1 } }
local TEAMS = { { 0, 0.45, 0.7 }, { 0.9, 0.5, 0 }, { 0, 0.6, 0.45 }, { 0.8, 0.35, 0.65 } }
local layers = ffi.new(("float[3][%d]"):format(MIND * MIND))

local function draw_cells(side, x, y, scale, colour_of)
    local pixels = love.image.newImageData(side, side)
    pixels:mapPixel(colour_of)
    local image = graphics.newImage(pixels)
    image:setFilter("nearest")
    graphics.setColor(1, 1, 1)
    graphics.draw(image, x, y, 0, scale)
    image:release()
    pixels:release()
end

local function mark(mode, x, y, radius, colour)
    graphics.setColor(colour)
    graphics.circle(mode, 3 * x + 1.5, 3 * y + 1.5, radius, 12)
end

local function draw_mind(agent)
    for i, what in ipairs({ foresim.AGENT_GROUND, foresim.AGENT_HEAT, foresim.AGENT_ROUTE }) do
        foresim.agents_read(agent, 0, what, layers[i - 1], MIND * MIND)
    end
    draw_cells(MIND, 3 * SIDE, 3 * SIDE - 2 * MIND, 2, function(x, y)
        local i = (MIND - 1 - y) * MIND + x
        if layers[2][i] > 0 then
            return 0, 0.45, 0.9
        elseif layers[1][i] > 0 then
            return 1, 0.8 * (1 - layers[1][i]), 0
        end
        return unpack(GROUND[layers[0][i] == 0 and 0 or layers[0][i] < 0 and 1 or 2])
    end)
end

return function(game, caption)
    graphics.clear(1, 1, 1)
    draw_cells(SIDE, 0, 0, 3, function(x, y)
        return unpack(GROUND[game.city.cells[y * SIDE + x]])
    end)
    for t, team in ipairs(game.teams) do
        mark("line", team.goal[1], team.goal[2], 10, TEAMS[t])
        for i = 0, 2 * team.size - 1, 2 do
            mark("fill", team.positions[i], team.positions[i + 1], 2.5, TEAMS[t])
        end
    end
    local seeker = game.quest.seeker
    mark("fill", game.player.at[0], game.player.at[1], 6, { 0, 0, 0 })
    mark("fill", seeker.x, seeker.y, 6, { 0.9, 0, 0 })
    for _, thing in ipairs(game.city.things) do
        mark("line", thing.x, thing.y, thing.class == seeker.target and 4 or 0, { 0.9, 0, 0 })
    end
    draw_mind(game.quest.agent)
    graphics.setColor(0, 0, 0)
    graphics.printf(caption, 3 * SIDE + 14, 14, 2 * MIND - 28)
end
