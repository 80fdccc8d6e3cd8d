-- Section 12: wanderers draw until the neighbour is passable, and pay no heed to objects.
local compass = require "compass"
local ground = require "ground"
local at, same = ground.at, ground.same

local regiment = ground.regiment { kind = "warriors", orders = "wander" }
at(0, -1).terrain = "waste"
local wolves = ground.put("wolves", at(1, 0))
ground.night { { 0, 0, 2 }, 3, 4 }
same(regiment.location, at(2, 2))
same(wolves:exists(), true)

for _, direction in ipairs(compass.all) do
  at(2, 2):towards(direction).terrain = "waste"
end
ground.night()
same(regiment.location, at(2, 2))
