-- With T = 179 the prince dies on 180. The ring replaces his killers, and only the youth obeys.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local ring = world.get "ring"
prince.location = at(0, 0)
ground.put "dragons"
ground.roll(prince, "fight", { 0, 179 })
same(prince.alive, true)

local dragons = ground.put "dragons"
ground.roll(prince, "fight", { 0, 180 })
same(prince.alive, false)
same(prince.lord.carrying, nil)
same(dragons:exists(), false)
same(ring.location, at(0, 0))
ground.refused(ranger, "move", "Without the ring")
ground.refused(prince, "move", "dead")
ground.order(youth, "move")
