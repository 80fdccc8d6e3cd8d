return logic {
  doc = "A point on the roads that regiments march.",
  data = {
    next = field.list { of = field.object { with = "waypoint" }, doc = "A regiment goes on to one of these at random." },
  },
}
