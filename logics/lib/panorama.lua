-- What shows in the landscape from a cell.
local armies = require "armies"
local lords = require "lords"

local panorama = {}

local MAX_FIGURES = 8
local MEN_PER_FIGURE = 100

---@param here Place
---@param place Place
---@param depth integer
---@return boolean
function panorama.reaches(here, place, depth)
  return place.layer == here.layer and (place.x - here.x) ^ 2 + (place.y - here.y) ^ 2 <= depth * (depth + 1)
end

---The cells where an army stands in the open, which shows neither its side nor its size.
---@param here Place
---@param depth integer
---@return Place[]
function panorama.banners(here, depth)
  local banners, counted = {}, { [here] = true }
  for _, kind in ipairs { "soldiers", "lord" } do
    for _, object in ipairs(world.near(here, 2 * depth, kind)) do
      local place = object.location
      local is_army = (object.soldiers or 0) > 0
        or object.lord and lords.is_present(object) and lords.has_soldiers(object)
      local open = place.terrain and place.terrain.terrain_info.open
      if is_army and open and not counted[place] and panorama.reaches(here, place, depth) then
        counted[place], banners[#banners + 1] = true, place
      end
    end
  end
  return banners
end

---Scenery and banners, then the figures on the cell ahead: its lords, then the enemy's riders, or else
---his warriors, or else what lives there.
---@param here Place
---@param ahead Place?
---@param depth integer
---@return table[]
function panorama.sprites(here, ahead, depth)
  local sprites = {}
  for _, object in ipairs(world.near(here, 2 * depth, "scenery")) do
    if panorama.reaches(here, object.location, depth) then sprites[#sprites + 1] = { object = object } end
  end
  for _, place in ipairs(panorama.banners(here, depth)) do
    sprites[#sprites + 1] = { look = "army", place = place }
  end
  if not ahead then return sprites end

  local last = #sprites + MAX_FIGURES
  ---@param figure table
  ---@param count integer
  local function add(figure, count)
    for _ = 1, math.min(count, last - #sprites) do
      sprites[#sprites + 1] = figure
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
  return sprites
end

---What can be made out on two cells: not hidden lords, not what must be sought, and not the enemy's plans.
---@param here Place
---@param ahead Place?
---@return Object[]
function panorama.sighted(here, ahead)
  local sighted = {}
  for _, place in ipairs { here, ahead } do
    for _, object in ipairs(world.at(place)) do
      local stands = object.lord and lords.is_present(object) or object.stronghold or (object.soldiers or 0) > 0
      local shows = object.find and object.find.figures > 0
      local plain = not (object.lord or object.regiment or object.find or object.waypoint) and object.name ~= ""
      if stands or shows or plain then sighted[#sighted + 1] = object end
    end
  end
  return sighted
end

return panorama
