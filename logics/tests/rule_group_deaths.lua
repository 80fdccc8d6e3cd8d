-- Section 10: the dead leave their group, and the first living follower leads the rest.
local ground = require "ground"
local at, same = ground.at, ground.same

local leader = ground.lord()
local first = ground.lord { leader = leader }
local second, third = ground.lord { leader = leader }, ground.lord { leader = leader }
ground.slay(first):despawn()
same(first.lord.leader, nil)
same(second.lord.leader, leader)

ground.slay(leader):despawn()
same(second.lord.leader, nil)
same(third.lord.leader, second)
ground.order(second, "move")
same(third.location, at(0, -1))
same(first.location, at(0, 0))
