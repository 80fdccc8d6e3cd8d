---@meta blows
--# selene: allow(unused_variable)

---The inner loop of a battle.
local blows = {}

---@class blows.Champion
---@field blows integer How many he strikes.
---@field success integer His chance to hit, out of 256.

---@class blows.Army
---@field men integer Every five strike one blow.
---@field success integer Used both to hit and to defend, out of 256.

---@class blows.Results
---@field champions integer[] The men that each slew.
---@field friends { men: integer, slain: integer }[] Each army's men left, and the men slain by it.
---@field foes { men: integer, slain: integer }[] The same for the foes.

---The champions strike at the foes; then, each round, the friends do and the foes strike back.
---@param champions blows.Champion[]
---@param friends blows.Army[]
---@param foes blows.Army[]
---@param rounds integer
---@return blows.Results
function blows.exchange(champions, friends, foes, rounds) end

return blows
