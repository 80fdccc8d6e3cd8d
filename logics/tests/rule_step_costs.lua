-- Section 3: the whole table of costs.
local ground = require "ground"
local at, same = ground.at, ground.same

for terrain, costs in pairs {
  plains = "2 3 4 6",
  keep = "2 3 4 6",
  lake = "2 3 4 6",
  downs = "3 4 5 7",
  forest = "5 6 7 9",
  mountains = "6 7 8 10",
} do
  at(0, -1).terrain, at(1, -1).terrain = terrain, terrain
  local paid = {}
  for _, riding in ipairs { true, false } do
    for _, direction in ipairs { "n", "ne" } do
      paid[#paid + 1] = ground.cost(ground.lord { riding = riding }, direction)
    end
  end
  same(table.concat(paid, " "), costs)
end

-- Neither the terrain left nor spent soldiers on foot slow him.
ground.clear()
at(0, 0).terrain = "mountains"
same(ground.cost(ground.lord { warriors = { total = 1000, energy = 0 } }, "n"), 2)
