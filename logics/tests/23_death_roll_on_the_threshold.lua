-- With T = 166, a roll of 166 is survived and one of 167 is not.
local ground = require "ground"
local at, same = ground.at, ground.same

local ranger = world.get "ranger"
ranger.location, ranger.energy = at(0, 0), 100
local wolves = ground.put "wolves"
ground.roll(ranger, "fight", { 1, 166 })
same(ranger.alive, true)
same(ranger.lord.riding, false)
same(wolves:exists(), false)

ground.put "wolves"
ground.roll(ranger, "fight", { 167 })
same(ranger.alive, false)
