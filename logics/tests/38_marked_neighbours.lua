-- The first marked neighbour clockwise from north draws a regiment, whatever its orders, once its delay is over.
-- Too few to strike a blow, so that any draw would be the march's.
local ground = require "ground"
local at, same = ground.at, ground.same

local function scene(orders, delay)
  ground.clear()
  ground.keep { at = at(1, 0), soldiers = 4 }
  ground.keep { at = at(-1, -1), soldiers = 4 }
  return ground.regiment { soldiers = 4, orders = orders, delay = delay, target = "prince" }
end

for _, orders in ipairs { "none", "wander", "goto", "follow", "route" } do
  local prompt = scene(orders, 0)
  ground.night()
  same(prompt.location, at(1, 0))

  local delayed = scene(orders, 2)
  for _, place in ipairs { at(0, 0), at(0, 0), at(1, 0) } do
    ground.night()
    same(delayed.location, place)
  end
end
