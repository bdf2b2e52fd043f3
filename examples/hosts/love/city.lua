-- The game's map: blocks of houses, barricades that come and go, and things to find.
local ffi = require("ffi")

local SIDE, PITCH = 256, 32
local FREE, HOUSE, BARRICADE = 0, 1, 2
local MOST_BARRICADES, THINGS_OF_A_CLASS = 14, 24

local City = { SIDE = SIDE, CLASSES = { "key", "chest", "lamp" } }
City.__index = City

function City.new(seed)
    local self = setmetatable({ barricades = {}, things = {} }, City)
    self.random = love.math.newRandomGenerator(seed)
    self.cells = ffi.new("uint8_t[?]", SIDE * SIDE)
    for y = -PITCH / 2, SIDE, PITCH do
        for x = -PITCH / 2, SIDE, PITCH do
            local left, top = self:draw(3, 6), self:draw(3, 6)
            local width = PITCH - left - self:draw(3, 6) + (self:draw(1, 8) == 1 and 12 or 0)
            self:repaint({ x + left, y + top, width, PITCH - top - self:draw(3, 6) }, FREE, HOUSE)
        end
    end
    for i = 1, THINGS_OF_A_CLASS * #City.CLASSES do
        local x, y = self:free_cell()
        self.things[i] = { x = x, y = y, class = i % #City.CLASSES }
    end
    return self
end

function City:draw(low, high)
    return self.random:random(low, high)
end

function City:repaint(box, from, to)
    for y = math.max(box[2], 0), math.min(box[2] + box[4], SIDE) - 1 do
        for i = y * SIDE + math.max(box[1], 0), y * SIDE + math.min(box[1] + box[3], SIDE) - 1 do
            self.cells[i] = self.cells[i] == from and to or self.cells[i]
        end
    end
end

function City:is_wall(x, y)
    x, y = math.floor(x + 0.5), math.floor(y + 0.5)
    return x < 0 or y < 0 or x >= SIDE or y >= SIDE or self.cells[y * SIDE + x] ~= FREE
end

function City:free_cell()
    local x, y
    repeat
        x, y = self:draw(0, SIDE - 1), self:draw(0, SIDE - 1)
    until not self:is_wall(x, y)
    return x, y
end

-- How far one could walk from a cell toward (dx, dy), in cells, up to about `most`.
function City:room_toward(x, y, dx, dy, most)
    local longer = math.max(math.abs(dx), math.abs(dy))
    local stride, steps = math.sqrt(dx * dx + dy * dy) / longer, 1
    while (steps - 1) * stride < most do
        if self:is_wall(x + steps * dx / longer, y + steps * dy / longer) then
            break
        end
        steps = steps + 1
    end
    return (steps - 1) * stride
end

-- The share of a street's width that lies to the right of a walker, with row 0 at the top.
function City:share_to_the_right(x, y, dx, dy)
    local right, left = self:room_toward(x, y, -dy, dx, 12), self:room_toward(x, y, dy, -dx, 12)
    return (right + 0.5) / (right + left + 1)
end

-- Bar a street somewhere, unless `is_occupied(box)`. Returns whether the map changed.
function City:move_a_barricade(is_occupied)
    local along, across = PITCH * self:draw(0, 7) + 15, PITCH * self:draw(0, 7) + 9
    local box = self:draw(0, 1) == 0 and { along + 16, across, 2, 14 } or { across, along + 16, 14, 2 }
    if is_occupied(box) then
        return false
    end
    if #self.barricades == MOST_BARRICADES then
        self:repaint(table.remove(self.barricades, 1), BARRICADE, FREE)
    end
    table.insert(self.barricades, box)
    self:repaint(box, FREE, BARRICADE)
    return true
end

return City
