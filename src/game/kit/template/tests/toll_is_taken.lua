-- Each file in this folder runs in a fresh world.
local gate = world.spawn { at = { 5, 4 }, logics = { { "tollgate", toll = 7 } } }
local lord = world.spawn { template = "lord", at = { 5, 5 }, controller = game.players[1], energy = 100 }

assert(lord:step "n")
assert(lord.energy == 93)
assert(gate.tollgate.taken == 7)
