-- Sections 12 and 14: the quest is won at nightfall, and then no night falls.
local ground = require "ground"
local at, same = ground.at, ground.same

local youth, sage, crown = world.get "youth", world.get "sage", world.get "crown"
ground.give(youth, crown)
youth.location, sage.alive = sage.location, false
ground.night()
same(game.outcome, nil)

youth.location = { 10, 19 }
ground.order(youth, "move")
same(game.outcome, nil)
local regiment = ground.regiment { orders = "wander" }
ground.night()
same(game.outcome, "won")
same(ground.player().commander.epilogue, "Won by the quest.")
same(game.day, 2)
same(youth.time, 14)
same(regiment.location, at(0, 0))
ground.refused(youth, "move", "game is over")
same(game.night(), false)
