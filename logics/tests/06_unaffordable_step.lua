-- Any time and energy will do for a step, and neither goes below 0.
local ground = require "ground"
local at, same = ground.at, ground.same

at(1, -1).terrain = "mountains"
local lord = ground.lord { facing = "ne", time = 1, energy = 3 }
ground.order(lord, "move")
same(lord.location, at(1, -1))
same(lord.time, 0)
same(ground.energies(lord), "0/81/81")
