-- Section 14: the youth's death with the capital fallen is a defeat, but not before nightfall.
local ground = require "ground"
local same = ground.same

local youth, capital = world.get "youth", world.get "capital"
capital.holder = "foe"
ground.night()
ground.slay(youth)
same(game.outcome, nil)
ground.night()
same(game.outcome, "lost")
same(ground.player().commander.epilogue, "The realm is lost.")
