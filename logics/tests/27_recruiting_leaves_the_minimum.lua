-- A keep of 150 spares 50.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince = world.get "prince"
prince.location = at(0, 0)
local keep = ground.keep { soldiers = 150 }
ground.order(prince, "recruit")
same(prince.warriors.total, 50)
same(keep.soldiers, 100)
ground.refused(prince, "recruit", "spare no more")
