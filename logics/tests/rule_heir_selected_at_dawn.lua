-- Section 12, step 9, while the youth lives.
local ground = require "ground"
local same = ground.same

local prince, youth, ranger = world.get "prince", world.get "youth", world.get "ranger"
local player = ground.player()
same(player.selected, prince)
ground.order(player, "select", { lord = ranger })
ground.night()
same(player.selected, ranger)

ground.slay(prince)
ground.night()
same(player.selected, youth)

-- The dead prince stays selected, for his fate to be read.
ground.order(player, "select", { lord = prince })
ground.night()
same(player.selected, prince)

-- With the ring carried again, so does anyone.
ground.order(youth, "seek")
ground.order(player, "select", { lord = ranger })
ground.night()
same(player.selected, ranger)
