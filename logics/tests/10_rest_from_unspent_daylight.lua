-- Nightfall refreshes a lord by half the time that he has left.
local ground = require "ground"
local same = ground.same

local lord = ground.lord { time = 7, energy = 64 }
ground.night()
same(ground.energies(lord), "76/95/97")
same(lord.time, 16)
