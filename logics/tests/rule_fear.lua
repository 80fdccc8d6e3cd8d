-- Section 4: the terms of fear that the worked examples leave out.
local ground = require "ground"
local lords = require "lords"
local at, same = ground.at, ground.same

local prince, youth, crown = world.get "prince", world.get "youth", world.get "crown"
local field, rules = at(0, 0), world.get("rules").solstice_fear
same(lords.fear(field), 50 + 18 + 48)

-- Strongholds are counted at nightfall, before the battles.
local keep = ground.keep { at = at(5, 5), holder = "foe", influence = 2, soldiers = 5 }
ground.lord { at = keep.location }
ground.night(ground.hits(1))
same(keep.holder.id, "folk")
same(lords.fear(field), 50 + 18 + 48 + 80)
ground.night()
same(lords.fear(field), 50 + 18 + 48 + 78)

-- Neither hiding nor what is carried makes a difference.
prince.lord.hidden, youth.lord.hidden = true, true
ground.give(youth, crown)
same(lords.fear(field), 194)
same(lords.fear(youth.location), 311)

prince.alive = false
same(lords.fear(field), 50 + 127 + 48 + 78)
youth.alive = false
same(lords.fear(youth.location), 127 + 127 + 48 + 78)

rules.centre = nil
same(lords.fear(field), 0)
