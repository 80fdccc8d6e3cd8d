-- Directions, clockwise from north.
local compass = {}

---@type Direction[]
compass.all = { "n", "ne", "e", "se", "s", "sw", "w", "nw" }

---@type table<Direction, string>
compass.words = {
  n = "north",
  ne = "northeast",
  e = "east",
  se = "southeast",
  s = "south",
  sw = "southwest",
  w = "west",
  nw = "northwest",
  up = "up",
  down = "down",
}

---@type table<Direction, boolean>
compass.diagonal = { ne = true, se = true, sw = true, nw = true }

local by_signs = { { 7, 0, 1 }, { 6, 0, 2 }, { 5, 4, 3 } }

---@param number integer 0 is north, and any whole number goes round.
---@return Direction
function compass.numbered(number) return compass.all[number % 8 + 1] end

---@param difference integer
---@return integer
local function sign(difference) return difference > 0 and 1 or difference < 0 and -1 or 0 end

---The number of the direction that the signs of the differences give.
---@param from Place
---@param to Place
---@return integer
function compass.bearing(from, to) return by_signs[sign(to.y - from.y) + 2][sign(to.x - from.x) + 2] end

---Draws directions until `who` can step in one. Nothing is drawn if he can in none.
---@param who Object
---@param why string
---@return Direction?
function compass.any_open(who, why)
  for _, open in ipairs(compass.all) do
    if who:can_step(open, why) then
      local direction
      repeat
        direction = compass.numbered(world.random(0, 7))
      until direction == open or who:can_step(direction, why)
      return direction
    end
  end
end

return compass
