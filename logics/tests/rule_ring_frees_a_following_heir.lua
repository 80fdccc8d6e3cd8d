-- Section 14: when the ring falls, an heir leaves the group that he follows in.
local ground = require "ground"
local same = ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local squire = ground.lord { at = ranger.location, leader = ranger }
ground.order(youth, "follow", { leader = ranger })
ground.slay(prince)
same(youth.lord.leader, nil)
same(squire.lord.leader, ranger)
ground.order(youth, "move")
