-- Puts people, places and numbers into words.
local words = {}

local PRONOUNS = {
  male = { he = "he", him = "him", his = "his" },
  female = { he = "she", him = "her", his = "her" },
  neuter = { he = "it", him = "it", his = "its" },
}
local SMALL_NUMBERS = { "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten" }
local ADVERBS = { "utterly ", "very ", "", "quite ", "slightly ", "", "very ", "utterly " }

---@param text string
---@return string
function words.capital(text) return text:sub(1, 1):upper() .. text:sub(2) end

---Fills in `{name}`, `{he}`, `{him}`, `{his}`, and any of `extra`. `{He}` and the like start with a capital.
---@param text string
---@param who Object
---@param extra? table<string, string|number|nil>
---@return string
function words.fill(text, who, extra)
  local pronouns = PRONOUNS[who.lord and who.lord.gender or "neuter"]
  ---@param token string
  ---@return string?
  local function word(token)
    local key = token:lower()
    local found = extra and extra[key] or pronouns[key] or key == "name" and (who.name ~= "" and who.name or "Someone")
    if found then return token == key and tostring(found) or words.capital(tostring(found)) end
  end
  return (text:gsub("{(%a+)}", word))
end

---@param number integer
---@return string
function words.number(number)
  if number == 0 then return "no" end
  local grouped = tostring(number):reverse():gsub("%d%d%d", "%0,"):reverse()
  return SMALL_NUMBERS[number] or (grouped:gsub("^,", ""))
end

---"a, b and c".
---@param items string[]
---@return string
function words.list(items)
  if #items < 2 then return items[1] or "" end
  return table.concat(items, ", ", 1, #items - 1) .. " and " .. items[#items]
end

---From "utterly `bad`" at 0 to "utterly `good`" at 7.
---@param band integer
---@param good string
---@param bad string
---@return string
function words.band(band, good, bad)
  band = math.max(0, math.min(7, band))
  return ADVERBS[band + 1] .. (band < 5 and bad or good)
end

---@param lord Object
---@return string
function words.title(lord) return lord.lord.title ~= "" and lord.lord.title or lord.name end

---@param area Object?
---@return string
function words.area(area)
  if not area then return "the Wilds" end
  local article = area.area_info and area.area_info.article or ""
  return article == "" and area.name or article .. " " .. area.name
end

---Whether the cell merely lies in its area, rather than bearing the area's name.
---@param place Place
---@return boolean
function words.is_nameless(place) return table.find(place.flags, "domain") ~= nil end

---"the Tower of the Moon", or "a Keep in the Domain of Gard".
---@param place Place
---@return string
function words.place(place)
  local terrain, area = place.terrain, place.area
  if not terrain then return words.area(area) end
  local info = terrain.terrain_info
  if words.is_nameless(place) then
    local article = info.plural and "" or terrain.name:find "^[AEIOUaeiou]" and "an " or "a "
    return ("%s%s in the Domain of %s"):format(article, terrain.name, words.area(area))
  end
  local parts = { terrain = terrain.name, area = words.area(area), bare = area and area.name or "Wild" }
  return (info.pattern:gsub("{(%a+)}", parts))
end

---"at the Tower of the Moon".
---@param place Place
---@return string
function words.at(place)
  return (place.terrain and place.terrain.terrain_info.preposition or "in") .. " " .. words.place(place)
end

return words
