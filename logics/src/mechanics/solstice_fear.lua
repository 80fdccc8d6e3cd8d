local FAR = 127

---@param lord Object?
---@return Place?
local function whereabouts(lord) return lord and lord.alive and lord.location or nil end

---@param from Place?
---@param to Place
---@return integer
local function distance(from, to) return from and world.distance(from, to) or FAR end

return logic {
  doc = "A dread that saps courage and strengthens the enemy. It grows with the strongholds that he holds.",
  mechanic = "fear",
  data = {
    centre = field.cell { doc = "Where it comes from. With none, there is no fear anywhere." },
    lure = field.object { with = "lord", doc = "It gathers on him as he nears the centre, and thins elsewhere." },
    warden = field.object { with = "lord", doc = "It is weaker near him." },
    base = field.int { default = 48 },
    conquests = field.int { doc = "The influence of the enemy's strongholds at the last nightfall." },
  },
  on = {
    nightfall = function(self)
      local held = world.query "SELECT sum(influence) AS total FROM stronghold WHERE holder.race_info.hostile"
      self.conquests = held[1].total or 0
    end,

    fear_felt = function(self, msg)
      if not self.centre then return end
      local lure = whereabouts(self.lure)
      local nearness = distance(lure, self.centre)
      if lure == msg.place then
        msg.fear = math.max(0, 511 - 4 * nearness)
      else
        msg.fear = nearness + distance(whereabouts(self.warden), msg.place) + self.base + self.conquests
      end
    end,
  },
  messages = {
    fear_felt = {
      doc = "To all, when the rules ask how great the fear is. Set `fear`.",
      place = field.cell {},
      fear = field.int {},
    },
  },
}
