-- The cell entered sets the cost: 4, 1 and 1.
local ground = require "ground"
local at, same = ground.at, ground.same

at(1, 0).terrain = "forest"
local regiment = ground.regiment { orders = "wander" }
ground.night { 2, 2, 2 }
same(regiment.location, at(3, 0))

-- With 4 points the first step takes them all, and with 5 there is one more.
for points, reached in pairs { [4] = at(1, 0), [5] = at(2, 0) } do
  world.get("rules").solstice_night.moves, regiment.location = points, at(0, 0)
  ground.night(ground.times(points - 3, 2))
  same(regiment.location, reached)
end
