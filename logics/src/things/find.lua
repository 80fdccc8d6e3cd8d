return logic {
  doc = "The one thing that a cell holds for a lord who seeks. Its other Logics say what finding it does.",
  data = {
    text = field.text { known = "seen", doc = 'Ends the sentence "He has found …".' },
    vanishes = field.bool { doc = "It is used up once found." },
    figures = field.int { min = 0, max = 8, doc = "How many are drawn on the cell ahead; 0 keeps it unseen." },
    look = field.semantic "look",
  },
  messages = {
    found = {
      doc = "To a find that is sought. `more` is told after the finding, and a refusal instead of it.",
      who = field.object {},
      more = field.text {},
    },
  },
}
