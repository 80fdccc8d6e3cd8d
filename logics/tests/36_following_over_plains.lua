-- In a night, riders cover six cells and warriors three.
local ground = require "ground"
local at, same = ground.at, ground.same

local quarry = ground.lord { at = at(0, 15) }
local riders = ground.regiment { kind = "riders", orders = "follow", target = quarry }
local warriors = ground.regiment { kind = "warriors", orders = "follow", target = quarry }
ground.night(ground.times(6 + 3, 0))
same(riders.location, at(0, 6))
same(warriors.location, at(0, 3))
