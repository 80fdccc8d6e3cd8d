local armies = require "armies"
local describe = require "describe"
local lords = require "lords"
local words = require "words"

---The men who will come to the next fire lit: more for each that burns already.
---@param self Logic
---@return integer
local function volunteers(self) return self.rally * (1 + #world.query "SELECT id FROM signal_fire WHERE lit") end

---@param self Logic
---@param player Object
local function chart_land(self, player)
  local here = self.object.location
  local columns, rows = world.size(here.layer)
  for y = math.max(0, here.y - self.reach), math.min(rows - 1, here.y + self.reach) do
    for x = math.max(0, here.x - self.reach), math.min(columns - 1, here.x + self.reach) do
      local place = { x, y, here.layer }
      if world.distance(here, place) <= self.reach then player:reveal(place, "looked_at") end
    end
  end
end

---@param self Logic
---@return integer
local function count_foes(self)
  local men = 0
  for _, regiment in ipairs(world.near(self.object, self.reach, "regiment")) do
    if armies.is_hostile(regiment) then men = men + regiment.soldiers end
  end
  return men
end

return logic {
  doc = "A beacon. Lighting it charts the land and rallies men, and from then on its watchers count the enemy.",
  needs = { "scenery" },
  -- A screen can read only the fields that are `known = "seen"`.
  data = {
    lit = field.bool { known = "seen", doc = "Whether it burns. Its patch reads this too." },
    foes = field.int { known = "seen", min = 0, doc = "The enemy in the field within its reach, at the last count." },
    directions = field.text { known = "seen", doc = "How to find it." },
    reach = field.int { default = 6, min = 0, max = 32, doc = "How far its watchers see." },
    rally = field.int { default = 50, min = 0, doc = "The warriors who come to it, for each fire that burns." },
    cost = field.int { default = 2, min = 1, doc = "The daylight and energy that lighting it takes." },
  },
  on = {
    -- A screen's query lists only what the player has noticed.
    added = function(self)
      for _, player in ipairs(self.object.location and game.players or {}) do
        player:reveal(self.object)
      end
    end,

    dawn = function(self)
      if not self.lit then return end
      local before = self.foes
      self.foes = count_foes(self)
      if self.foes <= before then return end
      for _, player in ipairs(game.players) do
        player:tell(("%s signals: %s of the enemy are near."):format(self.object.name, words.number(self.foes)))
      end
    end,
  },
  orders = {
    kindle = {
      label = "Light the beacon",
      key = "B",
      with = "lord",
      check = function(self, order)
        if self.lit then return order:refuse("It is burning already.") end
        if order.who.time == 0 then return order:refuse("It is too dark to gather wood.") end
        if armies.refuse_among_enemies(order) then return end
        order.hint = ("%s; rallies %s"):format(describe.hours(self.cost), words.number(volunteers(self)))
      end,
      run = function(self, order)
        local lord, men = order.who, volunteers(self)
        self.lit, self.foes = true, count_foes(self)
        lord.warriors.total = lord.warriors.total + men
        lords.tire(lord, self.cost)
        chart_land(self, lord.controller)
        local text = "{fire} roars up. {men} shepherds bring {name} their spears, and word of all the land around."
        lords.tell(lord, text, { fire = self.object.name, men = words.number(men) })
      end,
    },
  },
}
