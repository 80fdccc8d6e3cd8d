---@meta _
--# selene: allow(unused_variable, incorrect_standard_library_use)
-- The `game` global.

---Orders, days and players.
---@class Game
---@field day integer From 1. Read-only.
---@field players Object[] The objects with the `player` Logic. Read-only.
---@field outcome? "won"|"lost" The first player's. Read-only.
game = {}

---An order as the interface shows it.
---@class Offer
---@field object string The id of the object that would be given the order.
---@field verb string What `game.order` takes.
---@field label string What the player reads.
---@field key? string The key that gives it.
---@field hidden boolean Whether menus leave it out.
---@field refused? string Why it cannot be given just now.
---@field hint string What its `check` says that it would cost or risk, or "".
---@field pickers Values[] One for each of its arguments.

---What one player sees, as plain data.
---@class View
---@field title string The scenario's.
---@field day integer From 1.
---@field outcome? "won"|"lost" His own.
---@field news string[] What he was told by the latest order or night.
---@field eye? Values Where he looks from.
---@field colours string The name of the colour map, or "".
---@field cells { x: integer, y: integer, look: string, variant: integer, area: string, climate: string }[] In sight.
---@field sprites Values[] What is drawn on those cells.
---@field chart Values His map.
---@field orders Offer[] Those on offer to the object whose eyes he uses, then his own.
---@field keys [string, string][] The key and label of every order that has a key, on offer or not.
---@field screens table<string, Values> By name, with their bindings evaluated.

---Gives an order.
---@param who Who
---@param verb string
---@param fields? Values
---@return boolean done
---@return string? reason
function game.order(who, verb, fields) end

---The orders on offer to an object.
---@param who Who
---@return Offer[]
function game.offers(who) end

---Presses a key for a player.
---@param player Who
---@param key string
---@return boolean done
---@return string? reason
function game.input(player, key) end

---Ends the day: sends `dusk`, `night` and `dawn`.
---@return boolean fell
---@return string? reason
function game.night() end

---Takes back the latest step. It is an error in a handler.
---@return boolean undone
function game.undo() end

---What a player sees.
---@param player? Who The first player by default.
---@return View
function game.view(player) end
