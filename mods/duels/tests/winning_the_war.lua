-- A duel won at Blackrime takes the citadel with no soldier lost, and so wins the campaign.
local maren, citadel = assert(world.get "maren"), assert(world.get "blackrime_citadel")
assert(world.get("rules").duel_battle and not world.get("rules").solstice_battle)
for _, regiment in ipairs(world.all "regiment") do
  regiment:despawn() -- Their marching would use up the dice.
end

maren.location = world.cell { 12, 4 }
assert(game.order(maren, "attack"))
world.force_dice { 1, 100, 1, 1 } -- A low roll takes the pass.
assert(game.night())
assert(citadel.holder.id == "folk" and citadel.soldiers == 200)
assert(maren.lord.report.outcome == "won" and maren.lord.report.slain == 1 and maren.riders.total == 300)

game.night()
assert(game.outcome == "won")
