-- A candidate's group bit must be in the recruiter's mask.
local ground = require "ground"
local same = ground.same

local function kinds(mask)
  local names = {}
  for bit = 0, 6 do
    if mask // 2 ^ bit % 2 == 1 then names[#names + 1] = "bit_" .. bit end
  end
  return names
end

local function meet(recruit, group)
  ground.clear()
  return ground.lord { calls = kinds(recruit) }, ground.stranger { answers = kinds(group) }
end

ground.refused(meet(126, 1), "approach", "nobody here")
ground.refused(meet(107, 4), "approach", "nobody here")
local lord, candidate = meet(9, 8)
ground.roll(lord, "approach", {})
same(candidate.controller, ground.player())
