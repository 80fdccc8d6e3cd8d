-- Section 8: recruiting lords.
local ground = require "ground"
local at, same = ground.at, ground.same

local lord = ground.lord { calls = { "folk" }, time = 9 }
ground.stranger { hidden = true }
ground.stranger { alive = false }
ground.stranger { at = at(0, -1) }
ground.lord { answers = { "folk" } }
ground.refused(lord, "approach", "nobody here")

local first = ground.stranger { loyalty = "woodfolk", facing = "w", time = 5, energy = 70, riders = { total = 300 } }
local second, third = ground.stranger(), ground.stranger()
ground.roll(lord, "approach", {})
same(first.controller, ground.player())
same(second.controller, nil)
same(first.lord.loyalty.id, "folk")
same(first.facing, "w")
same(first.riders.total, 300)
same(ground.energies(first), "70/88/88")
same(first.time, 5)
same(lord.time, 9)

ground.order(lord, "approach", { whom = third })
same(third.controller, ground.player())
same(second.controller, nil)
