-- Section 12, step 9, with both heirs dead: the youth if he died tonight, or else the prince.
local ground = require "ground"
local same = ground.same

local prince, youth = world.get "prince", world.get "youth"
world.get("end_of_line").ending.enabled = false
ground.slay(prince)
youth.location = ground.regiment().location
ground.night { ground.misses(5), 0, 255 }
same(ground.player().selected, youth)
ground.night()
same(ground.player().selected, prince)
