local words = require "words"

return logic {
  doc = "A keep or citadel, and its garrison.",
  data = {
    holder = field.object { semantic = "holder", with = "race_info", default = "folk", known = "seen" },
    soldiers = field.int { semantic = "soldiers", min = 0, known = "seen" },
    kind = field.choice { "warriors", "riders", known = "seen" },
    min = field.int { default = 100, min = 0, doc = "Recruiting leaves at least this many." },
    max = field.int { default = 1200, min = 0, doc = "Posting makes no more than this many." },
    influence = field.int { default = 2, doc = "What it adds to the dread while the enemy holds it." },
    success = field.int { doc = "Added to its garrison's success while the enemy holds it." },
    founder = field.object { with = "race_info", known = "seen", doc = "The race it belongs to by right." },
    owner = field.object { with = "lord", known = "seen" },
    occupier = field.object { with = "lord", known = "seen" },
  },
  messages = {
    captured = {
      doc = "To all, when a stronghold has changed hands.",
      stronghold = field.object {},
      from = field.object {},
    },
  },
  on = {
    added = function(self)
      local stronghold = self.object
      self.founder = self.founder or self.holder
      if stronghold.name == "" and stronghold.location then stronghold.name = words.place(stronghold.location) end
    end,
  },
}
