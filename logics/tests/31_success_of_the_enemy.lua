-- Warriors and riders at fear 194, in the open and at a keep that they hold.
local ground = require "ground"
local lords = require "lords"
local at, same = ground.at, ground.same

ground.night()
local field = at(0, 0)
same(lords.fear(field), 194)
ground.regiment { kind = "warriors" }
ground.regiment { kind = "riders" }
same(ground.successes(field, "foes"), "38 48")
ground.keep { holder = "foe" }
same(ground.successes(field, "foes"), "54 54 64")
