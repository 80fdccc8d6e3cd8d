-- The garrison dies while a lord's army and the enemy both stand.
local ground = require "ground"
local at, same = ground.at, ground.same

local keep, regiment = ground.keep { soldiers = 10 }, ground.regiment { soldiers = 10 }
local lord = ground.lord { strength = 0, warriors = { total = 5 } }
ground.night { { ground.misses(2 + 1), ground.hits(2) }, ground.misses(1 + 2) }
same(lord.lord.report.outcome, "undecided")
same(keep.holder.id, "folk")
same(keep.soldiers, 20)
same(lord.warriors.total, 5)
same(regiment.soldiers, 10)
same(lord.location, at(0, 0))
