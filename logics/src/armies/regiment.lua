return logic {
  doc = "An army in the field with no lord. The night's mechanic marches it.",
  data = {
    race = field.semantic "race",
    soldiers = field.semantic "soldiers",
    kind = field.choice { "warriors", "riders", known = "seen" },
    orders = field.choice {
      of = { "none", "hold", "wander", "goto", "follow", "route" },
      doc = "`none` moves only against a neighbour, `hold` not at all, and `goto` only while its target draws it.",
    },
    target = field.object { doc = "A lord to follow, or a waypoint." },
    delay = field.int { min = 0, doc = "The nights that it waits before it first moves." },
    heedless = field.bool { doc = "It does not turn aside for a lord or stronghold next to it." },
    success = field.int { doc = "Added to its success in battle." },
  },
}
