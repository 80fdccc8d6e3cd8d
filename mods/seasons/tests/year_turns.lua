-- Each season lasts three days and gives a lord its own daylight, and the year comes round to where it began.
local seasons = world.get("player").seasons
local lord = world.spawn { template = "lord", at = { 8, 8 } }

for _, expected in ipairs { { "autumn", 16 }, { "winter", 12 }, { "spring", 18 }, { "summer", 22 }, { "autumn", 16 } } do
  for _ = 1, 3 do
    assert(seasons.season == expected[1] and lord.time == expected[2], "day " .. game.day)
    assert(game.view().day == game.day) -- A view runs the `look` handler.
    assert(game.night())
  end
end
