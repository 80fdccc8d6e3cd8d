-- A rider's diagonal step on to plains costs 3 of his time and of all three energies.
local ground = require "ground"
local at, same = ground.at, ground.same

local lord = ground.lord { facing = "se" }
ground.roll(lord, "move", {})
same(lord.location, at(1, 1))
same(lord.time, 13)
same(ground.energies(lord), "124/85/85")
