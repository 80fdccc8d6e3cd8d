-- Section 14: without the ring only the heirs obey, until one takes it up.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local sage, ring = world.get "sage", world.get "ring"
local player = ground.player()
local squire = ground.lord { at = youth.location, leader = youth, energy = 50 }
local leader = ground.lord()
local follower = ground.lord { leader = leader }
prince.location = at(5, 0)
ground.slay(prince)

-- An heir's group is broken up, and no other.
same(squire.lord.leader, nil)
same(follower.lord.leader, leader)

ground.refused(squire, "seek", "Without the ring")
ground.refused(player, "select", "Without the ring", { lord = squire })
ground.refused(player, "select", "not your lord", { lord = sage })
ground.order(player, "select", { lord = prince })
ground.night()
same(squire.controller, player)
same(squire.energy, 67)

youth.location = ring.location
ground.order(youth, "seek")
ground.order(squire, "move")

-- A death that leaves the ring carried breaks up nothing.
ranger.location = youth.location
ground.order(youth, "follow", { leader = ranger })
ground.slay(squire)
same(youth.lord.leader, ranger)
