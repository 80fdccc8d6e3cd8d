---@meta sight
--# selene: allow(unused_variable)

---Which cells a lord discovers for his player.
local sight = {}

---Discovers the cells before him.
---@param lord Who
function sight.gaze(lord) end

---Discovers the cells all round him that the land does not hide.
---@param lord Who
function sight.survey(lord) end

---The cells within `reach` each way that the player has looked at or visited.
---@param player Who
---@param centre Where
---@param reach integer At most 256.
---@return Place[]
function sight.looked_at(player, centre, reach) end

return sight
