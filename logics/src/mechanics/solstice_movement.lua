local armies = require "armies"
local compass = require "compass"
local describe = require "describe"
local lords = require "lords"
local travel = require "travel"
local words = require "words"

---@param lord Object
---@return string?
local function unfit(lord)
  if not lord.alive then return words.fill("{name} is dead.", lord) end
  if lord.lord.hidden then return words.fill("{name} is hidden.", lord) end
  if lord.time == 0 then return words.fill("Night has fallen for {name}.", lord) end
  if lord.energy <= lords.stamina().exhausted then return words.fill("{name} is too weary to go on.", lord) end
end

---@param lord Object
---@return string?
local function hindrance(lord)
  local reason = unfit(lord)
  for _, follower in ipairs(lords.followers(lord)) do
    reason = reason or unfit(follower)
  end
  reason = reason or travel.obstacle(lord, "move")
  if reason then return reason end
  local ahead = lord.location:towards(lord.facing) --[[@as Place]]
  if armies.has_enemy(ahead) then return "The enemy is ahead: attack, or turn aside." end
  if armies.has_enemy(lord.location) and lord.time ~= lords.stamina().dawn then
    return words.fill("{name} is among the enemy, and can slip away only at dawn.", lord)
  end
end

---Goes by the cheapest known way, until he must stop or sees danger ahead.
---@param _ Logic
---@param order Message
local function march(_, order)
  local lord = order.who
  for index, place in ipairs(world.path(lord, order.to, lord.controller) or {}) do
    game.order(lord, "turn", { to = compass.numbered(compass.bearing(lord.location, place)) })
    local critter = world.at(place, "critter")[1]
    -- One that he could see before he set out is his own choice.
    local halt = critter and index > 1 and ("There are %s ahead."):format(critter.name:lower())
      or select(2, game.order(lord, "move"))
    if halt then lords.tell(lord, "{name} halts. {reason}", { reason = halt }) end
    if lord.location ~= place then return end
  end
end

return logic {
  doc = "Lords move a cell at a time, and pay in daylight and energy by their race, mount and the terrain.",
  mechanic = "movement",
  on = {
    step_cost = function(_, msg)
      local lord, terrain = msg.who, msg.to.terrain
      if not lord.lord then return end
      if msg.why == "route" and armies.has_enemy(msg.to) then return msg:refuse("The enemy is there.") end
      local race = lord.race.race_info
      local cost = race.step + (compass.diagonal[msg.direction] and race.diagonal or 0)
      if not lord.lord.riding then cost = cost * race.on_foot end
      if terrain and terrain ~= race.haunt then cost = cost + terrain.terrain_info.cost end
      msg.cost = math.max(1, math.min(cost, race.max_step))
    end,
  },
  orders = {
    move = {
      label = "Move",
      key = "Up",
      hidden = true, -- It has a button of its own, which does not shift under the pointer as orders come and go.
      with = "lord",
      check = function(_, order)
        local reason = hindrance(order.who)
        if reason then return order:refuse(reason) end
        order.hint = describe.hours(travel.price(order.who, "move").cost)
      end,
      run = function(_, order) travel.advance(order, "move") end,
    },
    march = {
      label = "March",
      with = "lord",
      hidden = true,
      fields = { to = field.cell {} },
      check = function(_, order)
        if not order.to then return order:refuse("Choose a place on the map.") end
        if order.to == order.who.location then
          return order:refuse(words.fill("{name} is there already.", order.who))
        end
        if not world.path(order.who, order.to, order.who.controller) then order:refuse("No way there is known.") end
      end,
      run = march,
    },
  },
}
