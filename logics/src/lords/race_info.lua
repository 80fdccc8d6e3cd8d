return logic {
  doc = "A people: how it travels, rests and garrisons, and whether it is the enemy.",
  data = {
    look = field.semantic "look",
    hostile = field.bool { known = "seen", doc = "Its regiments and garrisons are the enemy." },
    step = field.int { default = 2, min = 0, group = "Travel", doc = "The cost of a straight step on horseback." },
    diagonal = field.int { default = 1, min = 0, group = "Travel", doc = "What a diagonal step adds." },
    on_foot = field.int { default = 2, min = 0, group = "Travel", doc = "Multiplies the cost for those on foot." },
    max_step = field.int { default = 255, min = 0, group = "Travel", doc = "No step costs a lord more." },
    haunt = field.object { with = "terrain_info", doc = "Its lords cross this freely, and fight better in it." },
    rest = field.int { default = 9, doc = "The energy that each rest gives its lords, beyond the time spent." },
    garrison = field.int { default = 200, min = 0, doc = "The men it leaves in a stronghold that it takes." },
    success = field.int { doc = "Added to the success of its garrisons, unless it is hostile." },
  },
}
