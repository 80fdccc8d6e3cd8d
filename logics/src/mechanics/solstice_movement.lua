local armies = require "armies"
local compass = require "compass"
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
        if reason then order:refuse(reason) end
      end,
      run = function(_, order) travel.advance(order, "move") end,
    },
  },
}
