-- With 1150 warriors a lord has no room for 100 more. At another people's keep he can do nothing.
local ground = require "ground"
local same = ground.same

local lord, keep = ground.lord { warriors = { total = 1150 } }, ground.keep { soldiers = 400 }
ground.refused(lord, "recruit", "no more warriors")
ground.order(lord, "post")
same(lord.warriors.total, 1050)
same(keep.soldiers, 500)

lord.warriors.total, keep.soldiers, keep.holder = 1150, 400, "woodfolk"
ground.refused(lord, "recruit", "people")
ground.refused(lord, "post", "people")
