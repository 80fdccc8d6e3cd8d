local describe = require "describe"
local lords = require "lords"

---Whether any word of the guess is an answer, so that "My footprints!" does as well as "footprints".
---@param self Logic
---@param guess string
---@return boolean
local function is_right(self, guess)
  for word in guess:lower():gmatch "%a+" do
    if table.find(self.answers, word) then return true end
  end
  return false
end

return logic {
  doc = "Bars its cell until a lord who faces it answers its riddle.",
  needs = { "scenery" },
  data = {
    open = field.bool { known = "seen", doc = "Whether it can be passed. Its patch reads this too." },
    riddle = field.text { known = "seen", ui = "multiline", doc = "What it asks." },
    answers = field.list { of = field.text {}, known = "never", doc = "Single words in lower case. Any one opens it." },
    clues = field.list { of = field.text {}, known = "never", doc = "One is told for each wrong guess, in turn." },
    guesses = field.int { min = 0, doc = "The wrong guesses so far." },
    forfeit = field.int { default = 4, min = 1, doc = "The daylight and energy that a wrong guess costs." },
    prize = field.object { known = "never", doc = "Something with no place, which is put on the cell as it opens." },
    opening = field.text { default = "The door opens to {name}.", doc = "Told when it opens." },
  },
  on = {
    -- Refusing `try_enter` is all that it takes to be a door.
    try_enter = function(self, msg)
      if not self.open then msg:refuse("The door does not stir. “" .. self.riddle .. "”") end
    end,
  },
  orders = {
    answer = {
      label = "Answer the riddle",
      key = "Q",
      with = "lord",
      -- The window has the player type a text field, which arrives as `order.guess`.
      fields = { guess = field.text { label = "What am I?", doc = "What the lord says to the door." } },
      check = function(self, order)
        if self.open then return order:refuse("The riddle is answered.") end
        if order.who.time == 0 then return order:refuse("The door sleeps until dawn.") end
        order.hint = describe.hours(self.forfeit) .. " if wrong"
      end,
      run = function(self, order)
        -- Not in `check`, which also runs before anything is typed, to offer the order.
        if not order.guess:find "%S" then return order:refuse("The door waits for a word.") end
        if is_right(self, order.guess) then
          self.open = true
          if self.prize then self.prize.location = self.object.location end
          return lords.tell(order.who, self.opening)
        end
        -- A wrong guess is not refused, for a refusal would take back its cost.
        self.guesses = self.guesses + 1
        lords.tire(order.who, self.forfeit)
        lords.tell(
          order.who,
          "The door yawns, and {name} loses {hours} in a dream.",
          { hours = describe.hours(self.forfeit) }
        )
        local clue = self.clues[math.min(self.guesses, #self.clues)]
        if clue then lords.tell(order.who, "“No,” it says. “{clue}”", { clue = clue }) end
      end,
    },
  },
}
