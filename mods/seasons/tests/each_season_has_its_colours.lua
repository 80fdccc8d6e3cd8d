-- The view names each season's colour map, and winter's is the usual one.
world.get("player").seasons.length = 1

for _, colours in ipairs { "autumn", "", "spring", "summer" } do
  assert(game.view().colours == colours)
  assert(game.night())
end
