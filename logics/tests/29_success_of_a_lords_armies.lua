-- On plains, in mountains and in a friendly citadel. The list runs garrison, riders, warriors.
local ground = require "ground"
local same = ground.same

local field = ground.lord({ warriors = { total = 100 }, riders = { total = 100 } }).location
same(ground.successes(field, "friends"), "100 68")
field.terrain = "mountains"
same(ground.successes(field, "friends"), "84 68")
ground.keep()
field.terrain = "citadel"
same(ground.successes(field, "friends"), "64 116 84")
