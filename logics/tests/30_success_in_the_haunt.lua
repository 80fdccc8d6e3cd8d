-- Both of a woodsman's armies gain in forest, though he is on foot. The list runs riders, warriors.
local ground = require "ground"
local same = ground.same

local lord = ground.lord { race = "woodfolk", riding = false, warriors = { total = 100 }, riders = { total = 100 } }
lord.location.terrain = "forest"
same(ground.successes(lord.location, "friends"), "132 100")
