-- Section 14: when missions are judged, in what order, and what they switch.
local ground = require "ground"
local same = ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local ring, crown, dark_citadel = world.get "ring", world.get "crown", world.get "dark_citadel"
local keep = ground.keep()
local lasting = ground.mission { condition = "together", subjects = { prince, youth } }
local fleeting = ground.mission { condition = "together", subjects = { prince, youth }, fleeting = true }
local held = ground.mission { condition = "held", subjects = { keep, "folk" } }
local early = ground.mission { condition = "complete", subjects = { lasting.object }, priority = 0 }
local tied = ground.mission { condition = "complete", subjects = { lasting.object } }
local disabled = ground.mission { condition = "together", subjects = { prince, ring }, enabled = false }

-- By day only deaths are judged.
local death = ground.mission { condition = "dead", subjects = { ranger } }
ground.slay(ranger):despawn()
same(death.complete, true)
same(lasting.complete, false)

ground.night()
for _, mission in ipairs { lasting, fleeting, held, tied } do
  same(mission.complete, true)
end
same(early.complete, false)
same(disabled.complete, false)

ground.order(youth, "move")
keep.holder = "foe"
ground.night()
same(lasting.complete, true)
same(early.complete, true)
same(fleeting.complete, false)
same(held.complete, false)

ground.give(youth, crown)
ground.mission {
  condition = "dead",
  subjects = { ranger },
  priority = 0,
  enables = { disabled.object },
  disables = { crown, "end_by_war" },
}
dark_citadel.holder = "folk"
ground.night()
same(disabled.enabled, true)
same(youth.lord.carrying, nil)
same(game.outcome, nil)
