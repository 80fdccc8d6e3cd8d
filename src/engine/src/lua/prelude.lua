-- Builds the sandbox's globals, once, before they are frozen. Returns what makes each file's environment.

---@class Host
---@field world table<string, function>
---@field game table<string, function>
---@field properties table<string, fun(): any>
---@field copy fun(part: userdata): table A deep copy, in plain tables.
---@field open fun(part: userdata): table A shallow copy, whose records and lists still write through.
---@field assign fun(part: userdata, value: table)
---@field keys fun(of: table): any[] Sorted.
---@field unknown fun(kind: string, name: string, known: string[]): string
---@field find_library fun(user: string, name: string): string?, string?
---@field isolated fun(load: function, key: string, name: string): boolean, any `pcall`, with no world.
---@field write fun(line: string)

---@type Host, table<string, any>, table<string, function>
local host, loaded, loaders = ...
-- selene: allow(global_usage)
---@type table<string, any>, table<string, any>, table<string, any>
local globals, tables, maths = _G, table, math
local freeze, line_of, any_next = tables.freeze, globals.debug.info, next

---Makes a misspelt member an error with a suggestion.
---@param kind string
---@param members table<string, any>
---@param properties? table<string, fun(): any>
---@return table
local function strict(kind, members, properties)
  properties = properties or {}
  ---@param _ table
  ---@param name any
  ---@return any
  local function index(_, name)
    if properties[name] then return properties[name]() end
    local known = host.keys(members)
    for _, property in ipairs(host.keys(properties)) do
      known[#known + 1] = property
    end
    error(host.unknown(kind, tostring(name), known))
  end
  return freeze(setmetatable(members, freeze { __index = index, strict = true }))
end

local query = host.world.query

---Makes a misspelt column an error too.
---@param ... any
---@return table[]
function host.world.query(...)
  local rows, columns = query(...)
  local row_type = {}
  function row_type.__index(_, name)
    if type(name) == "string" and not tables.find(columns, name) then error(host.unknown("column", name, columns)) end
  end
  for index = 1, #rows do
    setmetatable(rows[index], row_type)
  end
  return rows
end

globals.world = strict("member of `world`", host.world)
globals.game = strict("member of `game`", host.game, host.properties)

-- Declarations

local serial = 0

---Any name makes a field, so that a misspelt one does not hide the file's other faults.
---@param _ table
---@param kind string
---@return function
local function constructor(_, kind)
  ---@param options? table|string
  ---@return table
  return function(options)
    if kind == "semantic" and type(options) == "string" then options = { semantic = options } end
    if type(options or {}) ~= "table" then error(("write `field.%s { … }`"):format(kind)) end
    serial = serial + 1
    local declared = { kind = kind, serial = serial, line = line_of(2, "l") }
    for key, value in
      pairs(options --[[@as table?]] or {})
    do
      if kind == "list" and key == 1 then
        declared.of = value
      elseif
        type(key) == "number"
        or kind == "record" and type(value) == "table" and type(value.serial) == "number" and value.line
      then
        declared.of = declared.of or {}
        declared.of[key] = value
      else
        declared[key] = value
      end
    end
    return declared
  end
end
globals.field = freeze(setmetatable({}, freeze { __index = constructor }))

---@param declaration table
---@return table
function globals.logic(declaration)
  if type(declaration) ~= "table" then error "write `logic { … }`" end
  return { logic = declaration, line = line_of(2, "l") }
end

-- Libraries

local loading = {}

---@param container table
---@param sealed table<table, true>
local function seal(container, sealed)
  if sealed[container] then return end
  sealed[container] = true
  local metatable = getmetatable(container)
  if metatable ~= nil and type(metatable) ~= "table" and not tables.isfrozen(container) then
    error "a library's tables cannot hide their metatables"
  end
  if not tables.isfrozen(container) then freeze(container) end
  if type(metatable) == "table" then seal(metatable, sealed) end
  for key, value in any_next, container do
    if type(key) == "table" then seal(key, sealed) end
    if type(value) == "table" then seal(value, sealed) end
  end
end

---@param key string
---@param name string
---@return any
local function load_library(key, name)
  loading[key] = true
  local library = loaded[key] or loaders[key]() or false
  -- Other mods share it, and state kept in it would not be saved.
  if type(library) == "table" then
    if not tables.isfrozen(library) and not getmetatable(library) then
      strict(("member of `%s`"):format(name), library)
    end
    seal(library, {})
  end
  return library
end

local ready = {}

---@param user string The mod that asks.
---@param name string
---@return any
local function require_for(user, name)
  local key, why = host.find_library(user, tostring(name))
  if not key then error(why) end
  if ready[key] == nil then
    if not (loaded[key] or loaders[key]) then error(("unknown library `%s`"):format(name)) end
    if loading[key] then error(("the library `%s` requires itself, in a circle"):format(name)) end
    local ok, library = host.isolated(load_library, key, name)
    loading[key] = nil
    if not ok then error(library, 0) end
    ready[key] = library
  end
  return ready[key]
end

-- These do all their work in one step, where nothing could stop them.

---@type table<string, any>
local strings = string
for name in ("find gmatch gsub match split"):gmatch "%a+" do
  local search = strings[name]
  strings[name] = function(text, pattern, ...)
    if type(text) == "string" and type(pattern) == "string" and #text * #pattern > 2 ^ 26 then
      error "the text is too long to search for this: their lengths multiplied may be 67,108,864"
    end
    return search(text, pattern, ...)
  end
end

local sort = tables.sort

---Luau's own comparison takes no steps.
---@param list table
---@param precedes? fun(a: any, b: any): boolean
function tables.sort(list, precedes)
  if precedes == nil then
    sort(list, function(a, b) return a < b end)
  elseif type(precedes) == "function" and line_of(precedes, "s") == "[C]" then
    sort(list, function(a, b) return precedes(a, b) end)
  else
    sort(list, precedes)
  end
end

local move = tables.move

---@param from table
---@param first integer
---@param last integer
---@param ... any
---@return table
function tables.move(from, first, last, ...)
  if
    (tonumber(last) or 0) - (tonumber(first) or 0) >= 2 ^ 24
    or math.abs(tonumber(first) or 0) >= 2 ^ 31
    or math.abs(tonumber(last) or 0) >= 2 ^ 31
  then
    error "`table.move` moves 16,777,216 values at most"
  end
  return move(from, first, last, ...)
end

-- A field's records and lists are userdata that write through. These let them pass for tables.

---@param value any
---@return any
local function opened(value) return globals.typeof(value) == "part" and host.open(value) or value end

for _, name in ipairs { "concat", "find", "unpack" } do
  local read = tables[name]
  tables[name] = function(list, ...) return read(opened(list), ...) end
end
globals.unpack = tables.unpack

for _, name in ipairs { "insert", "remove", "sort", "clear" } do
  local change = tables[name]
  tables[name] = function(list, ...)
    if globals.typeof(list) ~= "part" then return change(list, ...) end
    local items = host.copy(list)
    local result = change(items, ...)
    host.assign(list, items)
    return result
  end
end

local clone, plain_ipairs = tables.clone, ipairs

---@param value any
---@return table
function tables.clone(value) return globals.typeof(value) == "part" and host.copy(value) or clone(value) end

---@param list any
---@return function, any, integer
function globals.ipairs(list) return plain_ipairs(opened(list)) end

-- Luau's own order depends on addresses, so a replay could differ. These go by sorted keys.

---@param of any
---@return fun(): any, any
function globals.pairs(of)
  of = opened(of)
  local keys, position = host.keys(of), 0
  return function()
    repeat
      position = position + 1
    until keys[position] == nil or rawget(of, keys[position]) ~= nil
    if keys[position] ~= nil then return keys[position], rawget(of, keys[position]) end
  end
end

---What `for k, v in t do` goes through.
---@param over any
---@param ... any
---@return any iterator
---@return any ...
function globals.__ordered(over, ...)
  local metatable = type(over) == "table" and getmetatable(over)
  local has_own_way = type(metatable) == "table" and (rawget(metatable, "__iter") or rawget(metatable, "__call"))
  if globals.typeof(over) == "part" or type(over) == "table" and not has_own_way then return pairs(over) end
  return over, ...
end

---@param of any
---@param key? any
---@return any key
---@return any value
function globals.next(of, key)
  of = opened(of)
  local probe = of
  -- The key may have been cleared since it was returned, which Lua allows.
  if key ~= nil and rawget(of, key) == nil then
    probe = clone(of)
    rawset(probe, key, true)
  end
  local keys = host.keys(probe)
  local following = keys[key == nil and 1 or tables.find(keys, key) + 1]
  if following == nil then return nil end
  return following, rawget(of, following)
end

---The game's dice, not the clock's.
---@param low? integer
---@param high? integer
---@return number
function maths.random(low, high)
  if not low then return host.world.random(0, 2 ^ 53 - 1) / 2 ^ 53 end
  return host.world.random(high and low or 1, high or low)
end

---@param ... any
function globals.print(...)
  local words = {}
  for index = 1, select("#", ...) do
    words[index] = tostring((select(index, ...)))
  end
  host.write(tables.concat(words, "\t"))
end

maths.randomseed = nil
for name in ("collectgarbage debug gcinfo getfenv loadstring newproxy require setfenv"):gmatch "%a+" do
  globals[name] = nil
end

local inherit = freeze { __index = globals, __metatable = false }

---@param user string The name of the file's mod.
---@return table
return function(user)
  ---@param name string
  ---@return any
  local function require(name) return require_for(user, name) end
  return setmetatable({ require = require }, inherit)
end
