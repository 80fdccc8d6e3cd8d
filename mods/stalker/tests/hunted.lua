-- A lone hunter may be mauled and lose the day, but one with soldiers kills it and gains strength.
local gaunt, tobin, maren = assert(world.get "gaunt"), assert(world.get "tobin"), assert(world.get "maren")

gaunt.location = world.cell { 7, 21 }
world.force_dice { 0, 0, 0 } -- He misses, keeps his horse, and lives.
assert(game.order(tobin, "hunt"))
assert(gaunt:exists() and tobin.energy == 63)
assert(not game.order(tobin, "hunt"))

gaunt.location = world.cell { 11, 19 }
assert(game.order(maren, "hunt"))
assert(not gaunt:exists() and maren.lord.strength == 30)
assert(game.night())
