-- Trains the seeker's mapper in other cities. A finished game would ship the file instead.
local City = require("city")
local Seeker = require("seeker")
local ffi = require("ffi")
local foresim = require("foresim")

local SLOTS, BATCHES, FILE = 16, 300, "seeker.safetensors"

local function play_batch(trainer, city, spread)
    local seen = ffi.new(ffi.typeof("$[?]", Seeker.Observation), SLOTS)
    local allowed = ffi.new("uint8_t[?]", SLOTS * Seeker.ACTIONS)
    local actions, running = ffi.new("int32_t[?]", SLOTS), ffi.new("uint32_t[1]")
    local rewards, outcomes = ffi.new("float[?]", SLOTS), ffi.new("uint8_t[?]", SLOTS)
    local seekers = {}
    for i = 0, SLOTS - 1 do
        seekers[i] = Seeker.new(city, spread)
    end
    while true do
        for i = 0, SLOTS - 1 do
            if actions[i] ~= foresim.NO_ACTION then
                seekers[i]:observe(seen[i], allowed + i * Seeker.ACTIONS)
            end
        end
        foresim.trainer_act(trainer, ffi.cast("float *", seen), SLOTS * Seeker.OBSERVATION_SIZE,
            allowed, SLOTS * Seeker.ACTIONS, actions, SLOTS, running)
        if running[0] == 0 then
            return
        end
        for i = 0, SLOTS - 1 do
            if actions[i] ~= foresim.NO_ACTION then
                outcomes[i] = seekers[i]:step(actions[i])
                rewards[i] = outcomes[i] == foresim.SUCCESS and 5 or 0
            end
        end
        foresim.trainer_record(trainer, rewards, outcomes, SLOTS)
    end
end

local function train(policy)
    local trainer = foresim.new("trainer", "create_actor_critic", policy, foresim.config("actor_critic", {
        slots = SLOTS, max_steps = Seeker.MAX_STEPS, discount = 0.99, entropy_weight = 0.01, haste = 0.12,
    }))
    for batch = 0, BATCHES - 1 do
        -- It must learn where to stop before a long search can ever pay.
        play_batch(trainer, City.new(1000 + batch), 5 + math.floor(25 * (batch / BATCHES) ^ 2))
        foresim.trainer_backward(trainer)
        foresim.trainer_apply(trainer, foresim.learning_rate(0.005, batch, batch, BATCHES))
    end
end

-- The trained policy. It passes through memory, since a game's files may lie in an archive.
return function(context)
    local bytes = love.filesystem.read(FILE)
    if bytes then
        return foresim.new("policy", "load", context, bytes, #bytes)
    end
    print("Training the seeker, once")
    local policy, size = Seeker.new_policy(context), ffi.new("size_t[1]")
    train(policy)
    foresim.policy_save(policy, nil, 0, size)
    bytes = ffi.new("char[?]", size[0])
    foresim.policy_save(policy, bytes, size[0], size)
    love.filesystem.write(FILE, ffi.string(bytes, size[0]))
    return policy
end
