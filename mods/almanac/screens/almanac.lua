local OPPOSITE = { n = "s", ne = "sw", e = "w", se = "nw", s = "n", sw = "ne", w = "e", nw = "se" }

local handlers = {}

---A handler cannot touch the world. It returns what the interface is to do.
---@param given { who: string, facing: string }
---@return table order
---@return table close
function handlers.turn_about(given)
  return { order = "turn", to = given.who, with = { to = OPPOSITE[given.facing] } }, { back = true }
end

return handlers
