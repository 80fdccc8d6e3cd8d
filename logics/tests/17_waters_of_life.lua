-- The spring sets all three energies to 120, even if that lowers them.
local ground = require "ground"
local same = ground.same

local lord = ground.lord { warriors = { energy = 30 }, riders = { energy = 125 } }
ground.put "spring"
ground.roll(lord, "seek", {})
same(ground.energies(lord), "120/120/120")
same(#world.at(lord.location, "find"), 0)
