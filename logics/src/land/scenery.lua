return logic {
  doc = "Stands on its cell for all to see, as a gate or a standing stone does.",
  data = {
    look = field.text { semantic = "look", known = "seen", ui = "patch", doc = "The patch that draws it." },
  },
}
