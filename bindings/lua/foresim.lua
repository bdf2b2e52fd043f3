-- libforesim for LuaJIT. Each C name is here without its prefix, and an error is raised.
--
--     local context = foresim.new("context", "create", nil)
--     local planner = foresim.new("planner", "create_shortest", context)
--     local plan = foresim.new("plan", "create", planner, foresim.config("plan", { width = 8, height = 4 }))
--     local points, count = ffi.new("double[64]"), ffi.new("size_t[1]")
--     local status = foresim.plan_route(plan, 1, 1, 6, 1, foresim.ROUTE_CELLS, points, 64, count)
--     print(foresim.status_name(status), tonumber(count[0]))
local ffi = require("ffi")
local results = require("foresim_abi")
local library = ffi.load("libforesim")

local foresim = {}
local kept_by = setmetatable({}, { __mode = "k" }) -- A struct does not keep what it points at alive.

-- An error is blamed on the caller of whichever function here made the call.
local function call(name, ...)
    local fits, result = pcall(library["foresim_" .. name], ...)
    if not fits then
        error("foresim_" .. name .. ": " .. result, 3)
    elseif results[name] == "status" and result < 0 then
        error(ffi.string(library.foresim_last_error()), 3)
    elseif results[name] == "text" then
        return result ~= nil and ffi.string(result) or nil
    end
    return result
end

-- A foresim_<kind> with its defaults, and then `fields`, whose strings and arrays it keeps alive.
-- `class_names` may be a table of strings, which also sets `class_count`.
function foresim.struct(kind, fields)
    local struct, kept = ffi.new("foresim_" .. kind), {}
    call(kind .. "_init", struct, ffi.sizeof(struct))
    kept_by[struct] = kept
    for name, value in pairs(fields or {}) do
        if name == "class_names" and type(value) == "table" then
            kept.names, struct.class_count = { unpack(value) }, #value
            value = ffi.new("const char *[?]", #value, value)
        end
        struct[name], kept[name] = value, value
    end
    return struct
end

-- The same for a foresim_<kind>_config.
function foresim.config(kind, fields)
    return foresim.struct(kind .. "_config", fields)
end

-- The handle that foresim_<kind>_<how> makes. The collector destroys it, unless you do so first.
function foresim.new(kind, how, ...)
    local made, count, arguments = ffi.new("foresim_" .. kind .. "*[1]"), select("#", ...), { ... }
    arguments[count + 1] = made
    call(kind .. "_" .. how, unpack(arguments, 1, count + 1))
    return ffi.gc(made[0], library["foresim_" .. kind .. "_destroy"])
end

local function bind(name)
    if name:find("^%u") then
        return library["FORESIM_" .. name]
    end
    return function(...)
        if name:find("_destroy$") and ... ~= nil then
            ffi.gc(..., nil)
        end
        return (call(name, ...))
    end
end

return setmetatable(foresim, {
    __index = function(_, name)
        foresim[name] = bind(name)
        return foresim[name]
    end,
})
