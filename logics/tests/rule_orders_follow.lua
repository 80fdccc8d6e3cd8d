-- Section 12: when its quarry is dead, a regiment hunts the first living heir.
local ground = require "ground"
local at, same = ground.at, ground.same

local prince, youth = world.get "prince", world.get "youth"
world.get("end_of_line").ending.enabled = false
local quarry = ground.stranger { at = at(0, 10) }
local regiment = ground.regiment { kind = "warriors", orders = "follow", target = quarry, soldiers = 4 }
prince.location, youth.location = at(15, 3), at(3, -15)
ground.night { 0, 0, 0 }
same(regiment.location, at(0, 3))

quarry.alive = false
ground.night { 0, 0, 0 }
same(regiment.regiment.target, prince)
same(regiment.location, at(3, 3))

ground.slay(prince)
ground.night { 0, 0, 0 }
same(regiment.regiment.target, youth)
same(regiment.location, at(3, 0))

-- With no heir left it stays, until a neighbour is marked.
ground.slay(youth)
ground.night()
same(regiment.location, at(3, 0))
ground.keep { at = at(4, 0), soldiers = 4 }
ground.night()
same(regiment.location, at(4, 0))
