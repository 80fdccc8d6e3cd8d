local lords = require "lords"

---An item is somewhere only while it is carried, and a lord only while he lives.
---@param subject Object
---@return Place?
local function whereabouts(subject)
  local body = subject.item and lords.carrier(subject) or not subject.item and subject
  return body and body.alive ~= false and body.location or nil
end

---Each is asked of the subjects in turn; `held` and `together` compare the rest with the first.
---@type table<string, fun(subject: Object, first: Object): boolean>
local CONDITIONS = {
  never = function() return false end,
  held = function(by, stronghold) return stronghold.holder == by or stronghold.stronghold.occupier == by end,
  fallen = function(stronghold) return stronghold.holder ~= stronghold.stronghold.founder end,
  dead = function(lord) return not lord.alive end,
  complete = function(mission) return mission.mission.complete end,
  together = function(subject, first) return whereabouts(first) ~= nil and whereabouts(subject) == whereabouts(first) end,
}

local SUBJECTS = { held = "stronghold", fallen = "stronghold", dead = "alive", complete = "mission" }

---@param self Logic
---@return boolean
local function is_met(self)
  local condition, subjects = self.condition, table.clone(self.subjects)
  local first = (condition == "held" or condition == "together") and table.remove(subjects, 1) or subjects[1]
  for _, subject in ipairs(subjects) do
    local met = condition == "dead" and not subject:exists()
      or subject:exists() and first:exists() and CONDITIONS[condition](subject, first)
    if met == self.any then return met end
  end
  return #subjects > 0 and not self.any
end

---@param target Object
---@param enabled boolean
local function enable(target, enabled)
  if not target:exists() then return end
  local switchable, carrier = target.mission or target.ending, target.item and lords.carrier(target)
  if switchable then switchable.enabled = enabled end
  if carrier and not enabled then carrier.lord.carrying = nil end
end

return logic {
  doc = "Something that may come to pass. Endings and other missions wait on it.",
  data = {
    condition = field.choice {
      of = { "never", "held", "fallen", "dead", "complete", "together" },
      doc = "`held`: the first subject, a stronghold, is held by the second, a race or lord. `together`: on one cell.",
    },
    subjects = field.list { of = field.object {} },
    any = field.bool { doc = "One subject is enough." },
    priority = field.int { default = 1, doc = "Lower ones are judged first." },
    fleeting = field.bool { doc = "It is judged afresh each time. `held` and `fallen` always are." },
    enabled = field.bool { default = true },
    enables = field.list { of = field.object {}, doc = "Missions and endings to enable once it is complete." },
    disables = field.list { of = field.object {}, doc = "Those to disable, and items to take from their carriers." },
    complete = field.bool { hidden = true },
  },
  messages = { judge = { doc = "To a mission, when it is to be judged." } },
  on = {
    start = function(self)
      local needed = SUBJECTS[self.condition]
      for index, subject in ipairs(self.subjects) do
        if needed and not subject:has(needed) and (index == 1 or self.condition ~= "held") then
          error(
            ("the condition `%s` needs a subject with `%s`, and `%s` has none"):format(
              self.condition,
              needed,
              subject.id
            )
          )
        end
      end
    end,

    judge = function(self)
      local was_complete = self.complete
      local lasting = not self.fleeting and self.condition ~= "held" and self.condition ~= "fallen"
      if not self.enabled or was_complete and lasting then return end
      self.complete = is_met(self)
      if was_complete or not self.complete then return end
      for _, target in ipairs(self.enables) do
        enable(target, true)
      end
      for _, target in ipairs(self.disables) do
        enable(target, false)
      end
    end,
  },
}
