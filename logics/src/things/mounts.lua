return logic {
  doc = "Gives a horse to a finder who can ride.",
  needs = { "find" },
  on = {
    found = function(_, msg)
      local lord = msg.who.lord
      if lord.can.ride then lord.riding = true end
    end,
  },
}
