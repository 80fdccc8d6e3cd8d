-- The strongest lord fights for all. When he loses, each army is halved, the keep falls, and only he may die.
local bram, tobin, keep = assert(world.get "bram"), assert(world.get "tobin"), assert(world.get "oxley_keep")
tobin.location = keep.location
local host = world.spawn { template = "regiment", at = keep.location }

world.force_dice { 100, 100, 100, 1, 0, 255 } -- Three passes, the captain's name, Bram's horse, and his life.
assert(world.broadcast("battle", { place = keep.location }).outcome == "lost")
assert(not bram.alive and tobin.alive)
assert(bram.riders.total == 250 and bram.lord.report.warriors_lost == 150)
assert(keep.holder.id == "foe" and host.soldiers == 1000)
