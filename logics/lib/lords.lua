-- What the rules ask of lords and do to them.
local sight = require "sight"
local words = require "words"

local lords = {}

---@param rows table[]
---@return Object[]
local function objects_of(rows)
  local objects = {}
  for index, row in ipairs(rows) do
    objects[index] = row.object
  end
  return objects
end

---Tells the lord's player, if he has one. The text is filled in as by `words.fill`.
---@param lord Object
---@param text string
---@param extra? table<string, string|number>
function lords.tell(lord, text, extra)
  if lord.controller then lord.controller:tell(words.fill(text, lord, extra)) end
end

---Discovers what lies before him, and lets his player take note of it.
---@param lord Object
function lords.gaze(lord)
  if not (lord.controller and lord.alive and lord.location) then return end
  sight.gaze(lord)
  lord.controller:send("looked", { who = lord })
end

---@param player Object
---@return Object[]
function lords.of(player)
  return objects_of(world.query("SELECT object FROM lord WHERE controller = :me", { me = player }))
end

---Whether he can be met, and takes part in what happens where he stands.
---@param lord Object
---@return boolean
function lords.is_present(lord) return lord.alive and not lord.lord.hidden and lord.location ~= nil end

---@param place Place
---@return Object[]
function lords.present(place)
  local present = {}
  for _, lord in ipairs(world.at(place, "lord")) do
    if lords.is_present(lord) then present[#present + 1] = lord end
  end
  return present
end

---Whether his player can command him, and if not, why.
---@param lord Object
---@return boolean, string?
function lords.obeys(lord)
  if not lord.controller then return false, words.fill("{name} has not been recruited.", lord) end
  local refused = world.broadcast("try_command", { who = lord }).refused
  return not refused, refused
end

---The heirs in order, living or dead.
---@return Object[]
function lords.heirs() return objects_of(world.query "SELECT object FROM lord WHERE heir") end

---@return Object?
function lords.first_living_heir()
  local row = world.query("SELECT object FROM lord WHERE heir AND alive LIMIT 1")[1]
  return row and row.object
end

---@param item Object
---@return Object?
function lords.carrier(item)
  local row = world.query("SELECT object FROM lord WHERE carrying = :item LIMIT 1", { item = item })[1]
  return row and row.object
end

---@param lord Object
---@return Object[]
function lords.followers(lord)
  local followers = {}
  for _, other in ipairs(lord.location and world.at(lord.location, "lord") or {}) do
    if other.lord.leader == lord then followers[#followers + 1] = other end
  end
  return followers
end

---@param lord Object
---@return boolean
function lords.is_grouped(lord) return lord.lord.leader ~= nil or #lords.followers(lord) > 0 end

---@param lord Object
---@return boolean
function lords.has_soldiers(lord) return lord.warriors.total + lord.riders.total > 0 end

---@return Logic
function lords.stamina() return world.get("rules").stamina end

---Sets his three energies, each within its cap.
---@param lord Object
---@param own integer
---@param warriors integer
---@param riders integer
function lords.set_energies(lord, own, warriors, riders)
  local caps = lords.stamina().max_energy
  lord.energy = math.max(0, math.min(own, caps.lord))
  lord.warriors.energy = math.max(0, math.min(warriors, caps.warriors))
  lord.riders.energy = math.max(0, math.min(riders, caps.riders))
end

---@param lord Object
---@param amount integer
function lords.refresh(lord, amount)
  local rest = lords.stamina().rest
  lords.set_energies(
    lord,
    lord.energy + amount + lord.race.race_info.rest,
    lord.warriors.energy + amount + rest.warriors,
    lord.riders.energy + amount + rest.riders
  )
end

---Takes `cost` from his time and from all three energies.
---@param lord Object
---@param cost integer
function lords.tire(lord, cost)
  lord.time = math.max(0, lord.time - cost)
  lords.set_energies(lord, lord.energy - cost, lord.warriors.energy - cost, lord.riders.energy - cost)
end

---@param place Place
---@return integer
function lords.fear(place) return world.broadcast("fear_felt", { place = place }).fear end

---From 0, at which he will not attack, to 7.
---@param lord Object
---@return integer
function lords.courage(lord)
  if lord.lord.cowardly then return 0 end
  return math.min(7, math.max(0, lord.lord.bravery - lords.fear(lord.location) // 7) // 8)
end

---@param lord Object
---@param killer? string What killed him, unless it was battle.
function lords.kill(lord, killer)
  local self = lord.lord
  lord.alive, self.hidden, self.killer, self.died_on = false, false, killer or "", game.day
  local item = self.carrying
  self.carrying = nil
  if item and item.item.unique then
    for _, other in ipairs(world.at(lord.location, "find")) do
      if other.item and other.item.unique then
        other.location = nil -- Lost, but the rules that ask who carries it still apply.
      else
        other:despawn()
      end
    end
    item.location = lord.location
  elseif item then
    item:despawn()
  end
  world.broadcast("died", { who = lord, in_battle = killer == nil })
end

---The highest death roll, of 0 to 255, that he lives through.
---@param lord Object
---@return integer
function lords.luck(lord) return lord.energy // 2 - 64 + lord.lord.toughness end

---The death roll. He may lose his horse whether he lives or not.
---@param lord Object
---@param killer? string As for `kill`.
---@return boolean lives
function lords.cheat_death(lord, killer)
  local self = lord.lord
  if self.riding and world.random(0, 1) == 1 then self.riding = false end
  if world.random(0, 255) <= lords.luck(lord) then return true end
  lords.kill(lord, killer)
  return false
end

return lords
