---@meta _
--# selene: allow(unused_variable)
-- The engine's handles: objects, Logics, places and messages.

---@alias Direction "n"|"ne"|"e"|"se"|"s"|"sw"|"w"|"nw"|"up"|"down"
---@alias Discovery "unseen"|"seen"|"looked_at"|"visited"
---@alias Values table<string, any> Values by the name of their field.
---@alias Message AnyMessage|Values A message or an order, whatever its fields.
---@alias Who Object|string An object, or its id.
---@alias Coordinates [integer, integer, string?]|{ x: integer, y: integer, layer: string? }
---@alias Where Place|Coordinates|Object A place, or an object for the place where it stands.

---A cell of the map. Two handles to one cell are equal, so a place can be a table's key.
---@class Place
---@field x integer From 0 in the west. Read-only.
---@field y integer From 0 in the north. Read-only.
---@field layer string The name of its layer. Read-only.
---@field [1] integer The same as `x`.
---@field [2] integer The same as `y`.
---@field [3] string The same as `layer`.
---@field terrain? Object What kind of land it is.
---@field area? Object The region that it lies in.
---@field variant integer Picks among the pictures of its terrain.
---@field climate string A variable for patches.
---@field flags string[] Marks that the rules give a meaning to.
---@field faces table<"n"|"e"|"s"|"w"|"up"|"down", string> Its walls, ceiling and floor, which nothing in the core reads.
local Place = {}

---The neighbouring cell, or nil off the map.
---@param direction Direction
---@return Place?
function Place:towards(direction) end

---A thing in the world. Its other members are its Logics and semantics, each nil if it lacks that one.
---@class Object
---@field id string Never reused. Read-only.
---@field template? Object The object that it inherits from. Read-only.
---@field name string What it is called, or "".
---@field location Place Where it stands; nil while it is not placed. Writing it sends no message.
---@field facing Direction Which way it looks.
---@field active boolean Whether it hears `update` on each tick.
local Object = {}

---Adds a Logic, which hears `added`.
---@param logic string
---@param values? Values
function Object:add(logic, values) end

---Removes a Logic, which hears `removed`.
---@param logic string
function Object:remove(logic) end

---Whether it has a Logic or a semantic.
---@param name string
---@return boolean
function Object:has(name) end

---Delivers a message at once, and returns it as the handlers left it.
---@param name string
---@param fields? Values
---@return Message
function Object:send(name, fields) end

---Delivers a message after a delay of at least 1.
---@param name string
---@param fields Values?
---@param delay { nights: integer }|{ ticks: integer }
function Object:later(name, fields, delay) end

---Moves it by one cell, unless `try_leave` or `try_enter` is refused. It costs nothing, and turns nobody.
---@param direction Direction
---@param why? string Becomes `msg.why`; "step" by default.
---@return boolean stepped
---@return string? reason
function Object:step(direction, why) end

---Whether `step` would succeed. It changes nothing.
---@param direction Direction
---@param why? string Becomes `msg.why`; "step" by default.
---@return boolean open
---@return string? reason
function Object:can_step(direction, why) end

---Takes it out of the world for good. References to it do not become nil, and reading its fields is an error.
function Object:despawn() end

---False once it has been despawned.
---@return boolean
function Object:exists() end

---Makes an object and its cell, or a cell alone, known to this player.
---@param what Where|string A string is an object's id.
---@param level? Discovery "seen" by default. A cell's level only rises.
function Object:reveal(what, level) end

---Whether an object has been revealed to this player, or how well he knows a cell.
---@param what Where|string A string is an object's id.
---@return boolean|Discovery
function Object:knows(what) end

---Adds a line to this player's news.
---@param text string
function Object:tell(text) end

---One Logic on one object: a handler's `self`. Its other members are the fields of its `data`.
---@class AnyLogic
---@field object Object The object that holds it.
local Logic = {}

---Opts this object's Logic in to a message.
---@param name string
function Logic:listen(name) end

---Opts this object's Logic out of a message.
---@param name string
function Logic:ignore(name) end

---Runs the handler that the running one replaced, if there is one.
function Logic:previous() end

---A message or an order. Its other members are its declared fields, which handlers may change.
---@class AnyMessage
---@field refused? string The reason, if a handler refused it. Read-only.
local Message = {}

---Ends delivery, and rolls back the handlers that have run.
---@param reason? string|nil "That is refused." by default.
---@return nil
function Message:refuse(reason) end
