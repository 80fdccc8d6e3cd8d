-- Section 6: who takes what.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth, ring = world.get "prince", world.get "youth", world.get "ring"
local crown = world.get "crown"
local lord, sword = ground.lord(), ground.put "wolf_sword"
ground.order(lord, "seek")
same(lord.lord.carrying, sword)
same(#world.at(lord.location, "find"), 0)

-- The ring and the crown are only for their bearers.
prince.lord.carrying, ring.location = nil, at(1, 0)
ground.give(prince, world.spawn { logics = { "item" } })
youth.location = ring.location
ground.order(youth, "seek")
same(youth.lord.carrying, ring)
lord.location = crown.location
ground.order(lord, "seek")
same(lord.lord.carrying, sword)

-- A bearer takes one whatever he carries, but will not give it up for a sword.
youth.location = crown.location
ground.order(youth, "seek")
same(youth.lord.carrying, crown)
same(ring.location, youth.location)
youth.location = ground.put("dragon_sword").location
ground.order(youth, "seek")
same(youth.lord.carrying, crown)

local trinket = prince.lord.carrying
prince.location = ring.location
ground.order(prince, "seek")
same(prince.lord.carrying, ring)
same(trinket.location, prince.location)
