-- Only the present holder of the capital counts when the youth dies.
local ground = require "ground"
local same = ground.same

local youth, capital = world.get "youth", world.get "capital"
capital.holder, capital.soldiers = "foe", 5
ground.lord { at = capital.location }
ground.night(ground.hits(1))
same(world.get("capital_taken").mission.complete, true)
same(capital.holder.id, "folk")

ground.slay(youth)
same(game.outcome, nil)
ground.night()
same(game.outcome, nil)
same(game.day, 3)
