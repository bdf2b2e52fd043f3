-- 1,000 walkers cross a changing city and take up the player's habits, while a seeker finds things.
--
--     love . [FRAMES [PNG]]    with FRAMES, play that many at once, report, and save a screenshot
package.path = love.filesystem.getSource() .. "/../../../bindings/lua/?.lua;" .. package.path
local City = require("city")
local Player = require("player")
local Quest = require("quest")
local Style = require("style")
local Team = require("team")
local Terrain = require("terrain")
local draw = require("view")
local foresim = require("foresim")
local school = require("school")

local GOALS = { { 16, 16 }, { 240, 16 }, { 16, 240 }, { 240, 240 } }
local TEAM_SIZE = 250
local BUDGET = 20000 -- Cell updates a frame.

local game = { frame = 0, teams = {}, everyone = {}, turn = 0, thinking = 0 }

local function count_walkers(test)
    local count = 0
    for _, team in ipairs(game.everyone) do
        count = count + team:count(test)
    end
    return count
end

local function is_occupied(box)
    local function is_inside(x, y)
        return x > box[1] - 1 and x < box[1] + box[3] and y > box[2] - 1 and y < box[2] + box[4]
    end
    return count_walkers(is_inside) > 0 or is_inside(game.quest.seeker.x, game.quest.seeker.y)
end

local function share_keeping_right()
    return count_walkers(function(x, y, dx, dy)
        return (dx ~= 0 or dy ~= 0) and game.city:share_to_the_right(x, y, dx, dy) < 0.5
    end) / (#GOALS * TEAM_SIZE + 1)
end

-- One slice of work. A stale terrain comes first, since no field on it can catch up until it has.
local function replan()
    for _, terrain in ipairs(game.terrains) do
        if terrain.is_stale then
            return terrain:update(BUDGET)
        end
    end
    if game.everyone[1 + game.turn % #game.everyone]:replan(BUDGET) then
        game.turn = game.turn + 1
    end
end

-- All that the library does in a frame: a slice of replanning or else a lesson, and then steering.
local function think(map_changed)
    for _, terrain in ipairs(map_changed and game.terrains or {}) do
        terrain:see_the_map()
    end
    if game.frame % 3 ~= 0 then
        replan()
    elseif game.style:study(game.teams[1].plan) then
        game.streets.is_stale = true
    end
    for _, team in ipairs(game.everyone) do
        team:steer()
    end
    game.quest:step()
end

local function play_a_frame()
    game.frame = game.frame + 1
    local map_changed = game.frame % 60 == 0 and game.city:move_a_barricade(is_occupied)
    local began = love.timer.getTime()
    think(map_changed)
    game.thinking = love.timer.getTime() - began
    for _, team in ipairs(game.teams) do
        team:walk()
    end
    game.player:walk()
    game.style:watch(game.player.at[0], game.player.at[1])
end

local CAPTION = "You are black: walk with the arrow keys, and the crowd will learn your habits. "
    .. "Until you do, a stand-in keeps right.\n\n"
    .. "Lessons: %d\nKeeping right: %.0f%% of the crowd\nThinking: %.2f ms in this frame\n\n"
    .. "The seeker is red, and wants a %s. It has found %d of %d things. "
    .. "Below are its map, where it imagines success, and its plan."

local function caption()
    local quest = game.quest
    return CAPTION:format(game.style.lessons, 100 * share_keeping_right(), 1000 * game.thinking,
        City.CLASSES[1 + quest.seeker.target], quest.found, quest.searches)
end

local function save_screenshot(path)
    local canvas, file = love.graphics.newCanvas(), assert(io.open(path, "wb"))
    canvas:renderTo(love.draw)
    assert(file:write(canvas:newImageData():encode("png"):getString()) and file:close())
end

local function report(frames)
    local arrivals, in_walls, right_at_first, seconds = 0, 0, 0, {}
    for frame = 1, frames do
        play_a_frame()
        seconds[frame] = game.thinking
        right_at_first = frame == 250 and share_keeping_right() or right_at_first
        in_walls = in_walls + count_walkers(function(x, y)
            return game.city:is_wall(x, y)
        end)
    end
    for _, team in ipairs(game.teams) do
        arrivals = arrivals + team.arrivals
    end
    table.sort(seconds)
    print(('{"arrivals": %d, "in_walls": %d, "barricades": %d, "right_at_first": %f, "right": %f, '
        .. '"searches": %d, "found": %d, "median": %f, "rare": %f, "longest": %f}'):format(
        arrivals, in_walls, #game.city.barricades, right_at_first, share_keeping_right(),
        game.quest.searches, game.quest.found,
        seconds[math.ceil(frames / 2)], seconds[math.ceil(0.999 * frames)], seconds[frames]))
end

function love.load(arguments)
    if arguments[1] then -- Nobody is there to close a window.
        love.errorhandler = function(message)
            io.stderr:write(debug.traceback(message), "\n")
            os.exit(1)
        end
    end
    love.math.setRandomSeed(0)
    local context = foresim.new("context", "create", nil)
    game.city, game.style = City.new(1), Style.new(context)
    game.streets = Terrain.new(game.city, game.style.planner)
    for i, goal in ipairs(GOALS) do
        game.teams[i] = Team.new(game.streets, TEAM_SIZE, goal)
        game.everyone[i] = game.teams[i]
    end
    game.player = Player.new(game.city, context)
    table.insert(game.everyone, game.player.body)
    game.terrains = { game.streets, game.player.terrain }
    game.quest = Quest.new(game.city, school(context))
    if arguments[1] then
        report(tonumber(arguments[1]))
        if arguments[2] then
            save_screenshot(arguments[2])
        end
        love.event.quit()
    end
end

love.update = play_a_frame

function love.draw()
    draw(game, caption())
end
