-- Section 10: follow, merge, leave, swap leader and disband.
local ground = require "ground"
local at, same = ground.at, ground.same

local a, b, c, d = ground.lord(), ground.lord(), ground.lord(), ground.lord()
for _, leader in ipairs {
  a,
  ground.stranger { loyalty = "folk" },
  ground.lord { alive = false },
  ground.lord { hidden = true },
  ground.lord { at = at(0, -1) },
} do
  ground.refused(a, "follow", "nobody here", { leader = leader })
end
ground.refused(a, "follow", "another cause", { leader = ground.lord { loyalty = "woodfolk" } })
ground.refused(a, "leave", "follows nobody")
ground.refused(a, "lead", "follows nobody")
ground.refused(a, "disband", "Nobody follows")

ground.order(b, "follow", { leader = a })
same(b.lord.leader, a)
ground.refused(c, "follow", "is a follower", { leader = b })
ground.refused(b, "follow", "first leave", { leader = c })

ground.order(d, "follow", { leader = c })
ground.order(c, "follow", { leader = a })
same(c.lord.leader, a)
same(d.lord.leader, a)

ground.order(c, "lead")
same(c.lord.leader, nil)
for _, follower in ipairs { a, b, d } do
  same(follower.lord.leader, c)
end

ground.order(b, "leave")
same(b.lord.leader, nil)
same(a.lord.leader, c)

ground.order(c, "disband")
for _, member in ipairs { a, b, c, d } do
  same(member.lord.leader, nil)
  same(member.time, 16)
end

-- A leader takes 32 followers.
for _ = 1, 32 do
  ground.order(ground.lord(), "follow", { leader = a })
end
ground.refused(b, "follow", "full", { leader = a })
