//! Asks for an order's arguments one at a time, or for a save's name.

use gloaming_engine::{Action, Area, Frame, Gadget, Name, Offer, Picker, Screen, Style, Value};

use crate::Request;

/// The most that can be typed into an answer, in bytes.
const MAX_TYPED: usize = 120;

pub struct Question {
    title: Name,
    /// The object and verb of the order; with none, the answer names a save.
    order: Option<(Name, Name)>,
    /// Those still to answer, last first.
    pickers: Vec<Picker>,
    answers: Value,
    typed: String,
    /// The actions that were to follow the order. They wait for the answer, and go if there is none.
    pub afterwards: Vec<Action>,
}

impl Question {
    pub fn about(offer: &Offer, given: Value) -> Self {
        let pickers =
            offer.pickers.iter().rev().filter(|picker| given.entry(&picker.field).is_nil()).cloned().collect();
        let order = Some((offer.object.clone(), offer.verb.clone()));
        let mut question = Self {
            title: offer.label.clone(),
            order,
            pickers,
            answers: given,
            typed: String::new(),
            afterwards: Vec::new(),
        };
        question.skip_foregone();
        question
    }

    pub fn save_name() -> Self {
        let picker =
            Picker { field: "name".into(), label: "Give it a name.".into(), options: Vec::new(), is_text: true };
        Self {
            title: "Save".into(),
            order: None,
            pickers: vec![picker],
            answers: Value::Nil,
            typed: String::new(),
            afterwards: Vec::new(),
        }
    }

    fn skip_foregone(&mut self) {
        if let Some([(_, only)]) = self.pickers.last().map(|picker| &picker.options[..]) {
            self.answer(only.clone());
        }
    }

    fn answer(&mut self, value: Value) {
        let Some(picker) = self.pickers.pop() else { return };
        (self.answers, self.typed) = (std::mem::take(&mut self.answers).with(&picker.field, value), String::new());
        self.skip_foregone();
    }

    /// What to send, once every answer has been given.
    pub fn request(&self) -> Option<Request> {
        self.pickers.is_empty().then(|| match self.order.clone() {
            Some((to, verb)) => Request::Order { to, verb, with: self.answers.clone() },
            None => Request::Save(self.answers.take("name").unwrap_or_default()),
        })
    }

    pub fn wants_typing(&self) -> bool {
        self.pickers.last().is_some_and(|picker| picker.options.is_empty())
    }

    pub fn type_in(&mut self, text: &str) {
        if self.wants_typing() && self.typed.len() + text.len() <= MAX_TYPED {
            self.typed.push_str(text);
        }
    }

    pub fn rub_out(&mut self) {
        self.typed.pop();
    }

    /// Takes the `Press` of one of this question's own buttons: an option's number, or Enter for what is typed.
    pub fn press(&mut self, pressed: &str) {
        let Some(picker) = self.pickers.last() else { return };
        let chosen = pressed.parse::<usize>().ok().and_then(|number| picker.options.get(number.checked_sub(1)?));
        // `12` is a number and `3, 4` a place. Anything else goes as text, for the game to say what is wrong with it.
        let parsed = || {
            [self.typed.clone(), format!("[{}]", self.typed)].iter().find_map(|json| serde_json::from_str(json).ok())
        };
        let value = match chosen {
            Some((_, value)) => value.clone(),
            None if picker.is_text => self.typed.trim().into(),
            None => parsed().unwrap_or_else(|| self.typed.as_str().into()),
        };
        self.answer(value);
    }

    pub fn screen(&self) -> Screen {
        let Some(picker) = self.pickers.last() else { return Screen::default() };
        let option = |((label, _), number): (&(Name, Value), usize)| {
            Gadget::button(
                label,
                "123456789".get(number - 1..number).unwrap_or_default(),
                Action::Press(number.to_string().into()),
            )
        };
        let answers = match self.wants_typing() {
            true => vec![
                Gadget::Box(Frame::Ink, vec![Gadget::text(format!("{}|", self.typed), Style::Body)]),
                Gadget::button("Done", "Enter", Action::Press("Enter".into())),
            ],
            false => picker.options.iter().zip(1..).map(option).collect(),
        };
        popup(&self.title, &picker.label, vec![Gadget::Scroll { height: 380.0, gadgets: answers }])
    }
}

pub fn popup(title: &str, aside: &str, body: Vec<Gadget>) -> Screen {
    let (head, foot) = (
        [Gadget::text(title, Style::Title), Gadget::text(aside, Style::Aside)],
        [Gadget::Rule, Gadget::button("Never mind", "Escape", Action::Back)],
    );
    let area = Area {
        width: Some(480.0),
        frame: Frame::Vellum,
        gadgets: [&head[..], &body, &foot].concat(),
        ..Area::default()
    };
    Screen { veil: 0.5, popup: true, areas: vec![area], ..Screen::default() }
}
