local describe = require "describe"
local lords = require "lords"

-- `colours` names a file in colours/, or is "" for the usual map. `hours` are added to the scenario's day.
local SEASONS = {
  autumn = { next = "winter", colours = "autumn", hours = 0, news = "The hills turn to rust, and the geese go south." },
  winter = { next = "spring", colours = "", hours = -2, news = "Snow falls all night, and the sun gets up late." },
  spring = { next = "summer", colours = "spring", hours = 1, news = "The ice lets go, and every ditch is singing." },
  summer = { next = "autumn", colours = "summer", hours = 3, news = "The grass is high, and the sun will not go home." },
}

return logic {
  doc = "Turns the year, which sets the length of the day and the colours that this player sees.",
  data = {
    season = field.choice { "autumn", "winter", "spring", "summer", doc = "The season now." },
    length = field.int { default = 3, min = 1, doc = "The days in a season." },
    usual_day = field.int { min = 0, hidden = true, doc = "The daylight that the scenario gives a lord at dawn." },
  },
  on = {
    added = function(self) self.usual_day = lords.stamina().dawn end,

    -- The player is older than any lord, so he hears this before they are given tomorrow's daylight.
    nightfall = function(self)
      if (game.day - 1) % self.length ~= 0 then return end
      self.season = SEASONS[self.season].next
      local season, stamina = SEASONS[self.season], lords.stamina()
      stamina.dawn = math.max(1, self.usual_day + season.hours * stamina.hour)
      local hours = describe.hours(stamina.dawn)
      self.object:tell(("%s It is %s, with %s of daylight."):format(season.news, self.season, hours))
    end,

    look = function(self, msg) msg.colours = SEASONS[self.season].colours end,
  },
}
