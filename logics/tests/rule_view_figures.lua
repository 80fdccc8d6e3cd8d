-- Section 13: the figures on the cell ahead.
local ground = require "ground"
local at, same = ground.at, ground.same

ground.order(ground.player(), "select", { lord = ground.lord() })
local ahead = at(0, -1)

local function figures()
  local looks = {}
  for _, sprite in ipairs(ground.view().sprites) do
    if sprite.near then
      same(world.cell { sprite.x, sprite.y }, ahead)
      looks[#looks + 1] = sprite.look .. " "
    end
  end
  return table.concat(looks)
end

ground.put("wolves", at(0, -2))
ground.put("wolves", at(1, -1))
for template, expected in pairs {
  shelter = "",
  wolf_sword = "",
  dragons = ("dragon "):rep(2),
  horses = ("horse "):rep(4),
  trolls = ("troll "):rep(4),
} do
  local thing = ground.put(template, ahead)
  same(figures(), expected)
  thing:despawn()
end

ground.put("wolves", ahead)
ground.stranger { at = ahead, look = "sage" }
ground.lord { at = ahead, look = "prince" }
ground.lord { at = ahead, hidden = true }
ground.lord { at = ahead, alive = false }
same(figures(), "sage prince " .. ("wolf "):rep(4))
ground.regiment { at = ahead, kind = "warriors" }
same(figures(), "sage prince " .. ("foe_warrior "):rep(6))
ground.regiment { at = ahead, kind = "riders" }
same(figures(), "sage prince " .. ("foe_rider "):rep(6))
for _ = 1, 7 do
  ground.stranger { at = ahead }
end
same(figures(), "sage prince " .. ("lord "):rep(6))
