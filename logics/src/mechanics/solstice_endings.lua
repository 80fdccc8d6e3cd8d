local missions = "SELECT object FROM mission WHERE :all OR condition = 'dead' ORDER BY priority"
local endings = "SELECT object FROM ending WHERE enabled AND mission.mission.complete ORDER BY priority"

---@param all boolean Whether to judge every mission, or only those about deaths.
local function check(all)
  if game.outcome then return end
  for _, row in ipairs(world.query(missions, { all = all })) do
    row.object:send "judge"
  end
  for _, row in ipairs(world.query(endings)) do
    row.object:send "reached"
    if game.outcome then return end
  end
end

return logic {
  doc = "Judges the missions at dusk, and those about deaths at once. The first ending that is reached ends the game.",
  mechanic = "endings",
  on = {
    dusk = function() check(true) end,
    dawn = function() check(false) end,
    died = function(_, msg)
      if not msg.in_battle then check(false) end
    end,
  },
}
