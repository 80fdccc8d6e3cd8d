-- Section 14: a win and a defeat at one nightfall make a win.
local ground = require "ground"
local same = ground.same

local youth, capital, dark_citadel = world.get "youth", world.get "capital", world.get "dark_citadel"
ground.slay(youth)
capital.holder, dark_citadel.holder = "foe", "folk"
ground.night()
same(world.get("realm_lost").mission.complete, true)
same(game.outcome, "won")
