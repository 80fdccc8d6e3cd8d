-- Makes the console's globals. A name that nothing else has is an object's id.

---@type table<string, any>, table<string, function>
local ordinary, natives = ...

---@param value any
---@return string[]
local function members(value)
  if type(value) ~= "table" then return natives.members(value) end
  local names = {}
  for key in pairs(value) do
    names[#names + 1] = type(key) == "string" and key or nil
  end
  return names
end

---@param value any
---@return string
local function describe(value)
  local is_data, text = pcall(natives.describe, value)
  if is_data then return text end
  return type(value) == "table" and "{ " .. table.concat(members(value), ", ") .. " }" or type(value)
end

local own = { __members = members }

---@param ... any
---@return string
function own.__show(...)
  local lines = {}
  for index = 1, select("#", ...) do
    lines[index] = describe((select(index, ...)))
  end
  return table.concat(lines, "\t")
end

---@param _ table
---@param name string
---@return any
local function index(_, name) return ordinary[name] or natives.object(name) end

return setmetatable(own, { __index = index })
