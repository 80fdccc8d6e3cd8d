-- At dawn a burning fire counts the enemy in its reach, and a cold one does not.
local maren, fire = assert(world.get "maren"), world.get("kings_knuckle").signal_fire
world.spawn { template = "regiment", at = { 10, 13 }, logics = { { "regiment", soldiers = 700, orders = "hold" } } }

assert(game.night())
assert(fire.foes == 0)

maren.location = world.cell { 10, 18 }
assert(game.order(maren, "kindle"))
assert(fire.foes == 700)

world.spawn { template = "regiment", at = { 11, 13 }, logics = { { "regiment", soldiers = 500, orders = "hold" } } }
assert(game.night())
assert(fire.foes == 1200)
