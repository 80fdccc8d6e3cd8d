-- It stands a step nearer to a lone lord each night, and mauls him on the fourth.
local gaunt, tobin = assert(world.get "gaunt"), assert(world.get "tobin")

for gap = 3, 1, -1 do
  assert(game.night())
  assert(gaunt.stalker.quarry == tobin)
  assert(#assert(world.path(gaunt, tobin.location)) == gap)
  assert(tobin.energy == 127)
end

-- With no regiments to roll for, the next dice are his: he loses his horse, and lives.
for _, regiment in ipairs(world.all "regiment") do
  regiment:despawn()
end
world.force_dice { 1, 0 }
assert(game.night())
assert(tobin.alive and tobin.energy == 63 and not tobin.lord.riding)
assert(gaunt.stalker.quarry == nil)
