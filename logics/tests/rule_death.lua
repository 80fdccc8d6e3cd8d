-- Section 7: what becomes of a dead lord's horse, killer and item.
local ground = require "ground"
local at, same = ground.at, ground.same

local youth, crown = world.get "youth", world.get "crown"
local lord = ground.lord()
local sword, dragons = ground.give(lord, ground.put "wolf_sword"), ground.put "dragons"
ground.roll(lord, "fight", { 1, 255 })
same(lord.alive, false)
same(lord.lord.riding, false)
same(lord.lord.killer, "dragons")
same(dragons:exists(), true)
same(lord.lord.carrying, nil)
same(sword:exists(), false)

-- A unique item falls on his cell, and replaces what was there.
youth.location = at(5, 0)
ground.give(youth, crown)
local shelter = ground.put("shelter", youth.location)
ground.regiment { at = youth.location }
ground.night { ground.misses(5), 0, 255 }
same(youth.alive, false)
same(youth.location, at(5, 0))
same(crown.location, at(5, 0))
same(shelter:exists(), false)
