-- Section 2: how time, energy and fear are put into words.
local describe = require "describe"
local ground = require "ground"
local same = ground.same

local lord = ground.lord()
for time, text in pairs {
  [16] = "It is dawn",
  [15] = "Under eight hours remain",
  [14] = "Seven hours remain",
  [2] = "One hour remains",
  [1] = "Under one hour remains",
  [0] = "It is night",
} do
  lord.time = time
  same(describe.time(lord), text)
end

same(describe.energy(15), "utterly weary")
same(describe.energy(16), "very weary")
same(describe.energy(79), "slightly weary")
same(describe.energy(80), "fresh")
same(describe.energy(127), "utterly fresh")
same(describe.fear(63), "utterly faint")
same(describe.fear(64), "very faint")
same(describe.fear(600), "utterly bitter")

lord.energy = 0
ground.contains(describe.condition(lord)[1], "can go no further")
