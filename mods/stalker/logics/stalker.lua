local armies = require "armies"
local compass = require "compass"
local lords = require "lords"

---Whether he has no other lord with him, and no soldiers, his own or a garrison's.
---@param lord Object
---@return boolean
local function is_alone(lord) return #lords.present(lord.location) == 1 and armies.count_friendly(lord.location) == 0 end

---@param lord Object
---@return boolean
local function is_prey(lord) return lord.controller ~= nil and lords.is_present(lord) and is_alone(lord) end

---@param self Logic
---@return Object?
local function nearest_prey(self)
  for _, lord in ipairs(world.near(self.object, self.scent, "lord")) do
    if is_prey(lord) then return lord end
  end
end

---Walks towards its quarry until it is `gap` steps short. Returns whether it got so near.
---@param self Logic
---@param gap integer
---@return boolean
local function close_in(self, gap)
  local beast = self.object
  if beast.location == self.quarry.location then
    local aside = compass.any_open(beast, "stalk")
    return aside ~= nil and (beast:step(aside, "stalk"))
  end
  local route = world.path(beast, self.quarry.location)
  if not route then return false end
  for index = 1, math.min(#route - gap, self.pace) do
    if not beast:step(compass.numbered(compass.bearing(beast.location, route[index])), "stalk") then return false end
  end
  return #route - gap <= self.pace
end

---@param self Logic
---@param lord Object
local function maul(self, lord)
  self.quarry, self.nights, lord.energy = nil, 0, lord.energy // 2
  local lives = lords.cheat_death(lord, self.object.name)
  local fate = lives and "{He} crawls away, half dead." or "Only one set of tracks leads away."
  lords.tell(lord, "{Beast} stoops over {name}. " .. fate, { beast = self.object.name })
end

return logic {
  doc = "Follows a lone lord by night, nearer with each warning, and mauls him when the warnings run out.",
  needs = { "scenery" },
  data = {
    scent = field.int { default = 16, min = 0, doc = "How far off it notices a lone lord." },
    pace = field.int { default = 10, min = 1, doc = "The most steps that it takes in a night." },
    warnings = field.list { of = field.text {}, doc = "One for each night of the chase. `{way}` is where it stands." },
    trophy = field.int { default = 10, min = 0, doc = "The strength that its slayer gains." },
    quarry = field.object { with = "lord", doc = "Whom it follows." },
    nights = field.int { min = 0, doc = "How many warnings he has had." },
  },
  on = {
    night = function(self)
      if self.quarry and not is_prey(self.quarry) then
        if self.quarry.alive then lords.tell(self.quarry, "Whatever was following {name} has lost the scent.") end
        self.quarry, self.nights = nil, 0
        return
      end
      self.quarry = self.quarry or nearest_prey(self)
      local lord, warnings_left = self.quarry, #self.warnings - self.nights
      if not lord or not close_in(self, math.max(1, warnings_left)) then return end
      if warnings_left <= 0 then return maul(self, lord) end
      self.nights = self.nights + 1
      local way = compass.numbered(compass.bearing(lord.location, self.object.location))
      lords.tell(lord, self.warnings[self.nights], { way = compass.words[way] })
    end,
  },
  orders = {
    hunt = {
      label = "Hunt",
      key = "X",
      with = "lord",
      check = function(_, order)
        if order.who.time == 0 then return order:refuse("Nobody can hunt it in the dark.") end
        order.hint = is_alone(order.who) and "even odds, alone" or "no risk"
      end,
      run = function(self, order)
        local lord, beast = order.who, self.object
        if is_alone(lord) and world.random(0, 1) == 0 then
          lord.time = 0
          return maul(self, lord)
        end
        lord.lord.strength = lord.lord.strength + self.trophy
        local text = "{name} brings down {beast}, which breaks like dead wood. {He} is the stronger for it."
        lords.tell(lord, text, { beast = beast.name })
        beast:despawn()
      end,
    },
  },
}
