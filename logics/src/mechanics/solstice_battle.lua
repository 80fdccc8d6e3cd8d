local armies = require "armies"
local blows = require "blows"
local compass = require "compass"
local describe = require "describe"
local lords = require "lords"
local muster = require "muster"
local odds = require "odds"
local travel = require "travel"
local words = require "words"

---@param warriors integer
---@param riders integer
---@param doc string
---@return Field
local function by_kind(warriors, riders, doc)
  local of = { warriors = field.int { default = warriors, min = 1 }, riders = field.int { default = riders, min = 1 } }
  return field.record { of = of, doc = doc }
end

---Writes back what is left of each army. Returns whether any has men.
---@param self Logic
---@param side Army[]
---@param results { men: integer, slain: integer }[]
---@return boolean
local function count_losses(self, side, results)
  local stands = false
  for index, army in ipairs(side) do
    local left = results[index].men
    stands = stands or left > 0
    if army.body then
      army.body.soldiers = left
    else
      local unit, report = army.lord[army.kind], army.lord.lord.report
      unit.total, unit.energy = left, math.max(0, unit.energy - self.army_drain)
      report[army.kind .. "_lost"], report[army.kind .. "_slain"] = army.men - left, results[index].slain
    end
  end
  return stands
end

---@param self Logic
---@param field_of Muster
---@param outcome string
local function settle_stronghold(self, field_of, outcome)
  local stronghold = field_of.stronghold
  if not stronghold then return end
  local own, from = stronghold.stronghold, stronghold.holder
  if outcome ~= (armies.is_hostile(stronghold) and "won" or "lost") then
    if stronghold.soldiers == 0 then stronghold.soldiers = self.remnant end
    return
  end
  if outcome == "lost" then
    stronghold.holder, own.occupier = armies.race(assert(field_of.foes[1].body)), self.tyrant
  else
    local unclaimed = not own.owner or own.owner == self.tyrant
    stronghold.holder, own.occupier = self.liberators, unclaimed and self.champion or nil
  end
  stronghold.soldiers = stronghold.holder.race_info.garrison
  world.broadcast("captured", { stronghold = stronghold, from = from })
end

---@param lord Object
local function rout(lord)
  if not lords.cheat_death(lord) or lords.is_grouped(lord) then return end
  local direction = compass.any_open(lord, "flee")
  if direction then lord:step(direction, "flee") end
end

---@param self Logic
---@param msg Message
local function fight(self, msg)
  local place = msg.place
  if not armies.has_enemy(place) then return end
  local field_of, champions = muster.at(self, place), {}
  for index, lord in ipairs(field_of.lords) do
    champions[index] = { blows = lord.lord.strength, success = lord.energy + 128 }
  end
  local results = blows.exchange(champions, field_of.friends, field_of.foes, self.rounds)
  local friends_stand = count_losses(self, field_of.friends, results.friends)
  local foes_stand = count_losses(self, field_of.foes, results.foes)
  msg.outcome = not foes_stand and "won" or not friends_stand and "lost" or "undecided"
  settle_stronghold(self, field_of, msg.outcome)
  for index, lord in ipairs(field_of.lords) do
    local report = lord.lord.report
    report.outcome, report.area, report.slain = msg.outcome, place.area, results.champions[index]
    lord.energy = math.max(0, lord.energy - self.lord_drain)
    if msg.outcome == "lost" then rout(lord) end
  end
end

---@param lord Object
---@return string?
local function cannot_attack(lord)
  local ahead = lord.location:towards(lord.facing)
  if not ahead or not armies.has_enemy(ahead) then return "There is no enemy ahead." end
  if armies.has_enemy(lord.location) then return "The enemy is here already." end
  for _, member in ipairs { lord, table.unpack(lords.followers(lord)) } do
    if lords.courage(member) == 0 then return words.fill("{name} is too afraid to attack.", member) end
  end
  return travel.obstacle(lord, "attack")
end

return logic {
  doc = "Battles are fought by night, blow by blow, wherever the enemy shares a cell with a lord or a garrison.",
  mechanic = "battle",
  data = {
    rounds = field.int { default = 2, min = 1, max = 100 },
    base_success = field.int { default = 24, doc = "Added to the success of every lord's army." },
    riders_on_level = field.int { default = 64, doc = "Counts as this much more energy for a lord's riders." },
    riders_on_steep = field.int { default = 32, doc = "The same, on steep terrain." },
    haunt_bonus = field.int { default = 64, doc = "The same, for a lord's armies in his people's haunt." },
    garrison_success = by_kind(64, 96, "The success of a friendly garrison."),
    fear_divisor = by_kind(5, 4, "The enemy's success is the fear divided by this."),
    army_drain = field.int { default = 24, min = 0, doc = "The energy that a battle costs soldiers." },
    lord_drain = field.int { default = 20, min = 0, doc = "The energy that a battle costs a lord." },
    remnant = field.int { default = 20, min = 0, doc = "What is left of a garrison that is wiped out but holds." },
    liberators = field.object { with = "race_info", default = "folk", doc = "Who holds a stronghold won back." },
    champion = field.object { with = "lord", doc = "Who occupies a stronghold won back, if no friend owns it." },
    tyrant = field.object { with = "lord", doc = "Who occupies a stronghold that falls." },
  },
  messages = {
    battle = {
      doc = "To all, for each cell that draws the enemy. The battle mechanic sets `outcome`.",
      place = field.cell {},
      outcome = field.choice { "none", "won", "lost", "undecided" },
    },
  },
  on = { battle = fight },
  orders = {
    attack = {
      label = "Attack",
      key = "A",
      with = "lord",
      check = function(self, order)
        local reason = cannot_attack(order.who)
        if reason then return order:refuse(reason) end
        local price = travel.price(order.who, "attack")
        order.hint = describe.hours(price.cost) .. "; " .. odds.of_attack(self, order.who, price.to)
      end,
      run = function(_, order)
        travel.advance(order, "attack")
        lords.tell(order.who, "{name} moves to attack. Battle will be joined tonight.")
      end,
    },
  },
}
