-- Section 11: who holds and occupies a stronghold that changes hands.
local ground = require "ground"
local same = ground.same

local prince, sage = world.get "prince", world.get "sage"
local keep = ground.keep { holder = "woodfolk", kind = "riders", soldiers = 4, owner = sage, occupier = sage }
local regiment = ground.regiment { soldiers = 5 }
ground.night(ground.hits(1))
same(keep.holder.id, "foe")
same(keep.stronghold.occupier.id, "tyrant")
same(keep.soldiers, 250)

-- Won back, it goes to the folk whoever held it first. It has an owner, so no occupier.
regiment:despawn()
ground.lord { race = "woodfolk", strength = 50 }
ground.night(ground.hits(50))
same(keep.holder.id, "folk")
same(keep.stronghold.occupier, nil)
same(keep.soldiers, 200)
same(keep.stronghold.kind, "riders")
same(keep.stronghold.founder.id, "woodfolk")
same(keep.stronghold.owner, sage)

-- One that the tyrant owns, or nobody, is the prince's to occupy.
for _, spec in ipairs { { holder = "foe", soldiers = 5, owner = "tyrant" }, { holder = "foe", soldiers = 5 } } do
  ground.clear()
  keep = ground.keep(spec)
  ground.lord()
  ground.night(ground.hits(1))
  same(keep.stronghold.occupier, prince)
end

-- An enemy garrison that dies while its side wins is left at 20, and never grows.
ground.clear()
keep = ground.keep { holder = "foe", soldiers = 5 }
ground.regiment()
ground.lord { strength = 1 }
ground.night { ground.hits(1), 0, 255 }
same(keep.holder.id, "foe")
same(keep.soldiers, 20)
ground.night()
same(keep.soldiers, 20)
