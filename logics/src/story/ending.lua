return logic {
  doc = "How the game ends once a mission is complete.",
  data = {
    mission = field.object { with = "mission" },
    result = field.choice { "won", "lost", "news", doc = "`news` tells its text once, and the game goes on." },
    text = field.text { ui = "multiline" },
    priority = field.int { default = 1, doc = "The lowest that is reached is the one that counts." },
    enabled = field.bool { default = true },
  },
  messages = { reached = { doc = "To an ending, when its mission is complete." } },
  on = {
    reached = function(self)
      self.enabled = false
      for _, player in ipairs(game.players) do
        if self.result == "news" then
          player:tell(self.text)
        else
          player.outcome, player.commander.epilogue = self.result, self.text
        end
      end
    end,
  },
}
