-- A lord's step with his followers, which moving and attacking share.
local armies = require "armies"
local lords = require "lords"
local words = require "words"

local travel = {}

---Why the lord and his followers cannot step ahead, whatever they mean to do there.
---@param lord Object
---@param why string
---@return string?
function travel.obstacle(lord, why)
  if lord.lord.leader then return words.fill("{name} follows {leader}.", lord, { leader = lord.lord.leader.name }) end
  local open, reason = lord:can_step(lord.facing, why)
  if not open then return reason end
  local followers = lords.followers(lord)
  for _, follower in ipairs(followers) do
    open, reason = follower:can_step(lord.facing, "follow")
    if not open then return reason end
  end
  local ahead = lord.location:towards(lord.facing) --[[@as Place]]
  if armies.count_friendly(ahead) + #followers >= lords.stamina().crowd then return "There is no room ahead." end
end

---What a step ahead would cost him: the `step_cost` message, as its handlers leave it.
---@param lord Object
---@param why string
---@return Message
function travel.price(lord, why)
  local from, direction = lord.location, lord.facing
  return world.broadcast(
    "step_cost",
    { who = lord, from = from, to = from:towards(direction), direction = direction, why = why }
  )
end

---@param lord Object
---@param why string
---@return string? refusal
local function step_and_pay(lord, why)
  local price = travel.price(lord, why)
  if price.refused then return price.refused end
  local stepped, reason = lord:step(lord.facing, why)
  if not stepped then return reason end
  lords.tire(lord, price.cost)
  lord.lord.in_battle = why == "attack"
end

---Steps the order's lord ahead, then each follower. If any of them is stopped, the order is refused.
---@param order Message
---@param why string
function travel.advance(order, why)
  local lord = order.who
  local followers = lords.followers(lord)
  local refusal = step_and_pay(lord, why)
  for _, follower in ipairs(followers) do
    follower.facing = lord.facing
    refusal = refusal or step_and_pay(follower, "follow")
  end
  if refusal then order:refuse(refusal) end
end

return travel
