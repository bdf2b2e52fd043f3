-- The seeker in the game: one search after another.
local Seeker = require("seeker")
local ffi = require("ffi")
local foresim = require("foresim")

local Quest = {}
Quest.__index = Quest

function Quest.new(city, policy)
    local self = setmetatable({ city = city, searches = 0, found = 0 }, Quest)
    self.agent = foresim.new("agents", "create", policy, foresim.config("agents"))
    self.seen, self.action = Seeker.Observation(), ffi.new("int32_t[1]")
    self.allowed = ffi.new("uint8_t[?]", Seeker.ACTIONS)
    self.seeker = Seeker.new(city, city.SIDE)
    return self
end

function Quest:step()
    self.seeker:observe(self.seen, self.allowed)
    foresim.agents_act(self.agent, ffi.cast("float *", self.seen), Seeker.OBSERVATION_SIZE,
        self.allowed, Seeker.ACTIONS, self.action, 1)
    local outcome = self.seeker:step(self.action[0])
    if outcome ~= foresim.RUNNING then
        self.searches = self.searches + 1
        self.found = self.found + (outcome == foresim.SUCCESS and 1 or 0)
        self.seeker = Seeker.new(self.city, self.city.SIDE)
        foresim.agents_reset(self.agent, 0, self.searches)
    end
end

return Quest
