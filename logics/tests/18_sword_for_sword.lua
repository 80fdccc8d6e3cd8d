-- A lord leaves his old sword where he finds the new.
local ground = require "ground"
local same = ground.same

local lord = ground.lord()
local old, new = ground.give(lord, ground.put "wolf_sword"), ground.put "dragon_sword"
ground.order(lord, "seek")
same(lord.lord.carrying, new)
same(new.location, nil)
same(old.location, lord.location)
