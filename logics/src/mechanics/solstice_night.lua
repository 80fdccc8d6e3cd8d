local armies = require "armies"
local lords = require "lords"
local marching = require "marching"
local words = require "words"

---The cells of the lords who are abroad, and of the strongholds that the enemy does not hold.
---@return Marks, Place[]
local function mark_targets()
  local marks, marked = {}, {}
  ---@param place Place?
  local function mark(place)
    if place and not marks[place] then
      marks[place], marked[#marked + 1] = true, place
    end
  end
  for _, lord in ipairs(world.all "lord") do
    if lords.is_present(lord) and not lord.lord.aloof then mark(lord.location) end
  end
  for _, stronghold in ipairs(world.all "stronghold") do
    if not armies.is_hostile(stronghold) then mark(stronghold.location) end
  end
  return marks, marked
end

---Gives battle once on each marked cell. Returns the areas where blows were struck.
---@param marks Marks
---@return string[]
local function give_battle(marks)
  local areas = {}
  for _, kind in ipairs { "lord", "stronghold" } do
    for _, object in ipairs(world.all(kind)) do
      -- Read now: a lord who has fled brings on the battle where he has fled to.
      local place = object:exists() and object.location
      if place and marks[place] then
        marks[place] = nil
        if world.broadcast("battle", { place = place }).outcome ~= "none" then
          local area = words.area(place.area)
          if not table.find(areas, area) then areas[#areas + 1] = area end
        end
      end
    end
  end
  return areas
end

return logic {
  doc = "By night the lords rest, the regiments march, and battles are fought.",
  mechanic = "night",
  data = {
    moves = field.int { default = 6, min = 0, doc = "The points that a regiment spends on marching each night." },
    rough_cost = field.int { default = 3, min = 0, doc = "What rough terrain adds to a regiment's step." },
    crowd = field.int { default = 128, min = 1, doc = "No regiment enters a cell with this many enemy armies." },
  },
  messages = { nightfall = { doc = "To all, before the regiments march. Lords rest on it." } },
  on = {
    night = function(self)
      world.broadcast "nightfall"
      local marks, marked = mark_targets()
      local lures = marching.lures(marked)
      for _, regiment in ipairs(world.all "regiment") do
        if regiment:exists() then marching.march(regiment, self, marks, lures) end
      end
      local areas = give_battle(marks)
      local summary = areas[1] and "Battle was joined in the " .. (areas[2] and "Domains" or "Domain") .. " of "
      for _, player in ipairs(game.players) do
        player:tell(summary and summary .. words.list(areas) .. "." or "The night passes without battle.")
      end
    end,
  },
}
