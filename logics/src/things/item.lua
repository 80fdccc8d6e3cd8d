local words = require "words"

return logic {
  doc = "Something to carry. A lord carries one at most, and leaves the old where he finds the new.",
  needs = { "find" },
  data = {
    unique = field.bool { doc = "It is not given up for a common item, and it falls where its carrier dies." },
    bearers = field.list { of = field.object { with = "lord" }, doc = "If any are listed, only they can take it." },
    slays = field.object { with = "critter", doc = "The template of the critters that it defeats without risk." },
    slaying = field.text { default = "{name} slays the {foe} with {item}.", doc = "Told when it does." },
  },
  on = {
    found = function(self, msg)
      local lord, item = msg.who, self.object
      local carried = lord.lord.carrying
      local may_take = table.find(self.bearers, lord) or #self.bearers == 0 and not (carried and carried.item.unique)
      if not may_take then return msg:refuse(words.fill("{name} finds nothing.", lord)) end
      if carried then carried.location = lord.location end
      lord.lord.carrying, item.location = item, nil
    end,
  },
}
