-- Section 11: winning alone, fighting on, and the walls' worth.
local ground = require "ground"
local at, same = ground.at, ground.same

local lord = ground.lord { strength = 10 }
local regiment = ground.regiment { soldiers = 10, orders = "wander" }
ground.night(ground.hits(2))
same(lord.lord.report.outcome, "won")
same(lord.location, at(0, 0))

-- A regiment at 0 is gone for good.
lord.location = at(1, 0)
ground.night()
same(regiment.location, at(0, 0))
same(regiment.soldiers, 0)

-- An undecided battle is fought again.
ground.clear()
lord = ground.lord { strength = 1, warriors = { total = 4 } }
ground.regiment { soldiers = 4 }
for _ = 1, 2 do
  ground.night(ground.misses(1))
  same(lord.lord.report.outcome, "undecided")
end

-- Walls count only for the side that holds them, and never for a friendly garrison.
lord.warriors.energy = 88
local keep = ground.keep { success = 7 }
same(ground.successes(at(0, 0), "friends"), "64 76")
same(ground.successes(at(0, 0), "foes"), "48")
keep.holder = "foe"
same(ground.successes(at(0, 0), "friends"), "68")
same(ground.successes(at(0, 0), "foes"), "61 64")
keep:despawn()
same(ground.successes(at(0, 0), "friends"), "68")
