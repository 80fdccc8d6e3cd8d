-- Section 12: what draws a neighbouring regiment, and which regiments are drawn.
local ground = require "ground"
local at, same = ground.at, ground.same

local function is_drawn(bait, spec, regiment_spec)
  ground.clear()
  spec.at = at(1, 0)
  bait(spec)
  local regiment = ground.regiment(regiment_spec or { orders = "none", soldiers = 4 })
  assert(game.night())
  return regiment.location == at(1, 0)
end

same(is_drawn(ground.lord, {}), true)
same(is_drawn(ground.stranger, {}), true)
same(is_drawn(ground.keep, { holder = "woodfolk" }), true)
same(is_drawn(ground.keep, { holder = "foe" }), false)
same(is_drawn(ground.lord, { alive = false }), false)
same(is_drawn(ground.lord, { hidden = true }), false)
same(is_drawn(ground.stranger, { aloof = true }), false)

same(is_drawn(ground.lord, {}, { orders = "hold" }), false)
same(is_drawn(ground.lord, {}, { orders = "none", soldiers = 0 }), false)
same(is_drawn(ground.lord, {}, { orders = "none", heedless = true }), false)

-- A cell takes 128 enemy armies.
ground.clear()
ground.keep { at = at(1, 0), soldiers = 4 }
for _ = 1, 127 do
  ground.regiment { at = at(1, 0), soldiers = 1 }
end
local last, extra = ground.regiment { orders = "none", soldiers = 1 }, ground.regiment { orders = "none", soldiers = 1 }
ground.night()
same(last.location, at(1, 0))
same(extra.location, at(0, 0))
