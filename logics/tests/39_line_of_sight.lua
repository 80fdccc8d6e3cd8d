-- Half of forest and half of mountains make 14: a tower (15) is seen past them, a citadel (14) is not.
local ground = require "ground"
local at, same = ground.at, ground.same

local function discovery(dx, terrain)
  at(dx, 1).terrain, at(dx + 1, 1).terrain, at(dx + 1, 2).terrain = "forest", "mountains", terrain
  ground.lord { at = at(dx, 0), facing = "n" }
  ground.night()
  return ground.player():knows(at(dx + 1, 2))
end

same(discovery(0, "tower"), "seen")
same(discovery(10, "citadel"), "unseen")
