-- One sack buys one sharpening, and the night makes another.
local maren = assert(world.get "maren")
local blows = maren.lord.strength

assert(game.order(maren, "sharpen"))
assert(maren.lord.strength == blows + 5)
assert(select(2, game.order(maren, "sharpen")) == "The forge is cold until tomorrow.")
assert(game.night())
assert(game.order(maren, "sharpen"))
