-- Sections 12 and 14: if both heirs die in battle, the night runs its course and the game ends at dawn.
local ground = require "ground"
local same = ground.same

local prince, youth = world.get "prince", world.get "youth"
ground.regiment { at = prince.location }
local keep = ground.keep { soldiers = 4 }
ground.regiment { soldiers = 5 }
ground.night { ground.misses(25 + 5 + 20), { 0, 255 }, { 0, 255 }, { 0, 0, 2 }, ground.hits(1) }
same(keep.holder.id, "foe")
same(game.outcome, "lost")
same(game.day, 2)
same(ground.player().selected, youth)
