-- Section 12: a lord who flees to a cell that is still marked fights there too, but no cell sees two battles.
local ground = require "ground"
local at, same = ground.at, ground.same

local function scene(host_first)
  ground.clear()
  local host = { at = at(1, 0), strength = 0, warriors = { total = 4 } }
  if host_first then ground.lord(host) end
  local lord = ground.lord { strength = 2 }
  if not host_first then ground.lord(host) end
  ground.regiment()
  ground.regiment { at = at(1, 0), soldiers = 4 }
  return lord
end
local rout = { ground.hits(2), 0, 0, 2 }

local lord = scene(false)
ground.night { rout, ground.hits(1) }
same(lord.location, at(1, 0))
same(lord.lord.report.outcome, "won")
same(lord.lord.report.slain, 4)
same(lord.energy, 127 - 20 - 20)

lord = scene(true)
ground.night(rout)
same(lord.location, at(1, 0))
same(lord.lord.report.outcome, "lost")
same(lord.lord.report.slain, 10)
same(lord.energy, 127 - 20)
