-- Section 13: a banner marks any army on plains, but not on the viewer's own cell.
local ground = require "ground"
local at, same = ground.at, ground.same

local viewer = ground.lord { warriors = { total = 100 } }
ground.order(ground.player(), "select", { lord = viewer })

local function banners(place)
  local count = 0
  for _, sprite in ipairs(ground.view().sprites) do
    if sprite.look == "army" and sprite.x == place.x and sprite.y == place.y then count = count + 1 end
  end
  return count
end

same(banners(viewer.location), 0)
ground.regiment { at = at(0, -8) }
ground.regiment { at = at(0, -8) }
same(banners(at(0, -8)), 1)
same(banners(ground.regiment({ at = at(0, -9) }).location), 0)
same(banners(ground.regiment({ at = at(1, -3), soldiers = 0 }).location), 0)
same(banners(ground.stranger({ at = at(0, -2), riders = { total = 1 } }).location), 1)
same(banners(ground.stranger({ at = at(0, -3) }).location), 0)
same(banners(ground.stranger({ at = at(0, -4), riders = { total = 1 }, alive = false }).location), 0)
same(banners(ground.keep({ at = at(0, -5) }).location), 0)
at(0, -8).terrain = "downs"
same(banners(at(0, -8)), 0)
