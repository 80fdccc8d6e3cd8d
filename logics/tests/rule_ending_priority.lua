-- Section 14: the ending with the lowest priority counts, wherever it stands in order.
local ground = require "ground"
local same = ground.same

local youth, sage, crown = world.get "youth", world.get "sage", world.get "crown"
local dark_citadel = world.get "dark_citadel"
ground.give(youth, crown)
youth.location, dark_citadel.holder = sage.location, "folk"
ground.night()
same(game.outcome, "won")
same(ground.player().commander.epilogue, "Won both ways.")
