-- Section 11: the members of a beaten group make the death roll, but stay.
local ground = require "ground"
local at, same = ground.at, ground.same

local leader = ground.lord { strength = 0 }
local follower = ground.lord { strength = 0, leader = leader }
ground.regiment()
ground.night { { 0, 0 }, { 0, 0 } }
same(leader.lord.report.outcome, "lost")
same(leader.location, at(0, 0))
same(follower.location, at(0, 0))
same(follower.lord.leader, leader)

-- Left alone by his leader's death, a follower is in no group.
ground.night { { 0, 255 }, { 0, 0, 4 } }
same(follower.location, at(0, 1))
