-- A rider leads a woodsman on foot into forest.
local ground = require "ground"
local same = ground.same

local prince = world.get "prince"
local follower = ground.lord { at = prince.location, race = "woodfolk", riding = false }
local forest = prince.location:towards "n"
forest.terrain = "forest"
ground.order(follower, "follow", { leader = prince })
ground.cost(prince, "n")
same(prince.time, 11)
same(follower.time, 12)
same(follower.location, forest)
