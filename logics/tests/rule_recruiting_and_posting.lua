-- Section 8: moving men between a lord and a garrison.
local ground = require "ground"
local same = ground.same

local lord = ground.lord { riders = { total = 1100, energy = 40 } }
ground.refused(lord, "recruit", "no stronghold")
ground.refused(lord, "post", "no stronghold")

local keep = ground.keep { kind = "riders", soldiers = 1200 }
ground.refused(ground.lord { can = { "ride" } }, "recruit", "cannot lead")
ground.refused(lord, "post", "full")
ground.order(lord, "recruit")
same(lord.riders.total, 1200)
same(lord.warriors.total, 0)
same(keep.soldiers, 1100)
ground.refused(lord, "recruit", "no more riders")

keep.soldiers = 1101
ground.refused(lord, "post", "full")
keep.soldiers, lord.riders.total, lord.warriors.total = 1100, 99, 500
ground.refused(lord, "post", "too few riders")
lord.riders.total = 100
ground.order(lord, "post")
same(lord.riders.total, 0)
same(lord.warriors.total, 500)
same(keep.soldiers, 1200)
same(ground.energies(lord), "127/88/40")
same(lord.time, 16)
