-- A whole day's rest stops at 127.
local ground = require "ground"
local same = ground.same

local lord = ground.lord { energy = 120 }
ground.night()
same(ground.energies(lord), "127/100/102")
