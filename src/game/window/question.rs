//! Asks for an order's arguments, one at a time.

use gloaming_engine::{Action, Area, Frame, Gadget, Name, Offer, Picker, Style, Value, record};

use crate::Request;

/// The most that can be typed into an argument, in bytes.
const MAX_TYPED: usize = 200;

pub struct Question {
    offer: Offer,
    answers: Value,
    answered: usize,
    typed: String,
}

impl Question {
    pub fn new(offer: Offer) -> Self {
        let mut question = Self { offer, answers: record! {}, answered: 0, typed: String::new() };
        question.skip_foregone();
        question
    }

    fn picker(&self) -> Option<&Picker> {
        self.offer.pickers.get(self.answered)
    }

    fn skip_foregone(&mut self) {
        if let Some([(_, only)]) = self.picker().map(|picker| &picker.options[..]) {
            self.answer(only.clone());
        }
    }

    fn answer(&mut self, value: Value) {
        self.answers = std::mem::take(&mut self.answers).with(&self.offer.pickers[self.answered].field, value);
        (self.answered, self.typed) = (self.answered + 1, String::new());
        self.skip_foregone();
    }

    /// The order, once every argument has been given.
    pub fn request(&self) -> Option<Request> {
        let (to, verb) = (self.offer.object.clone(), self.offer.verb.clone());
        self.picker().is_none().then(|| Request::Order { to, verb, with: self.answers.clone() })
    }

    pub fn wants_typing(&self) -> bool {
        self.picker().is_some_and(|picker| picker.options.is_empty())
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
        let Some(picker) = self.picker() else { return };
        let chosen = pressed.parse::<usize>().ok().and_then(|number| picker.options.get(number.checked_sub(1)?));
        // `12` is a number and `3, 4` a place. Anything else goes as text, for the game to say what is wrong with it.
        let parsed = || {
            [self.typed.clone(), format!("[{}]", self.typed)].iter().find_map(|json| serde_json::from_str(json).ok())
        };
        let value = match chosen {
            Some((_, value)) => value.clone(),
            None if picker.is_text => self.typed.as_str().into(),
            None => parsed().unwrap_or_else(|| self.typed.as_str().into()),
        };
        self.answer(value);
    }

    pub fn area(&self) -> Area {
        let Some(picker) = self.picker() else { return Area::default() };
        let text = |text: &str, style| Gadget::Text { text: text.into(), style };
        let button = |text: &str, key: &str, does| Gadget::Button { text: text.into(), key: key.into(), does };
        let option = |((label, _), number): (&(Name, Value), usize)| {
            button(
                label,
                if number < 10 { &"123456789"[number - 1..number] } else { "" },
                Action::Press(number.to_string().into()),
            )
        };
        let answers = match self.wants_typing() {
            true => vec![
                text(&format!("{}_", self.typed), Style::Body),
                button("Give the order", "Enter", Action::Press("Enter".into())),
            ],
            false => picker.options.iter().zip(1..).map(option).collect(),
        };
        let gadgets = vec![
            text(&self.offer.label, Style::Title),
            text(&picker.label, Style::Aside),
            Gadget::Scroll { height: 380.0, gadgets: answers },
            Gadget::Rule,
            button("Never mind", "Escape", Action::Back),
        ];
        Area { width: Some(440.0), frame: Frame::Vellum, gadgets, ..Area::default() }
    }
}
