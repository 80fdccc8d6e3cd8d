local armies = require "armies"
local describe = require "describe"
local duel = require "duel"
local lords = require "lords"
local travel = require "travel"
local words = require "words"

---The beaten side's regiments scatter, and its stronghold changes hands.
---@param self Logic
---@param place Place
---@param won boolean
local function yield_field(self, place, won)
  local victors = won and self.liberators or armies.race(armies.standing(place, true)[1])
  for _, army in ipairs(armies.standing(place, won)) do
    army.soldiers = 0
    if army.stronghold then
      local from = army.holder
      army.holder, army.soldiers, army.stronghold.occupier = victors, victors.race_info.garrison, nil
      world.broadcast("captured", { stronghold = army, from = from })
    end
  end
end

---@param self Logic
---@param msg Message
local function fight(self, msg)
  local place = msg.place
  if not armies.has_enemy(place) then return end
  local sides = duel.at(self, place)
  local champion, won, passes = sides.champion, duel.fight(sides.edge)
  msg.outcome = won and "won" or "lost" -- The night's summary and the map read this.

  local captain = self.captains[world.random(1, math.max(1, #self.captains))] or "a captain"
  local name = champion and champion.name or "A sergeant"
  local story = ("%s meets %s %s, and %s."):format(name, captain, words.at(place), words.list(passes))
  for _, player in ipairs(game.players) do
    player:tell(story .. (won and " The enemy scatters." or " The enemy takes the field."))
  end
  yield_field(self, place, won)

  for _, lord in ipairs(sides.lords) do
    -- Each lord tells his `report` at dawn, and Think's Battle page shows it.
    local report = lord.lord.report
    report.outcome, report.area, report.slain = msg.outcome, place.area, won and lord == champion and 1 or 0
    for _, kind in ipairs(won and {} or { "warriors", "riders" }) do
      local lost = lord[kind].total // 2
      lord[kind].total, report[kind .. "_lost"] = lord[kind].total - lost, lost
    end
  end
  if not champion then return end
  champion.energy = math.max(0, champion.energy - self.drain * #passes)
  if not won and lords.cheat_death(champion) then
    lords.tell(champion, "{name} lives, and must slip away at dawn or fight again.")
  end
end

return logic {
  doc = "Each battle is a duel, to three passes won. The armies only lend their fighters heart.",
  mechanic = "battle",
  data = {
    captain = field.int { default = 20, min = 1, doc = "The prowess of the enemy's captain, before his backing." },
    sergeant = field.int { default = 10, min = 1, doc = "The same, for whoever fights for a garrison with no lord." },
    men_per_point = field.int { default = 50, min = 1, doc = "This many soldiers add one to their fighter's prowess." },
    drain = field.int { default = 5, min = 0, doc = "The energy that each pass costs a lord." },
    liberators = field.object { with = "race_info", default = "folk", doc = "Who holds a stronghold won back." },
    captains = field.list {
      of = field.text {},
      default = { "Skarn Ice-Tooth", "the Widow of Flint", "Hask the Unthawed", "Long Orm", "the Knight of Sleet" },
      doc = "The names that the enemy's captains go by.",
    },
  },
  on = { battle = fight },
  orders = {
    -- The core's `attack` goes with its mechanic. Keeping the verb keeps the screens that read it working.
    attack = {
      label = "Challenge",
      key = "A",
      with = "lord",
      check = function(self, order)
        local lord = order.who
        local ahead, party = lord.location:towards(lord.facing), { lord, table.unpack(lords.followers(lord)) }
        if not ahead or not armies.has_enemy(ahead) then return order:refuse("There is no enemy ahead.") end
        if armies.refuse_among_enemies(order) then return end
        for _, member in ipairs(party) do
          if lords.courage(member) == 0 then return order:refuse(words.fill("{name} is too afraid.", member)) end
        end
        local obstacle = travel.obstacle(lord, "attack")
        if obstacle then return order:refuse(obstacle) end
        local hours = describe.hours(travel.price(lord, "attack").cost)
        order.hint = ("%s; %d%% to win"):format(hours, duel.odds(duel.at(self, ahead, party).edge))
      end,
      run = function(_, order)
        travel.advance(order, "attack")
        lords.tell(order.who, "{name} throws down a glove. The duel will be fought tonight, by torchlight.")
      end,
    },
  },
}
