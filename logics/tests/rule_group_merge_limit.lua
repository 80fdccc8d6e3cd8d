-- Section 10: only the followers that the new leader has already count against the limit.
local ground = require "ground"
local same = ground.same

world.get("rules").solstice_groups.max_followers = 2
local leader, joiner = ground.lord(), ground.lord()
ground.lord { leader = leader }
local follower = ground.lord { leader = joiner }
ground.order(joiner, "follow", { leader = leader })
same(follower.lord.leader, leader)
