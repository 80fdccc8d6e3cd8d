-- Section 5: what is allowed at night, and what with the enemy here.
local ground = require "ground"

local lord = ground.lord { time = 0, calls = { "folk" }, warriors = { total = 100 } }
ground.stranger()
ground.keep()
ground.put "wolves"

local regiment = ground.regiment()
ground.order(lord, "seek")
for _, verb in ipairs { "fight", "approach", "recruit", "post" } do
  ground.refused(lord, verb, "enemy here")
end
regiment:despawn()
for _, verb in ipairs { "seek", "fight", "approach", "recruit", "post" } do
  ground.roll(lord, verb, {})
end

-- The dead are offered nothing.
lord.alive = false
for _, offer in ipairs(game.offers(lord)) do
  assert(offer.refused, offer.verb)
end
