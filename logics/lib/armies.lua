-- Who has soldiers on a cell, and on which side.
local lords = require "lords"

local armies = {}

---@param army Object A stronghold or a regiment.
---@return Object race
function armies.race(army) return army.holder or army.race end

---@param army Object A stronghold or a regiment.
---@return boolean
function armies.is_hostile(army) return armies.race(army).race_info.hostile end

---@param army Object A stronghold or a regiment.
---@return Logic
function armies.logic(army) return army.stronghold or army.regiment end

---The garrison, then the regiments with men left, of one side.
---@param place Place
---@param hostile boolean
---@return Object[]
function armies.standing(place, hostile)
  local found = {}
  for _, army in ipairs(world.at(place, "soldiers")) do
    if army.stronghold and armies.is_hostile(army) == hostile then
      table.insert(found, 1, army)
    elseif army.regiment and army.soldiers > 0 and armies.is_hostile(army) == hostile then
      found[#found + 1] = army
    end
  end
  return found
end

---@param place Place
---@return boolean
function armies.has_enemy(place) return #armies.standing(place, true) > 0 end

---Counts a lord's warriors and his riders as an army each.
---@param place Place
---@return integer
function armies.count_friendly(place)
  local count = #armies.standing(place, false)
  for _, lord in ipairs(lords.present(place)) do
    count = count + math.min(1, lord.warriors.total) + math.min(1, lord.riders.total)
  end
  return count
end

---Refuses the order if its lord shares his cell with the enemy.
---@param order Message
---@return boolean refused
function armies.refuse_among_enemies(order)
  local beset = armies.has_enemy(order.who.location)
  if beset then order:refuse("Not with the enemy here.") end
  return beset
end

---@param list Object[] Strongholds and regiments.
---@return { warriors: integer, riders: integer }
function armies.totals(list)
  local totals = { warriors = 0, riders = 0 }
  for _, army in ipairs(list) do
    local kind = armies.logic(army).kind
    totals[kind] = totals[kind] + army.soldiers
  end
  return totals
end

return armies
