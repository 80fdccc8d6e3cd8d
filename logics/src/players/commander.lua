local lords = require "lords"

---@param self Logic
---@param lord Object
local function choose(self, lord)
  self.selected = lord
  lords.gaze(lord)
end

---The next lord after the selected one who lives, obeys and leads himself.
---@param self Logic
---@param min_time integer
---@return Object?
local function next_lord(self, min_time)
  local own = lords.of(self.object)
  local start = table.find(own, self.selected or false) or 0
  for offset = 1, #own do
    local lord = own[(start + offset - 1) % #own + 1]
    local ready = lord.alive and lord.time >= min_time and not lord.lord.leader
    if lord ~= self.selected and ready and lords.obeys(lord) then return lord end
  end
end

---Once the first heir is dead, the eye goes to whoever carries on, or to the last of the line to fall.
---@param self Logic
local function pass_to_heir(self)
  local heirs, successor = lords.heirs(), lords.first_living_heir()
  if not heirs[1] or heirs[1].alive or heirs[1].controller ~= self.object then return end
  if successor then
    if not (self.selected and lords.obeys(self.selected)) then choose(self, successor) end
    return
  end
  local last = heirs[1]
  for _, heir in ipairs(heirs) do
    if heir.lord.died_on == game.day then last = heir end
  end
  choose(self, last)
end

return logic {
  doc = "A player's side of the game: whom he looks through, how his story opens, and how it ends.",
  data = {
    selected = field.object { semantic = "selected", doc = "The object that takes his orders." },
    outcome = field.choice { "playing", "won", "lost", semantic = "outcome" },
    prologue = field.text { ui = "multiline", doc = "Shown as the game begins: say what is at stake, and how to win." },
    epilogue = field.text { hidden = true },
  },
  on = {
    dawn = pass_to_heir,
  },
  orders = {
    select = {
      label = "Choose a lord",
      hidden = true,
      fields = { lord = field.object { with = "lord" } },
      check = function(self, order)
        if not order.lord or order.lord.controller ~= self.object then return order:refuse("That is not your lord.") end
        local obeys, reason = lords.obeys(order.lord)
        if not obeys then order:refuse(reason) end
      end,
      run = function(self, order) choose(self, order.lord) end,
    },
    next_lord = {
      label = "Next lord",
      key = "Tab",
      hidden = true,
      check = function(self, order)
        if not next_lord(self, 0) then order:refuse("There is no other lord to command.") end
      end,
      run = function(self) choose(self, assert(next_lord(self, 0))) end,
    },
    next_with_daylight = {
      label = "Next with daylight",
      key = "Space",
      check = function(self, order)
        if not next_lord(self, 1) then order:refuse("No other lord has daylight left.") end
      end,
      run = function(self) choose(self, assert(next_lord(self, 1))) end,
    },
    end_day = {
      label = "Night",
      key = "N",
      run = function(_, order)
        local fell, reason = game.night()
        if not fell then order:refuse(reason) end
      end,
    },
  },
}
