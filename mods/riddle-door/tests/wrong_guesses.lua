-- Each wrong guess costs two hours, silence costs nothing, and there is no guessing by night.
local maren, door = assert(world.get "maren"), assert(world.get "barrow_door")
maren.location, maren.facing = world.cell { 12, 20 }, "e"

assert(not game.order(maren, "answer", { guess = " " }))
assert(maren.time == 16)

for guesses, guess in ipairs { "a shadow", "wolves", "a trailer", "42" } do
  assert(game.order(maren, "answer", { guess = guess }))
  assert(maren.time == 16 - 4 * guesses and not door.riddle_door.open)
end
assert(not game.order(maren, "answer", { guess = "tracks" }))

assert(game.night())
assert(game.order(maren, "answer", { guess = "tracks" }))
assert(door.riddle_door.open)
