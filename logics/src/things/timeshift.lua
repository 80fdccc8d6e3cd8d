local lords = require "lords"

return logic {
  doc = "Turns the finder's clock to dawn or to night.",
  needs = { "find" },
  data = { to = field.choice { "dawn", "night" } },
  on = {
    found = function(self, msg) msg.who.time = self.to == "dawn" and lords.stamina().dawn or 0 end,
  },
}
