-- Shelter refreshes by 10, and is used up.
local ground = require "ground"
local same = ground.same

local lord = ground.lord { energy = 100 }
ground.put "shelter"
ground.roll(lord, "seek", {})
same(ground.energies(lord), "119/102/104")
same(#world.at(lord.location, "find"), 0)
