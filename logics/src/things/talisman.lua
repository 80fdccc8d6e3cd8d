local lords = require "lords"
local words = require "words"

return logic {
  doc = "While nobody carries it, only the heirs can be commanded.",
  needs = { "item" },
  on = {
    try_command = function(self, msg)
      if not msg.who.lord.heir and not lords.carrier(self.object) then
        msg:refuse(words.fill("Without {item}, no word reaches {name}.", msg.who, { item = self.object.find.text }))
      end
    end,

    died = function(self)
      if lords.carrier(self.object) then return end
      -- An heir must not be left bound to lords who can no longer be told to let him go.
      for _, heir in ipairs(lords.heirs()) do
        for _, follower in ipairs(lords.followers(heir)) do
          follower.lord.leader = nil
        end
        heir.lord.leader = nil
      end
    end,
  },
}
