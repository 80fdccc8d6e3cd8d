-- The seasons start from the scenario's own day, and winter never leaves it with no daylight.
local player, stamina = assert(world.get "player"), world.get("rules").stamina
player:remove "seasons"
stamina.dawn, stamina.hour = 6, 4
player:add("seasons", { length = 1 })

for _, daylight in ipairs { 1, 10, 18, 6 } do
  assert(game.night())
  assert(stamina.dawn == daylight)
end
