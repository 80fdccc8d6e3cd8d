-- He kills 5, loses, makes the death roll with T = 108, and flees east.
local ground = require "ground"
local at, same = ground.at, ground.same

local function battle(ending)
  ground.clear()
  -- Nightfall brings his energy to 64.
  local lord, regiment = ground.lord { strength = 2, energy = 55, time = 0, toughness = 150 }, ground.regiment()
  ground.night { 191, 0, 49, 192, ending }
  return lord, regiment
end

local lord, regiment = battle { 0, 100, 2 }
same(ground.successes(at(0, 0), "foes"), "48")
same(lord.lord.report.slain, 5)
same(regiment.soldiers, 995)
same(lord.lord.report.outcome, "lost")
same(lord.energy, 44)
same(lord.lord.riding, true)
same(lord.alive, true)
same(lord.location, at(1, 0))

same(battle({ 0, 108, 2 }).alive, true)
same(battle({ 0, 109 }).alive, false)
