local words = require "words"

return logic {
  doc = "Gives the finder one hint at random: a saying, or where a lord is to be found.",
  needs = { "find" },
  data = {
    sayings = field.list { of = field.text {} },
    lords = field.list { of = field.object { with = "lord" }, doc = "Those whom it may name." },
  },
  on = {
    found = function(self, msg)
      local sayings, count = #self.sayings, #self.sayings + #self.lords
      if count == 0 then return end
      local pick = world.random(0, count - 1) + 1
      local lord = pick > sayings and self.lords[pick - sayings]
      if not lord then
        msg.more = self.sayings[pick]
      elseif lord:exists() and lord.location then
        msg.more = ("A voice says, “%s is %s.”"):format(words.capital(words.title(lord)), words.at(lord.location))
      end
    end,
  },
}
