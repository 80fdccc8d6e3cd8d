-- The screen's bindings hold, and the player knows of every fire from the start, so that it can list them.
local fires = world.all "signal_fire"
assert(#fires == 5)
for _, fire in ipairs(fires) do
  assert(world.get("player"):knows(fire), fire.name)
end
assert(game.view().screens.fires)
