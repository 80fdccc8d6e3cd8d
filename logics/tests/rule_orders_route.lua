-- Section 12: on reaching a waypoint, a regiment draws for the next.
local ground = require "ground"
local at, same = ground.at, ground.same

local east, south = ground.put("waypoint", at(9, 1)), ground.put("waypoint", at(0, 3))
local fork = ground.put("waypoint", at(0, 1))
fork.waypoint.next, south.waypoint.next = { east, south }, { south, south }
local first = ground.regiment { kind = "warriors", orders = "route", target = fork }
local second = ground.regiment { kind = "riders", orders = "route", target = fork }
ground.night {
  { 0, { 0 }, 0, 0 },
  { 0, { 1 }, 0, 0, { 1 } }, -- It stops at the waypoint that names itself.
}
same(first.regiment.target, east)
same(first.location, at(2, 1))
same(second.regiment.target, south)
same(second.location, at(0, 3))
