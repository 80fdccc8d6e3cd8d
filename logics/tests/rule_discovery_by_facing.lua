-- Section 13: what turning reveals, in each of the eight directions.
local compass = require "compass"
local ground = require "ground"
local same = ground.same

local player = ground.player()
local SEEN = {
  { { 0, 0 }, { -1, -1 }, { 1, -1 }, { -2, -1 }, { 2, -1 }, { 0, -2 }, { -1, -2 }, { 1, -2 } },
  { { 0, 0 }, { 0, -1 }, { 0, -2 }, { 1, 0 }, { 2, 0 }, { 1, -2 }, { 2, -1 } },
}

for index, direction in ipairs(compass.all) do
  local lord = ground.lord { at = { 7 * index, 25 } }
  local here = lord.location
  ground.order(lord, "turn", { to = direction })

  local expected = { [here:towards(direction)] = "looked_at" }
  for _, offset in ipairs(SEEN[(index - 1) % 2 + 1]) do
    local dx, dy = offset[1], offset[2]
    for _ = 1, (index - 1) // 2 do
      dx, dy = -dy, dx
    end
    expected[world.cell { here.x + dx, here.y + dy }] = "seen"
  end
  for dy = -3, 3 do
    for dx = -3, 3 do
      local cell = world.cell { here.x + dx, here.y + dy }
      same(player:knows(cell), expected[cell] or "unseen")
    end
  end
end
