-- A lever works all its targets, for whoever faces it or stands on its cell.
local ground = require "ground"
local at, same = ground.at, ground.same

local near, far, gone = ground.put("door", at(0, -2)), ground.put("door", at(9, 9)), ground.put("door", at(8, 8))
local lord, lever = ground.lord { facing = "s" }, ground.put("switch", at(0, -1))
lever.switch.targets = { near, gone, far }
gone:despawn()
ground.refused(lord, "pull", "cannot be ordered here")

ground.order(lord, "turn", { to = "n" })
ground.order(lord, "pull")
same(near.door.open, true)
same(far.door.open, true)

ground.order(lord, "move")
ground.order(lord, "pull")
same(far.door.open, false)
ground.refused(lord, "move", "The gate is shut.")
ground.order(lord, "pull")
ground.order(lord, "move")
same(lord.location, near.location)
