-- The prince will not drop the ring for a sword, and cannot take the crown.
local ground = require "ground"
local same = ground.same

local prince, ring, crown = world.get "prince", world.get "ring", world.get "crown"
for _, thing in ipairs { ground.put "wolf_sword", crown } do
  local place = thing.location
  prince.location = place
  ground.order(prince, "seek")
  ground.contains(ground.news(), "finds nothing")
  same(prince.lord.carrying, ring)
  same(thing.location, place)
end
