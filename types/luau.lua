---@meta _
--# selene: allow(unused_variable)
-- What the sandbox has beyond Lua 5.4's library.

---Loads a library, as `"NAME"` or `"MOD:NAME"`, from this mod or one that it depends on. The result is frozen.
---@param name string
---@return unknown
function require(name) end

---Like `type`, but names a handle: "object", "logic", "place", "message" or "part" (a field's record or list).
---@param value any
---@return string
function typeof(value) end

---The index of a value in a list, or nil.
---@param list any[]
---@param value any
---@param start? integer
---@return integer?
function table.find(list, value, start) end

---A shallow copy of a table, or a deep copy of a field's record or list.
---@generic T: table
---@param value T
---@return T
function table.clone(value) end

---Removes every entry.
---@param value table
function table.clear(value) end

---A list of `count` copies of a value.
---@generic T
---@param count integer
---@param value? T
---@return T[]
function table.create(count, value) end

---Makes a table read-only.
---@generic T: table
---@param value T
---@return T
function table.freeze(value) end

---Whether a table is read-only.
---@param value table
---@return boolean
function table.isfrozen(value) end

---The nearest number from `low` to `high`.
---@param number number
---@param low number
---@param high number
---@return number
function math.clamp(number, low, high) end

---The nearest whole number, with halves away from 0.
---@param number number
---@return integer
function math.round(number) end

---One of -1, 0 and 1.
---@param number number
---@return integer
function math.sign(number) end

---The pieces between separators.
---@param text string
---@param separator? string "," by default.
---@return string[]
function string.split(text, separator) end
