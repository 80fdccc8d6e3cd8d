-- Section 6: the finds that the worked examples leave out.
local ground = require "ground"
local same = ground.same

local sage = world.get "sage"
local function seek(template, spec)
  ground.clear()
  local lord, thing = ground.lord(spec), ground.put(template)
  ground.roll(lord, "seek", {})
  return lord, thing:exists()
end

for _, critter in ipairs { "wolves", "dragons", "trolls", "goblins" } do
  local _, stays = seek(critter)
  same(stays, true)
  ground.contains(ground.news(), "must first fight the " .. critter)
end

local lord, stays = seek("horses", { riding = false })
same(lord.lord.riding, true)
same(stays, true)
lord, stays = seek("horses", { riding = false, can = { "lead" } })
same(lord.lord.riding, false)
same(stays, true)

lord, stays = seek "blight"
same(ground.energies(lord), "0/0/0")
same(lord.time, 16)
same(stays, false)

lord, stays = seek "night_charm"
same(lord.time, 0)
same(stays, false)

lord, stays = seek("dawn_charm", { time = 0 })
same(lord.time, 16)
same(stays, false)
ground.roll(lord, "seek", {})
ground.contains(ground.news(), "finds nothing")

-- Only the seeker gains, never his group.
local follower = ground.lord { energy = 50, leader = lord }
ground.put "spring"
ground.order(lord, "seek")
same(ground.energies(follower), "50/88/88")

-- Guidance names the dead too, and is used up.
sage.alive = false
local oracle = ground.put "oracle"
ground.roll(lord, "seek", { 4 })
ground.contains(ground.news(), "Sage is")
same(oracle:exists(), false)
