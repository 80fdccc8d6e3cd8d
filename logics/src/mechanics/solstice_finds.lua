local lords = require "lords"
local words = require "words"

return logic {
  doc = "A lord who seeks finds the one thing on his cell, if there is one.",
  mechanic = "finds",
  orders = {
    seek = {
      label = "Seek",
      key = "S",
      with = "lord",
      run = function(_, order)
        local lord = order.who
        local thing = world.at(lord.location, "find")[1]
        if not thing then return lords.tell(lord, "{name} finds nothing.") end
        local text, vanishes = thing.find.text, thing.find.vanishes
        text = words.fill(text ~= "" and text or thing.name, lord)
        local found = thing:send("found", { who = lord })
        if found.refused then return lord.controller:tell(found.refused) end
        text = words.fill("{name} has found {thing}.", lord, { thing = text })
        lord.controller:tell(text)
        if lord.controller.memory and thing:exists() then
          lord.controller.memory.found = { look = thing.look, text = text }
        end
        if found.more ~= "" then lord.controller:tell(found.more) end
        if vanishes and thing:exists() then thing:despawn() end
      end,
    },
  },
}
