-- Section 13: the start, selecting, stepping and dawn each discover; strangers discover nothing.
local ground = require "ground"
local at, same = ground.at, ground.same

local sage = world.get "sage"
local player = ground.player()
same(player:knows { 14, 42 }, "looked_at")
same(player:knows { 10, 41 }, "seen")
same(player:knows { 9, 41 }, "unseen") -- Three plains hide a fourth.
same(player:knows(sage.location), "unseen")

local lord = ground.lord()
ground.order(player, "select", { lord = lord })
same(player:knows(at(0, -1)), "looked_at")
same(player:knows(at(0, 1)), "unseen")

ground.order(lord, "move")
same(player:knows(at(0, 0)), "visited")
same(player:knows(at(0, -1)), "visited")
same(player:knows(at(0, -2)), "looked_at")
same(player:knows(at(0, 2)), "seen")

-- Nothing is forgotten.
ground.order(lord, "turn", { to = "s" })
same(player:knows(at(0, 0)), "visited")

ground.lord { at = at(15, 0) }
ground.night()
same(player:knows(at(15, -1)), "looked_at")
same(player:knows(at(15, 3)), "seen")
same(player:knows(sage.location), "unseen")
