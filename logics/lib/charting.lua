-- What a player's map shows besides the land.
local describe = require "describe"
local lords = require "lords"
local sight = require "sight"
local words = require "words"

local charting = {}

local REACH = 128

---@class Mark
---@field place Place
---@field text string
---@field kind string

---@param day integer
---@return string
local function age(day)
  local days = game.day - day
  return days == 0 and "today" or days == 1 and "yesterday" or days .. " days ago"
end

---@param player Object
---@param here Place
---@return Mark[]
function charting.marks(player, here)
  local marks = {}
  ---@param place Place
  ---@param kind string
  ---@param text string
  local function mark(place, kind, text) marks[#marks + 1] = { place = place, kind = kind, text = text } end

  for _, place in ipairs(sight.looked_at(player, here, REACH)) do
    local thing = world.at(place, "find")[1]
    if thing and thing.find.figures > 0 then mark(place, thing.critter and "danger" or "find", thing.name) end
    if place.terrain and place.terrain.terrain_info.charted and not words.is_nameless(place) then
      mark(place, "place", (words.place(place):gsub("^the ", "")))
    end
  end
  for _, lord in ipairs(lords.of(player)) do
    if lord.alive and lord.location and lords.obeys(lord) then mark(lord.location, "lord", lord.name) end
  end
  local memory = player.memory
  if not memory then return marks end
  for _, held in ipairs(memory.holdings) do
    local hostile = held.holder.race_info.hostile
    local text = ("Held by %s with %s men, %s"):format(
      hostile and "the enemy" or "the " .. held.holder.name,
      words.number(held.men),
      age(held.day)
    )
    mark(held.place, hostile and "foe" or "friend", text)
  end
  for _, seen in ipairs(memory.sightings) do
    mark(
      seen.place,
      "army",
      (seen.men > 0 and words.number(seen.men) .. " of the enemy, " or "An army, ") .. age(seen.day)
    )
  end
  for _, battle in ipairs(memory.battles) do
    mark(battle.place, "battle", "Battle, last night")
  end
  for _, note in ipairs(memory.notes) do
    mark(note.place, "note", note.text)
  end
  return marks
end

---What is known of the cell that the player points at. Its route is added to `marks`.
---@param lord Object
---@param cursor any As the interface gives it.
---@param marks Mark[]
---@return table?
function charting.cursor(lord, cursor, marks)
  local player = lord.controller
  local on_map, place = pcall(world.cell, cursor and { cursor[1], cursor[2], lord.location.layer })
  if not (on_map and player) then return nil end
  local facts = { place = place, name = "Unknown land", lines = {} }
  for _, mark in ipairs(marks) do
    if mark.place == place and mark.kind ~= "place" then table.insert(facts.lines, mark.text) end
  end
  marks[#marks + 1] = { place = place, kind = "cursor", text = "" }
  if player:knows(place) == "unseen" then return facts end
  facts.name = words.capital(words.place(place))
  local route, cost = world.path(lord, place, player)
  if route and cost and route[1] then
    facts.march = describe.hours(cost) .. (cost > lord.time and ", past nightfall" or "")
    for _, step in ipairs(route) do
      marks[#marks + 1] = { place = step, kind = "route", text = "" }
    end
  end
  return facts
end

return charting
