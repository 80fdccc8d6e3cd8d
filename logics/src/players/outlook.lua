local armies = require "armies"
local describe = require "describe"
local lords = require "lords"
local sight = require "sight"
local words = require "words"

local MAX_FIGURES = 8
local MEN_PER_FIGURE = 100
local CHART_REACH = 128

---Scenery at any distance, and a banner wherever an army stands in the open.
---@param here Place
---@param depth integer
---@return table[]
local function distant_sprites(here, depth)
  local sprites, bannered = {}, { [here] = true }
  for _, object in ipairs(world.near(here, 2 * depth)) do
    local place = object.location
    if (place.x - here.x) ^ 2 + (place.y - here.y) ^ 2 <= depth * (depth + 1) then
      if object.scenery then sprites[#sprites + 1] = { object = object } end
      local is_army = (object.soldiers or 0) > 0
        or object.lord and lords.is_present(object) and lords.has_soldiers(object)
      if is_army and not bannered[place] and place.terrain and place.terrain.terrain_info.open then
        bannered[place], sprites[#sprites + 1] = true, { look = "army", place = place }
      end
    end
  end
  return sprites
end

---The lords on the cell ahead, then the enemy's riders, or else his warriors, or else what lives there.
---@param ahead Place
---@return table[]
local function figures(ahead)
  local row = {}
  ---@param figure table
  ---@param count integer
  local function add(figure, count)
    for _ = 1, math.min(count, MAX_FIGURES - #row) do
      row[#row + 1] = figure
    end
  end
  for _, lord in ipairs(lords.present(ahead)) do
    add({ object = lord, near = true }, 1)
  end
  local enemy, thing = armies.totals(armies.standing(ahead, true)), world.at(ahead, "find")[1]
  if enemy.riders > 0 then
    add({ look = "foe_rider", place = ahead, near = true }, math.ceil(enemy.riders / MEN_PER_FIGURE))
  elseif enemy.warriors > 0 then
    add({ look = "foe_warrior", place = ahead, near = true }, math.ceil(enemy.warriors / MEN_PER_FIGURE))
  elseif thing then
    add({ object = thing, near = true }, thing.find.figures)
  end
  return row
end

---What can be made out on a cell: not hidden lords, not what must be sought, and not the enemy's plans.
---@param place Place?
---@param sighted Object[] Added to.
local function make_out(place, sighted)
  for _, object in ipairs(place and world.at(place) or {}) do
    local stands = object.lord and lords.is_present(object) or object.stronghold or (object.soldiers or 0) > 0
    local shows = object.find and object.find.figures > 0
    local plain = not (object.lord or object.regiment or object.find or object.waypoint) and object.name ~= ""
    if stands or shows or plain then sighted[#sighted + 1] = object end
  end
end

---@param player Object
---@param here Place
---@return table[]
local function chart_marks(player, here)
  local marks = {}
  for _, place in ipairs(sight.looked_at(player, here, CHART_REACH)) do
    local thing = world.at(place, "find")[1]
    if thing and thing.find.figures > 0 then
      marks[#marks + 1] = { place = place, text = thing.name, kind = thing.critter and "danger" or "find" }
    end
    if place.terrain and place.terrain.terrain_info.charted and not words.is_nameless(place) then
      marks[#marks + 1] = { place = place, text = (words.place(place):gsub("^the ", "")), kind = "place" }
    end
  end
  return marks
end

---@param player Object
---@param marks table[] Added to.
---@return table[]
local function roster(player, marks)
  local rows = {}
  for _, row in ipairs(world.query("SELECT object FROM lord WHERE controller = :me", { me = player })) do
    local lord = row.object
    local leader = lord.lord.leader
    if lord.location and lords.obeys(lord) then
      rows[#rows + 1] = {
        lord = lord,
        daylight = lord.alive and lord.time or 0,
        where = words.capital(words.place(lord.location)),
        time = not lord.alive and "Dead" or leader and "Follows " .. leader.name or describe.time(lord),
        soldiers = lord.alive and describe.soldiers(lord.warriors.total, lord.riders.total) or "",
      }
      if lord.alive then marks[#marks + 1] = { place = lord.location, text = lord.name, kind = "lord" } end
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

return logic {
  doc = "What a player sees through his selected lord: the land, its figures, and the facts that screens show.",
  data = {
    selected = field.semantic "selected",
    depth = field.int { default = 8, min = 1, max = 32, doc = "How many cells away the land is drawn." },
  },
  on = {
    look = function(self, msg)
      local player, lord = self.object, self.selected
      local facts = { nights = game.day - 1 }
      msg.facts = facts
      if not (lord and lord:exists() and lord.location) then return end
      local here = lord.location
      local ahead = here:towards(lord.facing)
      local sprites, sighted, marks = distant_sprites(here, self.depth), {}, chart_marks(player, here)
      for _, figure in ipairs(ahead and figures(ahead) or {}) do
        sprites[#sprites + 1] = figure
      end
      make_out(here, sighted)
      make_out(ahead, sighted)
      facts.title, facts.lords = lord.name, roster(player, marks)
      if lord.lord then
        local dawn = lords.stamina().dawn
        msg.hour = 1 - math.min(lord.time, dawn) / dawn
        facts.title, facts.outlook = words.capital(words.title(lord)), describe.outlook(lord)
        facts.time, facts.dawn, facts.max_energy = describe.time(lord), dawn, lords.stamina().max_energy.lord
        facts.energy = words.capital(describe.energy(lord.energy))
        facts.soldiers = describe.soldiers(lord.warriors.total, lord.riders.total)
        facts.warning, facts.condition, facts.battle = warning(lord), describe.condition(lord), describe.battle(lord)
        facts.here = { name = words.capital(words.place(here)), lines = describe.company(here, lord) }
        facts.ahead = ahead and { name = words.capital(words.place(ahead)), lines = describe.company(ahead, lord) }
      end
      msg.eye, msg.depth, msg.sprites, msg.sighted, msg.marks, msg.facts =
        lord, self.depth, sprites, sighted, marks, facts
    end,
  },
}
