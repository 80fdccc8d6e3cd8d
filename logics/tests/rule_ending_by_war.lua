-- Sections 12 and 14: a stronghold taken tonight wins only at the next nightfall. News ends nothing.
local ground = require "ground"
local same = ground.same

local prince, ring, dark_citadel = world.get "prince", world.get "ring", world.get "dark_citadel"
local mission = ground.mission { condition = "together", subjects = { prince, ring } }
world.spawn { logics = { ending = { mission = mission.object, result = "news", text = "Tidings.", priority = 0 } } }
ground.lord { at = dark_citadel.location, strength = 40 }
ground.night(ground.hits(40))
ground.contains(ground.news(), "Tidings.")
same(dark_citadel.holder.id, "folk")
same(game.outcome, nil)
ground.night()
same(game.outcome, "won")
same(ground.player().commander.epilogue, "Won by war.")
