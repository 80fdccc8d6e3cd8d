-- Section 7: when a fight is won with no draw.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local crown = world.get "crown"
local function fight(lord, critter, rolls)
  local foe = ground.put(critter, lord.location)
  ground.roll(lord, "fight", rolls)
  same(foe:exists(), false)
  same(lord.time, 16)
  same(ground.energies(lord), "127/88/88")
end

local lord = ground.lord()
local ahead = ground.put("wolves", at(0, -1))
ground.refused(lord, "fight", "nothing here")

-- Any friendly army will do: his own, a stranger's, or a garrison.
lord.riders.total = 1
fight(lord, "dragons", {})
lord.riders.total = 0
local stranger = ground.stranger { warriors = { total = 1 } }
fight(lord, "dragons", {})
stranger.alive = false
fight(lord, "dragons", { 0, 0 })
local keep = ground.keep()
fight(lord, "dragons", {})
keep:despawn()
same(ahead:exists(), true)

-- Followers without soldiers are no help.
for _ = 1, 3 do
  ground.lord { leader = lord }
end
fight(lord, "dragons", { 0, 0 })

-- Each weapon slays one kind, and takes the credit even beside an army.
ground.give(lord, ground.put "wolf_sword")
fight(lord, "dragons", { 0, 0 })
fight(lord, "wolves", {})
lord.warriors.total = 100
fight(lord, "wolves", {})
ground.contains(ground.news(), "the wolf sword")
ground.give(ranger, ground.put "dragon_sword")
fight(ranger, "dragons", {})
ground.give(youth, crown)
fight(youth, "trolls", {})
fight(prince, "goblins", {})
