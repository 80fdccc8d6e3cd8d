-- Who takes the field in a battle, and how well each army fights.
local armies = require "armies"
local lords = require "lords"

local muster = {}

---@class Army
---@field men integer
---@field success integer Used both to hit and to defend.
---@field body? Object The stronghold or regiment, or else:
---@field lord? Object
---@field kind? "warriors"|"riders"

---@class Muster
---@field stronghold? Object
---@field lords Object[]
---@field friends Army[]
---@field foes Army[]

---@param rules Logic The battle mechanic's.
---@param place Place
---@param arriving? Object[] Lords to count as though they were there.
---@return Muster
function muster.at(rules, place, arriving)
  local terrain, stronghold = place.terrain, world.at(place, "stronghold")[1]
  local walls = stronghold and terrain and terrain.terrain_info.defence or 0
  local foes_hold = stronghold and armies.is_hostile(stronghold)
  local field = { stronghold = stronghold, lords = {}, friends = {}, foes = {} }

  for _, body in ipairs(armies.standing(place, false)) do
    local success = rules.garrison_success[armies.logic(body).kind] + armies.race(body).race_info.success
    table.insert(field.friends, { men = body.soldiers, success = success, body = body })
  end

  local charge = terrain and terrain.terrain_info.steep and rules.riders_on_steep or rules.riders_on_level
  local present = lords.present(place)
  for _, lord in ipairs(arriving or {}) do
    present[#present + 1] = lord
  end
  for _, lord in ipairs(present) do
    if not lord.lord.aloof then
      table.insert(field.lords, lord)
      local at_home = terrain and terrain == lord.race.race_info.haunt
      local bonus = (foes_hold and 0 or walls) + (at_home and rules.haunt_bonus or 0)
      for _, kind in ipairs { "riders", "warriors" } do
        local unit = lord[kind]
        local success = (unit.energy + bonus + (kind == "riders" and charge or 0)) // 2 + rules.base_success
        if unit.total > 0 then
          table.insert(field.friends, { men = unit.total, success = success, lord = lord, kind = kind })
        end
      end
    end
  end

  local fear = lords.fear(place)
  for _, body in ipairs(armies.standing(place, true)) do
    local own = armies.logic(body)
    local success = fear // rules.fear_divisor[own.kind] + (foes_hold and walls or 0) + own.success
    table.insert(field.foes, { men = body.soldiers, success = success, body = body })
  end
  return field
end

return muster
