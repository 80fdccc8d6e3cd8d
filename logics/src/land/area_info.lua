return logic {
  doc = "A named region. Cells refer to it, and places are named after it.",
  brush = "area",
  cell_flags = { domain = "It lies in its area without bearing its name." },
  data = {
    article = field.text { known = "seen", doc = 'Goes before the name, as "the" does in "the Moon".' },
  },
}
