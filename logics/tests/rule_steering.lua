-- Section 12: a regiment veers at random, and tries eight times for easy ground.
local ground = require "ground"
local at, same = ground.at, ground.same

local function march(kind, rolls)
  local regiment = ground.regiment { kind = kind, orders = "follow", target = ground.lord { at = at(0, 10) } }
  ground.night(rolls)
  local reached = regiment.location
  ground.clear()
  return reached
end

-- Draws of 0 and 1 keep to the bearing, 2 veers anticlockwise and 3 clockwise.
same(march("warriors", { 1, 2, 3 }), at(0, 2))
same(march("warriors", { 3, 0, 0 }), at(0, 3))

at(0, 1).terrain, at(1, 1).terrain, at(-1, 1).terrain = "forest", "waste", "downs"
same(march("warriors", { { 0, 2, 3 }, 0, 0 }), at(0, 3))

-- The eighth try is taken even into mountains, which cost warriors 8 and riders 4.
at(0, 1).terrain = "mountains"
same(march("warriors", ground.times(8, 0)), at(0, 1))
at(0, 1).terrain = "mountains"
same(march("riders", { ground.times(8, 0), 0, 0 }), at(0, 3))
at(0, 1).terrain = "waste"
same(march("riders", ground.times(8, 0)), at(0, 0))
