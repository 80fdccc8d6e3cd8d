-- No step costs a lord more than his race's maximum.
local ground = require "ground"
local at, same = ground.at, ground.same

at(1, -1).terrain = "mountains"
same(ground.cost(ground.lord { race = "wyrm", riding = false }, "ne"), 1)
