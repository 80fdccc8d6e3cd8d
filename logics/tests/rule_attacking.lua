-- Section 9: when an attack is allowed, and what it does.
local ground = require "ground"
local at, same = ground.at, ground.same

local lord = ground.lord()
ground.refused(lord, "attack", "no enemy ahead")
local regiment = ground.regiment { at = at(0, -1) }
ground.refused(ground.lord { cowardly = true }, "attack", "afraid")

at(0, -1).terrain = "waste"
ground.refused(lord, "attack", "no way")
at(0, -1).terrain = "downs"

local here = ground.regiment()
ground.refused(lord, "attack", "here already")
here:despawn()

-- At fear 116, a bravery of 24 is the least that gives any courage.
local follower = ground.lord { name = "Squire", bravery = 23, riding = false, leader = lord }
ground.refused(follower, "attack", "Squire")
ground.refused(lord, "attack", "Squire is too afraid")
follower.lord.bravery = 24
ground.refused(follower, "attack", "Squire follows")

ground.roll(lord, "attack", {})
same(lord.location, at(0, -1))
same(follower.location, at(0, -1))
same(lord.time, 13)
same(follower.time, 11)
same(lord.lord.in_battle, true)
same(regiment.soldiers, 1000)

-- A move clears the mark.
lord.time = 16
ground.order(lord, "move")
same(lord.lord.in_battle, false)

-- Neither night, weariness nor a critter stops an attack.
local spent = ground.lord { time = 0, energy = 0 }
ground.put "wolves"
ground.order(spent, "attack")
same(spent.location, at(0, -1))

-- Nightfall clears the mark too.
regiment:despawn()
ground.night()
same(spent.lord.in_battle, false)
