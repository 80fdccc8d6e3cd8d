local armies = require "armies"
local charting = require "charting"
local describe = require "describe"
local lords = require "lords"
local panorama = require "panorama"
local words = require "words"

---@param lord Object
---@return integer
local function men(lord) return lord.alive and lord.warriors.total + lord.riders.total or 0 end

---@type table<string, fun(lord: Object): boolean>
local FILTERS = {
  daylight = function(lord) return lord.alive and lord.time > 0 end,
  armies = function(lord) return men(lord) > 0 end,
  here = function(lord) return lord.location == lord.controller.selected.location end,
}

---Each gives what the roster is sorted by, least first.
---@type table<string, fun(lord: Object): string|integer>
local SORTS = {
  name = function(lord) return lord.name end,
  daylight = function(lord) return lord.alive and -lord.time or 1 end,
  soldiers = function(lord) return -men(lord) end,
}

---@param player Object
---@param ui table<string, any>
---@return table[]
local function roster(player, ui)
  local rows, passes, key = {}, FILTERS[ui.roster_filter or ""], SORTS[ui.roster_sort or ""]
  for number, lord in ipairs(lords.of(player)) do
    local leader = lord.lord.leader
    if lord.location and lords.obeys(lord) and (not passes or passes(lord)) then
      rows[#rows + 1] = {
        lord = lord,
        number = number,
        key = key and key(lord) or 0,
        where = words.capital(words.place(lord.location)),
        time = not lord.alive and "Dead" or describe.time(lord),
        daylight = lord.alive and lord.time or 0,
        soldiers = (lord.alive and describe.soldiers(lord.warriors.total, lord.riders.total) or "No soldiers")
          .. (leader and "; follows " .. leader.name or ""),
      }
    end
  end
  table.sort(rows, function(a, b) return a.key < b.key or a.key == b.key and a.number < b.number end)
  return rows
end

---The armies of the lord's group, or his own.
---@param lord Object
---@return table[]
local function host(lord)
  local leader, rows = lord.lord.leader or lord, {}
  for _, member in ipairs { leader, table.unpack(lords.followers(leader)) } do
    for _, kind in ipairs { "warriors", "riders" } do
      local unit = member[kind]
      if member.alive and unit.total > 0 then
        rows[#rows + 1] = { lord = member, kind = kind, men = unit.total, energy = describe.energy(unit.energy) }
      end
    end
  end
  return rows
end

---@param lord Object
---@return string?
local function warning(lord)
  local critter = world.at(lord.location, "critter")[1]
  if not lord.alive then return nil end
  if armies.has_enemy(lord.location) then return "The enemy is here." end
  if critter then return words.capital(critter.name) .. " are upon " .. words.fill("{him}.", lord) end
end

---@param lord Object
---@param ahead Place?
---@param facts table<string, any> Added to.
local function describe_lord(lord, ahead, facts)
  local here, stamina = lord.location, lords.stamina()
  facts.title, facts.outlook = words.capital(words.title(lord)), describe.outlook(lord)
  facts.time, facts.dawn, facts.spent = describe.time(lord), stamina.dawn, math.max(0, stamina.dawn - lord.time)
  facts.energy, facts.max_energy = describe.energy(lord.energy), stamina.max_energy.lord
  facts.soldiers, facts.host = describe.soldiers(lord.warriors.total, lord.riders.total), host(lord)
  facts.warning, facts.condition, facts.battle = warning(lord), describe.condition(lord), describe.battle(lord)
  facts.here = { name = words.capital(words.place(here)), lines = describe.company(here, lord) }
  facts.ahead = ahead and { name = words.capital(words.place(ahead)), lines = describe.company(ahead, lord) }
end

return logic {
  doc = "What a player sees through his selected lord: the land, its figures, and the facts that screens show.",
  data = {
    selected = field.semantic "selected",
    depth = field.int { default = 8, min = 1, max = 32, doc = "How many cells away the land is drawn." },
  },
  on = {
    look = function(self, msg)
      local player, lord, ui = self.object, self.selected, table.clone(msg.ui)
      local facts = { nights = game.day - 1, page = { [tostring(ui.think or "person")] = true } }
      if lord and lord:exists() and lord.location then
        local here, memory = lord.location, player.memory
        local ahead, marks = here:towards(lord.facing), charting.marks(player, here)
        facts.title, facts.lords = lord.name, roster(player, ui)
        if memory then
          facts.found = table.find(msg.news, memory.found.text) and memory.found.look
          facts.battles = #memory.battles
        end
        if lord.lord then
          describe_lord(lord, ahead, facts)
          facts.cursor, msg.hour = charting.cursor(lord, ui.cursor, marks), facts.spent / facts.dawn
        end
        msg.eye, msg.depth, msg.marks = lord, self.depth, marks
        msg.sprites, msg.sighted = panorama.sprites(here, ahead, self.depth), panorama.sighted(here, ahead)
      end
      msg.facts = facts
    end,
  },
}
