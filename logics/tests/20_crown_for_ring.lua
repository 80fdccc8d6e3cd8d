-- The youth takes the ring, and the crown lies in its place.
local ground = require "ground"
local same = ground.same

local prince, youth, ring = world.get "prince", world.get "youth", world.get "ring"
local crown = world.get "crown"
ground.give(youth, crown)
prince.lord.carrying, ring.location = nil, youth.location
ground.order(youth, "seek")
same(youth.lord.carrying, ring)
same(ring.location, nil)
same(crown.location, youth.location)
