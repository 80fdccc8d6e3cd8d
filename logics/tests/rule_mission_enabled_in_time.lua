-- Section 14: a mission that an earlier one enables is judged when its turn comes, in the same check.
local ground = require "ground"
local same = ground.same

local prince, youth, ring = world.get "prince", world.get "youth", world.get "ring"
local later = ground.mission { condition = "together", subjects = { prince, ring }, priority = 2, enabled = false }
ground.mission { condition = "together", subjects = { prince, youth }, enables = { later.object } }
ground.night()
same(later.complete, true)
