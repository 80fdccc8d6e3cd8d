-- The door bars its cell until it is answered, and then the sleeper behind it can be recruited.
local maren, queen = assert(world.get "maren"), assert(world.get "barrow_queen")
maren.location, maren.facing = world.cell { 12, 20 }, "e"

local moved, reason = game.order(maren, "move")
assert(not moved and reason and reason:find "What am I")
assert(queen.location == nil)

assert(game.order(maren, "answer", { guess = "My FOOTPRINTS!" }))
assert(maren.time == 16, "a right answer costs nothing")
assert(game.order(maren, "move"))
assert(game.order(maren, "approach", { whom = queen }))
assert(queen.controller == maren.controller)
