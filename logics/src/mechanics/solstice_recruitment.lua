local armies = require "armies"
local lords = require "lords"
local words = require "words"

---@param lord Object
---@param other Object
---@return boolean
local function can_recruit(lord, other)
  if other.controller or other.location ~= lord.location or not lords.is_present(other) then return false end
  for _, kind in ipairs(lord.lord.calls) do
    if table.find(other.lord.answers, kind) then return true end
  end
  return false
end

---The lord whom the order names, or else the first who will listen.
---@param order Message
---@return Object?
local function candidate(order)
  for _, other in ipairs(order.whom and { order.whom } or lords.present(order.who.location)) do
    if can_recruit(order.who, other) then return other end
  end
end

---The stronghold of the lord's own people where he stands. Without one, the order is refused.
---@param order Message
---@return Logic?
local function own_stronghold(order)
  local lord = order.who
  local stronghold = world.at(lord.location, "stronghold")[1]
  if not stronghold then return order:refuse("There is no stronghold here.") end
  if armies.refuse_among_enemies(order) then return nil end
  if stronghold.holder == lord.race then return stronghold.stronghold end
  return order:refuse(words.fill("The garrison is not of {name}'s people.", lord))
end

---@param order Message
---@param amount fun(stronghold: Logic): integer How many go from the garrison to the lord.
---@param text string
local function transfer(order, amount, text)
  local lord = order.who
  local stronghold = world.at(lord.location, "stronghold")[1].stronghold
  local men, unit = amount(stronghold), lord[stronghold.kind]
  unit.total, stronghold.soldiers = unit.total + men, stronghold.soldiers - men
  local parts = { men = math.abs(men), kind = stronghold.kind, total = unit.total, left = stronghold.soldiers }
  lords.tell(lord, text .. " {He} has {total}, and the garrison {left}.", parts)
end

return logic {
  doc = "Lords join whoever has the right to call them, and take men from their own people's strongholds.",
  mechanic = "recruitment",
  data = {
    recruit_amount = field.int { default = 100, min = 1 },
    post_amount = field.int { default = 100, min = 1 },
    max_men = field.record {
      doc = "The most that a lord can recruit up to.",
      of = { warriors = field.int { default = 1200, min = 0 }, riders = field.int { default = 1200, min = 0 } },
    },
  },
  messages = {
    recruited = { doc = "To all, when a lord has been won over.", who = field.object {}, by = field.object {} },
  },
  orders = {
    approach = {
      label = "Approach",
      key = "R",
      with = "lord",
      fields = { whom = field.object { with = "lord", label = "Approach whom?" } },
      check = function(_, order)
        if not candidate(order) then
          return order:refuse(words.fill("There is nobody here whom {name} can win over.", order.who))
        end
        armies.refuse_among_enemies(order)
      end,
      run = function(_, order)
        local lord, recruit = order.who, assert(candidate(order))
        recruit.controller, recruit.lord.loyalty = lord.controller, lord.lord.loyalty
        lords.tell(recruit, "{Title} joins you.", { title = words.title(recruit) })
        world.broadcast("recruited", { who = recruit, by = lord })
      end,
    },
    recruit = {
      label = "Recruit men",
      key = "E",
      with = "lord",
      check = function(self, order)
        local lord, stronghold = order.who, own_stronghold(order)
        if not stronghold then return end
        if not lord.lord.can.lead then return order:refuse(words.fill("{name} cannot lead soldiers.", lord)) end
        if stronghold.soldiers <= stronghold.min then return order:refuse("The garrison can spare no more.") end
        if lord[stronghold.kind].total + self.recruit_amount > self.max_men[stronghold.kind] then
          return order:refuse(words.fill("{name} can lead no more {kind}.", lord, { kind = stronghold.kind }))
        end
        order.hint = math.min(self.recruit_amount, stronghold.soldiers - stronghold.min) .. " " .. stronghold.kind
      end,
      run = function(self, order)
        ---@param stronghold Logic
        ---@return integer
        local function spare(stronghold) return math.min(self.recruit_amount, stronghold.soldiers - stronghold.min) end
        transfer(order, spare, "{name} recruits {men} {kind}.")
      end,
    },
    post = {
      label = "Post men",
      key = "G",
      with = "lord",
      check = function(self, order)
        local lord, stronghold = order.who, own_stronghold(order)
        if not stronghold then return end
        if lord[stronghold.kind].total < self.post_amount then
          return order:refuse(words.fill("{name} has too few {kind} to post.", lord, { kind = stronghold.kind }))
        end
        if stronghold.soldiers + self.post_amount > stronghold.max then order:refuse("The garrison is full.") end
      end,
      run = function(self, order)
        transfer(order, function() return -self.post_amount end, "{name} posts {men} {kind} on guard.")
      end,
    },
  },
}
