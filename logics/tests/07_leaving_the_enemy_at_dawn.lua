-- A lord can leave the enemy's cell at dawn, and no later.
local ground = require "ground"
local at, same = ground.at, ground.same

ground.regiment()
local early, late = ground.lord { time = 16 }, ground.lord { time = 15 }
ground.order(early, "move")
same(early.location, at(0, -1))
ground.refused(late, "move", "only at dawn")
