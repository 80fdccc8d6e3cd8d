-- Section 5: who may hide, and what it does.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
ground.refused(youth, "hide", "cannot hide")
ground.refused(ground.lord { warriors = { total = 1 } }, "hide", "army")
ground.refused(ground.lord { riders = { total = 1 } }, "hide", "army")
ground.order(ranger, "follow", { leader = prince })
ground.refused(ranger, "hide", "group")
ground.refused(prince, "hide", "group")

-- He may hide at night and among the enemy, and then only unhide.
ground.clear()
local lord = ground.lord { time = 0 }
ground.regiment()
ground.put "wolves"
ground.refused(lord, "unhide", "not hidden")
ground.order(lord, "hide")
for _, verb in ipairs { "move", "seek", "hide", "fight", "approach", "recruit", "post", "attack", "follow" } do
  ground.refused(lord, verb, "is hidden")
end

-- He fights no battle and draws no neighbour, but a regiment that follows him walks to his cell.
local neighbour = ground.regiment { at = at(1, 0), orders = "none" }
local hunter = ground.regiment { at = at(0, -2), orders = "follow", target = lord }
ground.night { 0, 0 }
same(neighbour.location, at(1, 0))
same(hunter.location, at(0, 0))
same(lord.lord.report.outcome, "none")
same(lord.lord.hidden, true)
ground.order(lord, "unhide")
same(lord.lord.hidden, false)
same(lord.time, 16)
