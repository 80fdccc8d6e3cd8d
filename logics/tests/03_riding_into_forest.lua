-- Forest slows a rider, unless it is his people's haunt.
local ground = require "ground"
local at, same = ground.at, ground.same

at(0, -1).terrain = "forest"
same(ground.cost(ground.lord(), "n"), 5)
same(ground.cost(ground.lord { race = "woodfolk" }, "n"), 2)
