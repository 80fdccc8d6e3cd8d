local lords = require "lords"

return logic {
  doc = "Rests whoever finds it, and his soldiers.",
  needs = { "find" },
  data = { amount = field.int { default = 10, min = 0 } },
  on = {
    found = function(self, msg) lords.refresh(msg.who, self.amount) end,
  },
}
