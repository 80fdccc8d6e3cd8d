-- Section 11: a report lasts until the next nightfall, or for ever if the lord is dead.
local describe = require "describe"
local ground = require "ground"
local at, same = ground.at, ground.same

local area = world.spawn { name = "Midfield", logics = { "area_info" } }
at(0, 0).area = area
local dead, survivor = ground.lord { name = "Elder", strength = 0 }, ground.lord { name = "Squire", strength = 1 }
local regiment = ground.regiment()
ground.night { ground.hits(1), { 0, 255 }, { 0, 0, 2 } }
same(survivor.lord.report.area, area)
same(describe.battle(survivor), "In the battle of Midfield, Squire slew five by his own hand. The field was lost.")
ground.contains(ground.news(), "Elder slew none")

regiment:despawn()
ground.night()
same(survivor.lord.report.outcome, "none")
same(survivor.lord.report.slain, 0)
same(dead.lord.report.outcome, "lost")
same(dead.lord.report.area, area)

-- The summary names battles with no lord too.
ground.keep { soldiers = 4 }
ground.regiment { soldiers = 4 }
ground.night()
ground.contains(ground.news(), "Midfield")
