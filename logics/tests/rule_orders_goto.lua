-- Section 12: a regiment goes to its target only while that is marked.
local ground = require "ground"
local at, same = ground.at, ground.same

local keep = ground.keep { at = at(0, 8), holder = "foe", soldiers = 4 }
local regiment = ground.regiment { orders = "goto", target = keep, soldiers = 4 }
ground.night()
same(regiment.location, at(0, 0))

keep.holder = "folk"
ground.night(ground.times(6, 0))
same(regiment.location, at(0, 6))

-- The last step, on to a marked neighbour, takes no draw.
ground.night { 0 }
same(regiment.location, at(0, 8))
