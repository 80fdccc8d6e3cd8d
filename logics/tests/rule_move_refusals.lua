-- Section 3: each reason for which a lord's move is refused.
local ground = require "ground"
local at, same = ground.at, ground.same

ground.refused(ground.stranger(), "move", "not been recruited")
ground.refused(ground.lord { alive = false }, "move", "dead")
ground.refused(ground.lord { hidden = true }, "move", "hidden")
ground.refused(ground.lord { time = 0 }, "move", "Night")
ground.refused(ground.lord { energy = 0 }, "move", "weary")
ground.refused(ground.lord { at = { 1, 1 } }, "move", "no way")
ground.refused(ground.lord { at = { 0, 0 } }, "move", "no way")

local lord = ground.lord()
at(0, -1).flags = { "impassable" }
ground.refused(lord, "move", "no way")
at(0, -1).flags = {}

local keep = ground.keep { at = at(0, -1), holder = "foe" }
ground.refused(lord, "move", "enemy is ahead")
keep:despawn()
local regiment = ground.regiment { at = at(0, -1) }
ground.refused(lord, "move", "enemy is ahead")

-- A regiment with no men is no army, and critters let him in.
regiment.soldiers = 0
ground.put("wolves", at(0, -1))
ground.order(lord, "move")
ground.refused(lord, "move", "wolves")

-- With the enemy here as well, they do not bar the escape at dawn.
regiment.soldiers, lord.time = 1000, 16
ground.order(lord, "move")
same(lord.location, at(0, -2))
