-- The odds of a battle, by averages: rolling it would show the player tonight's dice.
local lords = require "lords"
local muster = require "muster"

local odds = {}

local MEN_PER_BLOW = 5

---@param success integer
---@return number
local function chance(success) return math.max(1, math.min(255, success)) / 256 end

---The hits that a side lands in a round, and the hits that it can take.
---@param side Army[]
---@return number, number
local function weigh(side)
  local hits, endurance = 0, 0
  for _, army in ipairs(side) do
    hits = hits + army.men / MEN_PER_BLOW * chance(army.success)
    endurance = endurance + army.men / MEN_PER_BLOW / (1 - chance(army.success))
  end
  return hits, endurance
end

---How the lord and his followers would fare against what stands on a cell now. It cannot know who
---will come by night.
---@param rules Logic The battle mechanic's.
---@param lord Object
---@param place Place
---@return string
function odds.of_attack(rules, lord, place)
  local field = muster.at(rules, place, { lord, table.unpack(lords.followers(lord)) })
  local our_hits, our_endurance = weigh(field.friends)
  local their_hits, their_endurance = weigh(field.foes)
  for _, champion in ipairs(field.lords) do
    their_endurance = their_endurance - champion.lord.strength * chance(champion.energy + 128)
  end
  -- By Lanchester's law, strength goes as the root of how hard a side hits times how long it lasts.
  local ratio = their_endurance <= 0 and math.huge
    or math.sqrt(our_hits * our_endurance / (math.max(their_hits, 0.01) * their_endurance))
  local edge = math.max(ratio, 1 / ratio)
  if edge < 1.25 then return "even odds" end
  if edge >= 10 then return ratio > 1 and "all but certain" or "hopeless" end
  return (edge < 1.75 and "3 to 2" or math.floor(edge + 0.5) .. " to 1") .. (ratio > 1 and " in favour" or " against")
end

return odds
