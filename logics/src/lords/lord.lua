local describe = require "describe"
local lords = require "lords"
local sight = require "sight"
local words = require "words"

---@param semantic string
---@return Field
local function unit(semantic)
  return field.record {
    semantic = semantic,
    known = "seen",
    group = "Army",
    of = { total = field.int { min = 0 }, energy = field.int { default = 88, min = 0 } },
  }
end

---@param self Logic
local function look_about(self)
  if not self.alive then return end
  sight.survey(self.object)
  lords.gaze(self.object)
end

return logic {
  doc = "Someone who can be recruited and given orders, and who rests, fights and dies.",
  cell_flags = { impassable = "No lord can enter it." },
  data = {
    title = field.text { known = "seen", doc = "The name in full, if there is more to it." },
    gender = field.choice { "male", "female", "neuter", known = "seen" },
    race = field.object { semantic = "race", with = "race_info", default = "folk", known = "seen" },
    look = field.semantic "look",
    alive = field.bool { semantic = "alive", default = true, known = "seen" },
    controller = field.object { semantic = "controller", with = "player", doc = "Set once he is recruited." },
    liege = field.object { semantic = "liege", with = "lord" },
    home = field.object { semantic = "home", with = "stronghold" },
    loyalty = field.object { with = "race_info", doc = "Only lords of one loyalty form a group." },
    heir = field.bool { doc = "He needs no talisman to be commanded, and is hunted when a regiment's quarry dies." },
    aloof = field.bool { doc = "He takes no part in the war: he draws no regiment and fights no battle." },

    time = field.int { semantic = "time", default = 16, min = 0, doc = "The daylight that he has left." },
    energy = field.int { semantic = "energy", default = 127, min = 0, known = "seen" },
    riding = field.bool { default = true, known = "seen" },
    hidden = field.bool {},
    carrying = field.object { with = "item" },
    leader = field.object { with = "lord", doc = "Whom he follows." },

    strength = field.int { default = 10, min = 0, group = "Character", doc = "The blows that he strikes in battle." },
    toughness = field.int {
      default = 150,
      min = 0,
      max = 255,
      ui = "slider",
      group = "Character",
      doc = "His chance to survive.",
    },
    bravery = field.int { default = 64, min = 0, group = "Character", doc = "His courage before fear is taken off." },
    cowardly = field.bool { group = "Character", doc = "He never attacks." },
    can = field.flags { "lead", "hide", "ride", default = { "lead", "hide", "ride" }, group = "Character" },
    calls = field.list { of = field.text {}, group = "Recruiting", doc = "The kinds of lord that he can recruit." },
    answers = field.list { of = field.text {}, group = "Recruiting", doc = "The kinds that he is of." },

    warriors = unit "warriors",
    riders = unit "riders",

    in_battle = field.bool { hidden = true, doc = "He has attacked today." },
    killer = field.text { hidden = true, doc = "What killed him, unless it was battle." },
    died_on = field.int { hidden = true },
    report = field.record {
      hidden = true,
      doc = "His battle of last night, or the one that he died in.",
      of = {
        outcome = field.choice { "none", "won", "lost", "undecided" },
        area = field.object {},
        warriors_lost = field.int {},
        riders_lost = field.int {},
        slain = field.int {},
        warriors_slain = field.int {},
        riders_slain = field.int {},
      },
    },
  },
  messages = {
    died = { doc = "To all, when a lord has died.", who = field.object {}, in_battle = field.bool {} },
    looked = { doc = "To his player, when a living lord has turned, moved or been selected.", who = field.object {} },
    try_command = { doc = "To all. Refuse it to put a lord beyond his player's command.", who = field.object {} },
  },
  on = {
    added = function(self)
      local player = self.controller
      if player and player:has "selected" and not player.selected then player.selected = self.object end
    end,

    start = look_about,

    try_order = function(self, msg)
      local lord = self.object
      local obeys, reason = lords.obeys(lord)
      if not obeys then return msg:refuse(reason) end
      if not self.alive then return msg:refuse(words.fill("{name} is dead.", lord)) end
      if not lord.location then return msg:refuse(words.fill("{name} is not in the land.", lord)) end
      if self.hidden and msg.verb ~= "unhide" and msg.verb ~= "turn" then
        msg:refuse(words.fill("{name} is hidden.", lord))
      end
    end,

    try_enter = function(self, msg)
      if msg.who == self.object and table.find(msg.to.flags, "impassable") then
        msg:refuse("There is no way through.")
      end
    end,

    entered = function(self, msg)
      if msg.who ~= self.object or not self.controller then return end
      self.controller:reveal(msg.from, "visited")
      self.controller:reveal(msg.to, "visited")
      look_about(self)
    end,

    nightfall = function(self)
      if not self.alive then return end
      lords.refresh(self.object, self.time // 2)
      self.time, self.in_battle, self.report = lords.stamina().dawn, false, {}
    end,

    dawn = function(self)
      if not self.controller then return end
      local battle = (self.alive or self.died_on == game.day) and describe.battle(self.object)
      if battle then self.controller:tell(battle) end
      look_about(self)
    end,
  },
  orders = {
    turn = {
      label = "Turn",
      hidden = true,
      fields = { to = field.direction {} },
      check = function(_, order)
        if order.to == "up" or order.to == "down" then order:refuse("A lord faces a point of the compass.") end
      end,
      run = function(self, order)
        self.object.facing = order.to
        lords.gaze(self.object)
      end,
    },
    hide = {
      label = "Hide",
      key = "H",
      check = function(self, order)
        local lord = self.object
        if not self.can.hide then return order:refuse(words.fill("{name} cannot hide.", lord)) end
        if lords.has_soldiers(lord) then return order:refuse("An army cannot hide.") end
        if lords.is_grouped(lord) then order:refuse("A group cannot hide.") end
      end,
      run = function(self)
        self.hidden = true
        lords.tell(self.object, "{name} goes to ground.")
      end,
    },
    unhide = {
      label = "Come out of hiding",
      key = "H",
      check = function(self, order)
        if not self.hidden then order:refuse(words.fill("{name} is not hidden.", self.object)) end
      end,
      run = function(self) self.hidden = false end,
    },
  },
}
