return logic {
  doc = "The length of the day, and the limits of lords and their soldiers. It belongs on the `rules` object.",
  data = {
    dawn = field.int { default = 16, min = 1, doc = "The time that a lord has at dawn. At 0 it is night." },
    hour = field.int { default = 2, min = 1, doc = "The time in one hour." },
    exhausted = field.int { min = 0, doc = "A lord with no more energy than this cannot move." },
    max_energy = field.record {
      of = {
        lord = field.int { default = 127, min = 0 },
        warriors = field.int { default = 127, min = 0 },
        riders = field.int { default = 127, min = 0 },
      },
    },
    rest = field.record {
      doc = "The energy that each rest gives soldiers, beyond the time spent.",
      of = { warriors = field.int { default = 4 }, riders = field.int { default = 6 } },
    },
    crowd = field.int { default = 128, min = 1, doc = "No lord enters a cell with this many friendly armies." },
  },
}
