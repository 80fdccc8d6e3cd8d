-- On foot, a diagonal step into mountains costs 10.
local ground = require "ground"
local at, same = ground.at, ground.same

at(1, -1).terrain = "mountains"
local lord = ground.lord { riding = false }
same(ground.cost(lord, "ne"), 10)
same(lord.time, 6)
same(lord.location, at(1, -1))
