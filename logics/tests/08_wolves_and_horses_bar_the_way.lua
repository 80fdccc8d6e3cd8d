-- Wolves stop a lord from leaving; wild horses do not.
local ground = require "ground"
local at, same = ground.at, ground.same

local lord, wolves = ground.lord(), ground.put "wolves"
ground.refused(lord, "move", "wolves")
wolves:despawn()
ground.put "horses"
ground.order(lord, "move")
same(lord.location, at(0, -1))
