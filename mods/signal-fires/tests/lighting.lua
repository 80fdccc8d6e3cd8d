-- A fire is lit once, for an hour's work. It charts the land in its reach, and rallies more men than the one before.
local maren, player = assert(world.get "maren"), assert(world.get "player")
assert(not game.order(maren, "kindle"), "no beacon is near")

maren.location = world.cell { 10, 18 }
assert(player:knows { 10, 11 } == "unseen")
assert(game.order(maren, "kindle"))
assert(maren.warriors.total == 50 and maren.time == 14)
assert(player:knows { 10, 11 } == "looked_at" and player:knows { 10, 10 } == "unseen")
assert(not game.order(maren, "kindle"))

maren.location = world.cell { 2, 19 } -- This one's reach runs off the map.
assert(game.order(maren, "kindle"))
assert(maren.warriors.total == 150)
