-- What a lord sees and thinks, in sentences.
local armies = require "armies"
local compass = require "compass"
local lords = require "lords"
local words = require "words"

local describe = {}

local LOOKING_DISTANCE = 3
local ENERGY_BAND, FEAR_BAND = 16, 64
local OUTCOMES = { won = "The field was won.", lost = "The field was lost.", undecided = "The battle goes on." }

---The first landmark ahead, or else the furthest cell he looks to. Nil if it is named like his own.
---@param lord Object
---@return Place?
function describe.prospect(lord)
  local here = lord.location
  local there = here
  for _ = 1, LOOKING_DISTANCE do
    there = there:towards(lord.facing) or there
    if there.terrain and there.terrain.terrain_info.landmark then break end
  end
  local alike = there.terrain == here.terrain and there.area == here.area
  if not (alike and words.is_nameless(there) == words.is_nameless(here)) then return there end
end

---@param lord Object
---@return string
function describe.outlook(lord)
  local parts = { at = words.at(lord.location), facing = compass.words[lord.facing], killer = lord.lord.killer }
  if not lord.alive then
    return words.fill(
      parts.killer == "" and "{He} fell in battle {at}." or "{He} was slain by {killer} {at}.",
      lord,
      parts
    )
  end
  local prospect = describe.prospect(lord)
  parts.towards = prospect and " to " .. words.place(prospect) or ""
  parts.stands = lord.lord.hidden and "lies hidden" or "stands"
  return words.fill("{He} {stands} {at}, looking {facing}{towards}.", lord, parts)
end

---@param lord Object
---@return string
function describe.time(lord)
  local stamina, time = lords.stamina(), lord.time
  if time >= stamina.dawn then return "It is dawn" end
  if time == 0 then return "It is night" end
  local hours = (time + stamina.hour - 1) // stamina.hour
  local under = time % stamina.hour ~= 0 and "under " or ""
  return words.capital(under .. words.number(hours) .. (hours == 1 and " hour remains" or " hours remain"))
end

---"2½ hours".
---@param time integer
---@return string
function describe.hours(time)
  local hours = time / lords.stamina().hour
  local whole = math.floor(hours)
  local fraction = ({ [0] = "", [0.25] = "¼", [0.5] = "½", [0.75] = "¾" })[hours - whole]
  local number = fraction and (whole > 0 and whole or "") .. fraction or ("%.1f"):format(hours)
  return number .. (hours > 1 and " hours" or " hour")
end

---@param energy integer
---@return string
function describe.energy(energy) return words.band(energy // ENERGY_BAND, "fresh", "weary") end

---@param fear integer
---@return string
function describe.fear(fear) return words.band(7 - fear // FEAR_BAND, "faint", "bitter") end

---"500 warriors and 800 riders", or nil for none.
---@param warriors integer
---@param riders integer
---@return string?
function describe.soldiers(warriors, riders)
  local parts = {}
  if warriors > 0 then parts[1] = words.number(warriors) .. " warriors" end
  if riders > 0 then parts[#parts + 1] = words.number(riders) .. " riders" end
  return parts[1] and words.list(parts)
end

---@param lord Object
---@return string
function describe.army(lord)
  local soldiers = describe.soldiers(lord.warriors.total, lord.riders.total)
  if not soldiers then return words.fill("{He} leads no soldiers.", lord) end
  local text = words.fill("{He} leads {soldiers}.", lord, { soldiers = soldiers })
  for _, kind in ipairs { "warriors", "riders" } do
    local parts = { kind = kind, energy = describe.energy(lord[kind].energy) }
    if lord[kind].total > 0 then text = text .. words.fill(" {His} {kind} are {energy}.", lord, parts) end
  end
  return text
end

---@param lord Object
---@return string[]
function describe.condition(lord)
  if not lord.alive then return {} end
  local self, followers = lord.lord, {}
  for index, follower in ipairs(lords.followers(lord)) do
    followers[index] = follower.name
  end
  local parts = {
    time = describe.time(lord),
    energy = describe.energy(lord.energy),
    spent = lord.energy <= lords.stamina().exhausted and " and can go no further" or "",
    fear = describe.fear(lords.fear(lord.location)),
    courage = words.band(lords.courage(lord), "bold", "afraid"),
    travels = self.riding and "rides" or "goes on foot",
    item = self.carrying and self.carrying.find.text or "nothing",
    group = self.leader and "follows " .. self.leader.name or "is followed by " .. words.list(followers),
  }
  local lines = {
    words.fill("{time}, and {name} is {energy}{spent}. The dread is {fear}, and {he} is {courage}.", lord, parts),
    words.fill("{He} {travels}, and carries {item}.", lord, parts),
    describe.army(lord),
  }
  if self.leader or followers[1] then lines[#lines + 1] = words.fill("{He} {group}.", lord, parts) end
  return lines
end

---His last battle, if he fought last night or died in it.
---@param lord Object
---@return string?
function describe.battle(lord)
  local report = lord.lord.report
  if report.outcome == "none" then return nil end
  local lost = describe.soldiers(report.warriors_lost, report.riders_lost)
  local text =
    { "In the battle of {area}, {name} " .. (lost and "lost {lost}, and " or "") .. "slew {slain} by {his} own hand." }
  if report.warriors_slain > 0 then
    text[#text + 1] = "{His} warriors slew " .. words.number(report.warriors_slain) .. "."
  end
  if report.riders_slain > 0 then text[#text + 1] = "{His} riders slew " .. words.number(report.riders_slain) .. "." end
  text[#text + 1] = OUTCOMES[report.outcome]
  if not lord.alive then text[#text + 1] = "{name} was slain." end
  local slain = report.slain == 0 and "none" or words.number(report.slain)
  return words.fill(table.concat(text, " "), lord, { area = words.area(report.area), lost = lost, slain = slain })
end

---Who and what `viewer` can make out on a cell.
---@param place Place
---@param viewer Object
---@return string[]
function describe.company(place, viewer)
  local lines, regiments = {}, {}
  for _, army in ipairs(world.at(place, "soldiers")) do
    if army.stronghold then
      local holder = armies.is_hostile(army) and "The enemy holds" or "The " .. army.holder.name .. " hold"
      local terrain = place.terrain and place.terrain.name:lower() or "stronghold"
      lines[#lines + 1] = ("%s the %s with %s %s."):format(
        holder,
        terrain,
        words.number(army.soldiers),
        army.stronghold.kind
      )
    elseif army.regiment and armies.is_hostile(army) then
      regiments[#regiments + 1] = army
    end
  end
  local totals = armies.totals(regiments)
  local host = describe.soldiers(totals.warriors, totals.riders)
  if host then lines[#lines + 1] = "The enemy is in the field with " .. host .. "." end
  for _, lord in ipairs(lords.present(place)) do
    local soldiers = describe.soldiers(lord.warriors.total, lord.riders.total)
    local stranger = lord.controller ~= viewer.controller and ", not of your company" or ""
    if lord ~= viewer then
      lines[#lines + 1] = words.capital(words.title(lord))
        .. (soldiers and ", with " .. soldiers or "")
        .. stranger
        .. "."
    end
  end
  for _, thing in ipairs(world.at(place)) do
    if thing.scenery or thing.find and thing.find.figures > 0 then
      lines[#lines + 1] = words.capital(thing.name) .. "."
    end
  end
  return lines
end

return describe
