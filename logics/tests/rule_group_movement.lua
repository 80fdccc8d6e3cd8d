-- Sections 3 and 10: a group moves as one, if every member can.
local ground = require "ground"
local at, same = ground.at, ground.same

local leader = ground.lord { facing = "e" }
local follower = ground.lord { name = "Squire", facing = "w", leader = leader, calls = { "folk" } }
ground.refused(follower, "move", "Squire follows")
follower.time = 0
ground.refused(leader, "move", "Night has fallen for Squire")
follower.time, follower.energy = 9, 0
ground.refused(leader, "move", "Squire is too weary")

-- Among the enemy, only the leader's clock must be at dawn.
follower.energy = 50
ground.regiment()
ground.order(leader, "move")
same(follower.location, at(1, 0))
same(follower.facing, "e")
same(follower.time, 7)
same(ground.energies(follower), "48/86/86")

-- A follower still acts for himself.
ground.keep { at = at(1, 0) }
ground.stranger { at = at(1, 0) }
ground.put("wolves", at(1, 0))
ground.order(follower, "turn", { to = "s" })
for _, verb in ipairs { "seek", "fight", "approach", "recruit", "post" } do
  ground.order(follower, verb)
end
same(follower.lord.leader, leader)
