local armies = require "armies"
local lords = require "lords"
local words = require "words"

---@param self Logic
---@return string
local function foe(self) return self.object.name:lower() end

---@param self Logic
---@param lord Object
---@return string
local function must_fight(self, lord) return words.fill("{name} must first fight the {foe}.", lord, { foe = foe(self) }) end

---@param critter Object
---@param weapon Object?
---@return boolean
local function is_slain_by(critter, weapon)
  local slays = weapon and weapon.item.slays
  return slays ~= nil and (slays == critter.template or slays == critter)
end

return logic {
  doc = "Wild things. They let a lord on to their cell, but not off it until he has fought them.",
  needs = { "find" },
  on = {
    try_leave = function(self, msg)
      local walks = msg.why == "move" or msg.why == "step"
      if walks and msg.who.lord and not armies.has_enemy(msg.from) then msg:refuse(must_fight(self, msg.who)) end
    end,

    found = function(self, msg) msg:refuse(must_fight(self, msg.who)) end,
  },
  orders = {
    fight = {
      label = "Fight",
      key = "F",
      with = "lord",
      check = function(self, order)
        if order.who.location ~= self.object.location then return order:refuse("There is nothing here to fight.") end
        if armies.refuse_among_enemies(order) then return end
        local safe = is_slain_by(self.object, order.who.lord.carrying) or armies.count_friendly(order.who.location) > 0
        local risk = safe and 0 or 1 - (lords.luck(order.who) + 1) / 256
        order.hint = risk <= 0 and "no risk" or math.min(100, math.ceil(risk * 100)) .. "% risk of death"
      end,
      run = function(self, order)
        local lord, critter = order.who, self.object
        local weapon, parts = lord.lord.carrying, { foe = foe(self) }
        if is_slain_by(critter, weapon) then
          parts.item = weapon.find.text
          lords.tell(lord, weapon.item.slaying, parts)
        elseif armies.count_friendly(lord.location) > 0 then
          lords.tell(lord, "{name} slays the {foe}.", parts)
        else
          local rode = lord.lord.riding
          if not lords.cheat_death(lord, parts.foe) then
            return lords.tell(lord, "The {foe} have slain {name}.", parts)
          end
          parts.loss = rode and not lord.lord.riding and words.fill(", but loses {his} horse", lord) or ""
          lords.tell(lord, "{name} slays the {foe}{loss}.", parts)
        end
        critter:despawn()
      end,
    },
  },
}
