-- The file's name is the Logic's name. Nothing else registers it.
return logic {
  doc = "Takes a toll in energy of each lord who enters.",
  data = {
    toll = field.int { default = 10, min = 0, max = 100, doc = "The energy that it takes." },
    taken = field.int { min = 0, doc = "All that it has taken so far." },
  },
  on = {
    entered = function(self, msg)
      local lord = msg.who
      if not lord.controller then return end
      local paid = math.min(self.toll, lord.energy)
      lord.energy = lord.energy - paid
      self.taken = self.taken + paid
      lord.controller:tell(lord.name .. " pays a toll of " .. paid .. ".")
    end,
  },
}
