-- Section 14: the death of both heirs ends the game at once.
local ground = require "ground"
local same = ground.same

local prince, youth = world.get "prince", world.get "youth"
ground.slay(youth):despawn()
same(game.outcome, nil)
ground.slay(prince)
same(game.outcome, "lost")
same(ground.player().commander.epilogue, "The heirs are dead.")
