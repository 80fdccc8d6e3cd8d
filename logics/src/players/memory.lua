local armies = require "armies"
local lords = require "lords"
local panorama = require "panorama"

---@param of table<string, Field> The fields besides `place`.
---@param doc string
---@return Field
local function by_place(of, doc)
  of.place = field.cell {}
  return field.list { of = field.record { of = of }, hidden = true, doc = doc }
end

---A copy of the list, without the entries that `outdated` picks.
---@param entries table[]
---@param outdated fun(entry: table): boolean
---@return table[]
local function without(entries, outdated)
  local kept = {}
  for _, entry in ipairs(table.clone(entries)) do
    if not outdated(entry) then kept[#kept + 1] = entry end
  end
  return kept
end

---@param entries table[]
---@param place Place
---@param entry table?
---@return table[]
local function replaced(entries, place, entry)
  local kept = without(entries, function(other) return other.place == place end)
  kept[#kept + 1] = entry
  return kept
end

---@param self Logic
---@param place Place
local function count_heads(self, place)
  local enemy, stronghold = armies.totals(armies.standing(place, true)), world.at(place, "stronghold")[1]
  local garrison = stronghold and armies.is_hostile(stronghold) and stronghold.soldiers or 0
  local men = enemy.warriors + enemy.riders - garrison
  self.sightings = replaced(self.sightings, place, men > 0 and { place = place, day = game.day, men = men } or nil)
  if stronghold then
    self.holdings = replaced(
      self.holdings,
      place,
      { place = place, day = game.day, holder = stronghold.holder, men = stronghold.soldiers }
    )
  end
end

---@param self Logic
---@param here Place
local function note_banners(self, here)
  local depth, shown, noted = self.object.outlook and self.object.outlook.depth or 0, {}, {}
  local banners = panorama.banners(here, depth)
  for _, place in ipairs(banners) do
    shown[place] = true
  end
  for _, lord in ipairs(lords.of(self.object)) do
    if lord.location and lord.alive then noted[lord.location] = true end
  end
  local sightings = without(self.sightings, function(seen)
    local in_view = panorama.reaches(here, seen.place, depth)
      and seen.place.terrain
      and seen.place.terrain.terrain_info.open
    return game.day - seen.day > self.lasts
      or in_view and seen.place ~= here and (seen.day < game.day or not shown[seen.place])
  end)
  for _, held in ipairs(self.holdings) do
    noted[held.place] = true
  end
  for _, seen in ipairs(sightings) do
    noted[seen.place] = true
  end
  for _, place in ipairs(banners) do
    if not noted[place] then sightings[#sightings + 1] = { place = place, day = game.day } end
  end
  self.sightings = sightings
end

return logic {
  doc = "What a player's lords last saw of armies and strongholds, and his own notes. His map shows these, not the truth.",
  data = {
    lasts = field.int { default = 10, min = 0, doc = "The days for which a sighting of an army is kept." },
    sightings = by_place({ day = field.int {}, men = field.int {} }, "With no men, a banner of either side."),
    holdings = by_place({ day = field.int {}, holder = field.object {}, men = field.int {} }, "Strongholds."),
    battles = by_place({}, "Last night's, in the land that he knows."),
    notes = by_place({ text = field.text {} }, "His own."),
    found = field.record { of = { look = field.text {}, text = field.text {} }, hidden = true, doc = "The latest find." },
  },
  on = {
    looked = function(self, msg)
      local here = msg.who.location
      note_banners(self, here)
      for _, place in ipairs { here, here:towards(msg.who.facing) } do
        count_heads(self, place)
      end
    end,

    nightfall = function(self) self.battles = {} end,

    battle = function(self, msg)
      if msg.outcome ~= "none" and self.object:knows(msg.place) ~= "unseen" then
        table.insert(self.battles, { place = msg.place })
      end
    end,
  },
  orders = {
    note = {
      label = "A note",
      hidden = true,
      fields = { place = field.cell {}, text = field.text { label = "Write it, or leave it empty to rub one out." } },
      check = function(_, order)
        if not order.place then order:refuse("Choose a place on the map.") end
      end,
      run = function(self, order)
        self.notes =
          replaced(self.notes, order.place, order.text ~= "" and { place = order.place, text = order.text } or nil)
      end,
    },
  },
}
