-- Sections 7 and 14: a ring that another item has replaced is carried by nobody, so only the heirs obey.
local ground = require "ground"
local same = ground.same

local prince, ranger = world.get "prince", world.get "ranger"
local bearer = ground.lord()
ground.give(bearer, world.spawn { name = "Relic", logics = { item = { unique = true } } })
prince.location = bearer.location
prince.lord.strength, bearer.lord.strength = 0, 0
ground.regiment()
ground.night { { 0, 255 }, { 0, 255 } }
same(world.at(bearer.location, "find")[1].name, "Relic")
same(game.outcome, nil)
ground.refused(ranger, "move", "Without the ring")
