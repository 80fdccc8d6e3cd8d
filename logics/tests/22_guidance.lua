-- One draw picks from the four sayings and then the lords.
local ground = require "ground"

local sage = world.get "sage"
local lord = ground.lord()
ground.put "oracle"
ground.roll(lord, "seek", { 2 })
ground.contains(ground.news(), "Third saying.")

sage.location.terrain = "tower"
sage.location.area = world.spawn { name = "Farreach", logics = { "area_info" } }
ground.put "oracle"
ground.roll(lord, "seek", { 4 })
ground.contains(ground.news(), "Sage is at the Tower of Farreach")
