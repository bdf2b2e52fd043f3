-- libforesim for LuaJIT. Each C name is here without its prefix, and an error is raised.
--
--     local context = foresim.new("context", "create", nil)
--     local planner = foresim.new("planner", "create_shortest", context)
--     local plan = foresim.new("plan", "create", planner, foresim.config("plan", {width = 8, height = 4}))
--     foresim.plan_set_trip(plan, 1, 1, 6, 1)
local ffi = require("ffi")
local returns_status = require("foresim_abi")
local library = ffi.load("libforesim")

local foresim = {}

local function check(status)
    if status < 0 then
        error(ffi.string(library.foresim_last_error()), 2)
    end
    return status
end

-- A foresim_<kind>_config with its defaults, and then `fields`. Keep any string in it alive.
function foresim.config(kind, fields)
    local config = ffi.new("foresim_" .. kind .. "_config")
    foresim[kind .. "_config_init"](config, ffi.sizeof(config))
    for name, value in pairs(fields or {}) do
        config[name] = value
    end
    return config
end

-- The handle that foresim_<kind>_<how> makes. The collector destroys it.
function foresim.new(kind, how, ...)
    local made, count, arguments = ffi.new("foresim_" .. kind .. "*[1]"), select("#", ...), { ... }
    arguments[count + 1] = made
    foresim[kind .. "_" .. how](unpack(arguments, 1, count + 1))
    return ffi.gc(made[0], library["foresim_" .. kind .. "_destroy"])
end

return setmetatable(foresim, {
    __index = function(_, name)
        local found = library[(name:find("^%u") and "FORESIM_" or "foresim_") .. name]
        foresim[name] = returns_status[name] and function(...)
            return check(found(...))
        end or found
        return foresim[name]
    end,
})
