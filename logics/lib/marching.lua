-- Where a regiment goes by night.
local armies = require "armies"
local compass = require "compass"
local lords = require "lords"

local marching = {}

---@alias Marks table<Place, boolean> The cells that draw the enemy tonight.

---For each cell beside a marked one, the first direction clockwise from north that leads to a mark.
---@param marked Place[]
---@return table<Place, Direction>
function marching.lures(marked)
  local lures = {}
  -- Backwards, so that the earliest direction is written last.
  for number = 7, 0, -1 do
    local direction, opposite = compass.numbered(number), compass.numbered(number + 4)
    for _, place in ipairs(marked) do
      local beside = place:towards(opposite)
      if beside then lures[beside] = direction end
    end
  end
  return lures
end

---@param place Place
---@return boolean
local function is_rough(place)
  local terrain = place.terrain
  return terrain ~= nil and terrain.terrain_info.rough
end

---@param self Logic The regiment's.
---@param here Place
---@param marks Marks
---@return Place?
local function goal_of(self, here, marks)
  local orders, target = self.orders, self.target
  if orders == "none" or not target or not target:exists() then return nil end
  if orders == "goto" then return marks[target.location] and target.location or nil end
  if orders == "follow" and target.alive == false then
    target = lords.first_living_heir()
    if not target then return nil end
    self.target = target
  elseif orders == "route" and target.location == here and target.waypoint and #target.waypoint.next > 0 then
    local choices = target.waypoint.next
    target = choices[world.random(0, #choices - 1) + 1]
    self.target = target
  end
  return target.location
end

local VEERS = { 0, 0, -1, 1 }

---Makes for the goal, veering at random, and keeps to easy ground if any of eight tries finds some.
---@param regiment Object
---@param here Place
---@param goal Place
---@return Direction
local function steer(regiment, here, goal)
  local bearing, direction = compass.bearing(here, goal), "n"
  for _ = 1, 8 do
    direction = compass.numbered(bearing + VEERS[world.random(0, 3) + 1])
    local next_place = here:towards(direction)
    if next_place and not is_rough(next_place) and regiment:can_step(direction, "march") then break end
  end
  return direction
end

---@param self Logic The regiment's.
---@param here Place
---@param marks Marks
---@return Direction?
local function follow_orders(self, here, marks)
  if self.orders == "wander" then return compass.any_open(self.object, "march") end
  local goal = goal_of(self, here, marks)
  if goal and goal ~= here then return steer(self.object, here, goal) end
end

---@param regiment Object
---@param rules Logic The night's.
---@param marks Marks
---@param lures table<Place, Direction>
function marching.march(regiment, rules, marks, lures)
  local self = regiment.regiment
  if regiment.soldiers == 0 or self.orders == "hold" or not regiment.location then return end
  if self.delay > 0 then
    self.delay = self.delay - 1
    return
  end
  local race, points = regiment.race.race_info, rules.moves
  while points > 0 and regiment:exists() and not marks[regiment.location] do
    local here = regiment.location
    local direction = not self.heedless and lures[here] or follow_orders(self, here, marks)
    local there = direction and here:towards(direction)
    if not direction or not there then return end
    local crowded = #world.at(there) >= rules.crowd and #armies.standing(there, true) >= rules.crowd
    local cost = race.step + (compass.diagonal[direction] and race.diagonal or 0)
    if is_rough(there) then cost = cost + rules.rough_cost end
    if self.kind == "warriors" then cost = cost * race.on_foot end
    if crowded or not regiment:step(direction, "march") then return end
    points = points - math.max(1, cost)
  end
end

return marching
