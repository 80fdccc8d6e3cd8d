---@meta _
--# selene: allow(unused_variable, incorrect_standard_library_use)
-- The `world` global.

---The objects and the map.
world = {}

---What to spawn. Any other key sets the semantic of that name.
---@class Spawn
---@field id? string Made up if it is left out.
---@field template? Who The object to inherit from.
---@field at? Where Where it stands.
---@field active? boolean False unless set.
---@field logics? (string|table)[]|table<string, Values> As in `{ "forge", { "tollgate", toll = 5 } }`.
---@field [string] any

---The object with this id, if it exists.
---@param id string
---@return Object?
function world.get(id) end

---Makes an object, whose Logics hear `added`.
---@param spec? Spawn
---@return Object
function world.spawn(spec) end

---Runs a `SELECT` over Logics. Each row is keyed by column name.
---@param sql string
---@param params? Values The value of each `:name`.
---@return Values[]
function world.query(sql, params) end

---Delivers a message to every object that has opted in, and returns it as the handlers left it.
---@param name string
---@param fields? Values
---@return Message
function world.broadcast(name, fields) end

---Sends `update` to the active objects, and delivers the delayed messages that fall due.
---@param count? integer 1 by default.
function world.tick(count) end

---Rolls the game's dice. Both ends are included.
---@param low integer
---@param high integer
---@return integer
function world.random(low, high) end

---Fixes the next rolls, for tests. It is an error in a handler.
---@param rolls? integer[]
---@return integer unused How many of the rolls fixed before were left.
function world.force_dice(rolls) end

---A digest of all that a save holds.
---@return string
function world.hash() end

---The objects that have a Logic or semantic, oldest first.
---@param having string
---@return Object[]
function world.all(having) end

---The cell at a place. It is an error if that is off the map.
---@param place Where
---@return Place
function world.cell(place) end

---The objects on a cell.
---@param place Where
---@param having? string Only those with this Logic or semantic.
---@return Object[]
function world.at(place, having) end

---The objects within `radius` of a cell, nearest first.
---@param place Where
---@param radius integer
---@param having? string Only those with this Logic or semantic.
---@return Object[]
function world.near(place, radius, having) end

---The columns plus the rows between two cells.
---@param from Where
---@param to Where
---@return integer
function world.distance(from, to) end

---The cheapest route on its layer, or nil if there is none. It asks `try_enter` and `step_cost`, with `why = "route"`.
---@param who Who
---@param to Where
---@param player? Object Keeps to the cells that he has discovered, with `why = "plan"`.
---@return Place[]? steps
---@return integer? cost
function world.path(who, to, player) end

---The size of a layer.
---@param layer? string "surface" by default.
---@return integer columns
---@return integer rows
function world.size(layer) end
