-- Sections 3 and 9: the friendly armies ahead and the mover's followers must be fewer than 128.
local ground = require "ground"
local at = ground.at

ground.keep { at = at(0, -1) }
for _ = 1, 63 do
  ground.stranger { at = at(0, -1), warriors = { total = 1 }, riders = { total = 1 } }
end
local leader, follower = ground.lord(), ground.lord { warriors = { total = 1 } }
ground.order(follower, "follow", { leader = leader })
ground.refused(leader, "move", "no room")

local regiment = ground.regiment { at = at(0, -1) }
ground.refused(leader, "attack", "no room")
regiment:despawn()

ground.order(follower, "leave")
ground.order(follower, "move")
ground.refused(leader, "move", "no room")
