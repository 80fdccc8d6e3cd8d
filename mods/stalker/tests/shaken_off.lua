-- Hiding shakes it off, and so does company.
local stalker, tobin = world.get("gaunt").stalker, assert(world.get "tobin")

assert(game.night())
assert(stalker.quarry == tobin)
assert(game.order(tobin, "hide"))
assert(game.night())
assert(stalker.quarry == nil and stalker.nights == 0)

assert(game.order(tobin, "unhide"))
assert(game.night())
assert(stalker.quarry == tobin)
tobin.location = world.get("maren").location
assert(game.night())
assert(stalker.quarry == nil)
