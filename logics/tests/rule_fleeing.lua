-- Section 11: a beaten lord draws until he finds a passable neighbour, whatever is on it.
local compass = require "compass"
local ground = require "ground"
local at, same = ground.at, ground.same

local lord = ground.stranger { strength = 0, facing = "w" }
ground.regiment()
ground.put "wolves"
at(0, -1).terrain, at(1, -1).flags, at(1, 0).terrain = "waste", { "impassable" }, "mountains"
ground.regiment { at = at(1, 0) }
ground.night { { 1, 0 }, { 0, 1, 0, 2 } }
same(lord.location, at(1, 0))
same(lord.facing, "w")
same(lord.time, 16)
same(ground.energies(lord), "107/100/102")
same(lord.lord.riding, false)

-- With no way out he stays, and draws no direction.
ground.clear()
lord = ground.lord { strength = 0, riding = false }
ground.regiment()
for _, direction in ipairs(compass.all) do
  at(0, 0):towards(direction).terrain = "waste"
end
ground.night { 0 }
same(lord.alive, true)
same(lord.location, at(0, 0))
