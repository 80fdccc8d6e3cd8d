local lords = require "lords"

return logic {
  doc = "Sets the energy of whoever finds it and of his soldiers, for better or worse.",
  needs = { "find" },
  data = { level = field.int { default = 120, min = 0 } },
  on = {
    found = function(self, msg) lords.set_energies(msg.who, self.level, self.level, self.level) end,
  },
}
