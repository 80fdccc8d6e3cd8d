-- Who fights a duel, how likely he is to win it, and how it goes.
local armies = require "armies"
local lords = require "lords"

local duel = {}

local PASSES_TO_WIN = 3
local WON = { "draws blood", "splits the captain's shield", "ends it with one clean stroke" }
local LOST = { "takes a cut to the arm", "is beaten to one knee", "is struck down" }

---@class Duel
---@field lords Object[] All who watch or fight.
---@field champion? Object The strongest of them. A garrison with no lord sends a sergeant.
---@field edge integer The chance in 100 that the friends take a pass.

---@param rules Logic The battle mechanic's.
---@param place Place
---@param hostile boolean
---@return number prowess What one side's garrison, walls and regiments lend to its fighter.
local function backing(rules, place, hostile)
  local prowess = 0
  for _, army in ipairs(armies.standing(place, hostile)) do
    local walls = army.stronghold and place.terrain and place.terrain.terrain_info.defence or 0
    prowess = prowess + army.soldiers / rules.men_per_point + walls / 2
  end
  return prowess
end

---@param rules Logic The battle mechanic's.
---@param place Place
---@param arriving? Object[] Lords to count as though they were there.
---@return Duel
function duel.at(rules, place, arriving)
  local present, champion, ours = {}, nil, backing(rules, place, false)
  for _, group in ipairs { lords.present(place), arriving or {} } do
    for _, lord in ipairs(group) do
      if not lord.lord.aloof then
        present[#present + 1] = lord
        ours = ours + (lord.warriors.total + lord.riders.total) / rules.men_per_point
        if not champion or lord.lord.strength > champion.lord.strength then champion = lord end
      end
    end
  end
  ours = ours + (champion and champion.lord.strength + champion.energy / 8 or rules.sergeant)
  local theirs = rules.captain + backing(rules, place, true)
  return { lords = present, champion = champion, edge = math.floor(100 * ours ^ 2 / (ours ^ 2 + theirs ^ 2)) }
end

---The chance in 100 of taking three passes before losing three.
---@param edge integer
---@return integer
function duel.odds(edge)
  local win, lose = edge / 100, 1 - edge / 100
  return math.floor(100 * win ^ 3 * (1 + 3 * lose + 6 * lose ^ 2))
end

---@param edge integer
---@return boolean won
---@return string[] passes What the friends' fighter does in each.
function duel.fight(edge)
  local won, lost, passes = 0, 0, {}
  while math.max(won, lost) < PASSES_TO_WIN do
    if world.random(1, 100) <= edge then
      won = won + 1
      passes[#passes + 1] = WON[won]
    else
      lost = lost + 1
      passes[#passes + 1] = LOST[lost]
    end
  end
  return won > lost, passes
end

return duel
