-- A woodsman's 1000 warriors take a keep of 250, all hits. It goes to the folk, not to his own people.
local ground = require "ground"
local at, same = ground.at, ground.same

local keep = ground.keep { at = at(0, -1), holder = "foe", soldiers = 250 }
local lord = ground.lord { race = "woodfolk", strength = 12, energy = 100, time = 2, warriors = { total = 1000 } }
ground.order(lord, "attack")
same(ground.energies(lord), "98/86/86") -- Nightfall makes this 107/90/92.
ground.night { ground.hits(12), ground.hits(38) }
local report = lord.lord.report
same(report.slain, 60)
same(report.warriors_slain, 190)
same(report.warriors_lost, 0)
same(lord.warriors.total, 1000)
same(keep.holder.id, "folk")
same(keep.soldiers, 200)
same(keep.stronghold.kind, "warriors")
same(ground.energies(lord), "87/66/92")
