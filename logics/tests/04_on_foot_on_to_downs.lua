-- On foot, a straight step on to downs costs 5.
local ground = require "ground"
local at, same = ground.at, ground.same

at(0, -1).terrain = "downs"
same(ground.cost(ground.lord { riding = false }, "n"), 5)
