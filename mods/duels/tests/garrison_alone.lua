-- A garrison with no lord sends a sergeant, whose win scatters the besiegers.
local citadel = assert(world.get "highwick_citadel")
assert(world.broadcast("battle", { place = citadel.location }).outcome == "none")

local host = world.spawn { template = "regiment", at = citadel.location }
world.force_dice { 1, 1, 1 }
assert(world.broadcast("battle", { place = citadel.location }).outcome == "won")
assert(host.soldiers == 0 and citadel.holder.id == "folk" and citadel.soldiers == 900)
