-- Section 14: each condition, with `any` and without.
local ground = require "ground"
local same = ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local sage, ring, crown = world.get "sage", world.get "ring", world.get "crown"
local capital = world.get "capital"
local function holds(condition, subjects, any)
  local mission = ground.mission { condition = condition, subjects = subjects, any = any, priority = 9 }
  ground.night()
  return mission.complete
end

same(holds("never", { prince }), false)

local keep = ground.keep { occupier = sage }
same(holds("held", { keep, "folk" }), true)
same(holds("held", { keep, sage }), true)
same(holds("held", { keep, "foe" }), false)

same(holds("fallen", { keep }), false)
keep.holder = "foe"
same(holds("fallen", { keep }), true)
same(holds("fallen", { keep, capital }), false)
same(holds("fallen", { capital, keep }, true), true)

ranger.alive = false
same(holds("dead", { ranger }), true)
same(holds("dead", { ranger, sage }), false)
same(holds("dead", { sage, ranger }, true), true)

local done = ground.mission({ condition = "dead", subjects = { ranger } }).object
same(holds("complete", { done }), true)
same(holds("complete", { done, "youth_dead" }), false)
same(holds("complete", { "youth_dead", done }, true), true)

-- A lord must be alive, but may be hidden. An item is somewhere only while it is carried.
prince.lord.hidden = true
same(holds("together", { youth, prince, ring }), true)
same(holds("together", { youth, prince, sage }), false)
same(holds("together", { youth, sage, prince }, true), true)
same(holds("together", { youth, ranger }), false)
same(holds("together", { ranger, youth }), false)
crown.location = youth.location
same(holds("together", { youth, crown }), false)
