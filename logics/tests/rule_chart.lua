-- Section 13: what the map screen marks.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth = world.get "prince", world.get "youth"
local lord = ground.lord { name = "Scout" }
ground.order(ground.player(), "select", { lord = lord })

local function marks(place)
  local kinds = {}
  for _, mark in ipairs(ground.view().chart.marks) do
    if mark.x == place.x and mark.y == place.y then kinds[#kinds + 1] = mark.kind end
  end
  return table.concat(kinds, " ")
end

local wolves = ground.put("wolves", at(1, -1))
ground.put("horses", at(1, 0))
ground.put("shelter", at(1, 1))
at(0, 1).terrain = "tower"
ground.keep { at = at(-1, 1) }
at(-1, 1).flags = { "domain" }
ground.regiment { at = at(-1, 0) }
ground.stranger { at = at(-1, -1) }
same(marks(at(1, -1)), "")

for direction, expected in pairs { ne = "danger", e = "find", se = "", s = "place", sw = "friend", w = "army", nw = "" } do
  ground.order(lord, "turn", { to = direction })
  same(marks(at(0, 0):towards(direction)), expected)
end
wolves:despawn()
same(marks(at(1, -1)), "")

-- Only living lords who can be commanded.
same(marks(lord.location), "lord")
ground.slay(prince)
ground.order(ground.player(), "select", { lord = youth })
same(marks(lord.location), "")
same(marks(youth.location), "lord")
