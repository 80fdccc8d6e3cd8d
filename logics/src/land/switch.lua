local lords = require "lords"

return logic {
  doc = "A lever. Pulling it sends `switched` to each of its targets.",
  needs = { "scenery" },
  data = {
    on = field.bool { known = "seen" },
    targets = field.list { of = field.object {} },
    on_text = field.text { default = "{name} pulls the lever.", doc = "Told when it is switched on." },
    off_text = field.text { default = "{name} pushes the lever back.", doc = "Told when it is switched off." },
  },
  messages = {
    switched = { doc = "To a switch's targets, when it is pulled.", on = field.bool {}, who = field.object {} },
  },
  orders = {
    pull = {
      label = "Pull the lever",
      key = "P",
      run = function(self, order)
        self.on = not self.on
        lords.tell(order.who, self.on and self.on_text or self.off_text)
        for _, target in ipairs(self.targets) do
          if target:exists() then target:send("switched", { on = self.on, who = order.who }) end
        end
      end,
    },
  },
}
