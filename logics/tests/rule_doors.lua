-- A shut door bars its cell to moves, attacks, flights, marches and routes.
local ground = require "ground"
local at, same = ground.at, ground.same

local lord, gate = ground.lord { strength = 0 }, ground.put("door", at(0, -1))
ground.refused(lord, "move", "The gate is shut.")
ground.refused(lord, "open", "by hand")
same(table.find(world.path(lord, at(0, -2)), gate.location), nil)

local inside = ground.regiment { at = gate.location }
ground.refused(lord, "attack", "The gate is shut.")
inside:despawn()

local wanderer = ground.regiment { at = at(0, -2), kind = "warriors", orders = "wander" }
local victor = ground.regiment()
ground.night { { 4, 0, 0, 0 }, { 0, 0 }, { 0, 4 } }
same(wanderer.location, at(0, -5))
same(lord.location, at(0, 1))
victor:despawn()

gate.door.by_hand = true
ground.refused(lord, "open", "cannot be ordered here")
ground.order(lord, "move")
ground.order(lord, "open")
ground.refused(lord, "open", "open already")
ground.order(lord, "move")
same(lord.location, gate.location)
