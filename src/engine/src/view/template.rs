//! Evaluates a screen's bindings, and puts them into words.

use crate::{Error, File, Game, Name, Result, SlotRef, Value, fail, world::Viewer};

const FORMATS: [&str; 4] = ["thousands", "percent", "signed", "capital"];

pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// With its format, which may be empty.
    Binding(&'a str, &'a str),
}

/// Splits a text at each `{binding}` or `{binding|format}`; `{{` is a brace. An error comes with the words at fault.
pub(crate) fn pieces(template: &str) -> impl Iterator<Item = Result<Piece<'_>, (&str, Error)>> {
    let mut rest = template;
    std::iter::from_fn(move || {
        let piece;
        (piece, rest) = match (rest.strip_prefix('{'), rest.split_once('}')) {
            _ if rest.is_empty() => return None,
            (None, _) => {
                let (text, after) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                (Ok(Piece::Text(text)), after)
            }
            (Some(after), _) if after.starts_with('{') => (Ok(Piece::Text("{")), &after[1..]),
            (_, None) => (Err((template, Error::new("a `{` is never closed; write `{{` for a brace"))), ""),
            (_, Some((opened, after))) => {
                match opened[1..].rsplit_once('|').filter(|(binding, _)| !binding.ends_with('|')) {
                    None => (Ok(Piece::Binding(&opened[1..], "")), after),
                    Some((binding, format)) if FORMATS.contains(&format.trim()) => {
                        (Ok(Piece::Binding(binding, format.trim())), after)
                    }
                    Some((_, format)) => (Err((opened, Error::unknown("format", format.trim(), FORMATS))), after),
                }
            }
        };
        Some(piece)
    })
}

pub(crate) fn is_query(binding: &str) -> bool {
    binding.get(..7).is_some_and(|start| start.trim_end().eq_ignore_ascii_case("select"))
}

pub(super) struct Binder<'a> {
    pub game: &'a mut Game,
    pub viewer: &'a Viewer,
    /// The screen or fragment that is being bound, and its file.
    pub screen: Name,
    pub file: File,
    pub open_slots: Vec<Name>,
    /// How many have been bound.
    pub gadgets: usize,
}

impl Binder<'_> {
    /// A plain value, with each text in it filled in. One that is a single binding keeps its type.
    pub fn argument(&mut self, value: &Value, roots: &Value) -> Value {
        match value {
            Value::Record(entries) => Value::record(Vec::from_iter(
                entries.iter().map(|(name, value)| (name.clone(), self.argument(value, roots))),
            )),
            Value::Text(text) => match text
                .strip_prefix('{')
                .and_then(|rest| rest.strip_suffix('}'))
                .filter(|binding| !binding.contains(['{', '}', '|']))
            {
                Some(binding) => {
                    let value = self.value(binding, roots);
                    self.game.plain(&value)
                }
                None => self.text(text, roots).into(),
            },
            other => other.clone(),
        }
    }

    /// Replaces each binding. What one gives is never read as a template.
    pub fn text(&mut self, template: &str, roots: &Value) -> Name {
        let mut text = String::new();
        for piece in pieces(template) {
            match piece {
                Ok(Piece::Text(words)) => text.push_str(words),
                Ok(Piece::Binding(binding, format)) => {
                    let value = self.value(binding, roots);
                    text.push_str(&self.formatted(&value, format));
                }
                Err((words, error)) => self.complain(words, error),
            }
        }
        text.into()
    }

    fn formatted(&self, value: &Value, format: &str) -> String {
        let words = self.words(value);
        match (format, value.as_f64()) {
            ("thousands", Some(number)) => {
                let digits = format!("{:.0}", number.abs());
                let groups = Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy));
                format!("{}{}", if number <= -0.5 { "-" } else { "" }, groups.join(","))
            }
            ("percent", Some(number)) => format!("{:.0}%", number * 100.0),
            ("signed", Some(number)) => format!("{number:+}"),
            ("capital", _) => words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect(),
            _ => words,
        }
    }

    /// A value as a player reads it: never a raw id.
    fn words(&self, value: &Value) -> String {
        match value {
            Value::Object(object) | Value::Logic(object, _) => {
                self.words(&self.game.value_for(*object, SlotRef::NAME, Some(self.viewer)))
            }
            Value::Direction(direction) => direction.word().into(),
            Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
            Value::Place(place) => format!("{}, {}", place.x, place.y),
            Value::List(items) => Vec::from_iter(items.iter().map(|item| self.words(item))).join(" "),
            Value::Record(entries) => Vec::from_iter(entries.iter().map(|(_, item)| self.words(item))).join(" "),
            other => self.game.text_of(other),
        }
    }

    pub fn value(&mut self, binding: &str, roots: &Value) -> Value {
        let value =
            self.evaluate(binding.trim(), roots).map_err(|error| self.complain(binding, error)).unwrap_or_default();
        self.censored(&value)
    }

    /// A whole Logic stands for its object: passed on as it is, it would give away every field.
    fn censored(&self, value: &Value) -> Value {
        match value {
            Value::Logic(object, _) => (*object).into(),
            Value::List(items) => Value::list(items.iter().map(|item| self.censored(item))),
            Value::Record(entries) => {
                Value::record(entries.iter().map(|(name, item)| (name.clone(), self.censored(item))))
            }
            other => other.clone(),
        }
    }

    fn evaluate(&mut self, binding: &str, roots: &Value) -> Result<Value> {
        if is_query(binding) {
            let parameters = roots.entries()?.iter().chain(roots.entry("ui").entries()?).cloned();
            return self.game.query_for(binding, &Value::record(parameters), Some(self.viewer)).map(Value::from);
        }
        let mut path = binding.split('.');
        let root = path.next().unwrap_or_default();
        if root.is_empty() {
            fail!("a binding is empty");
        }
        // These have no declaration, and a Lua table cannot tell a nil entry from a missing one.
        let free_form = matches!(root, "facts" | "row" | "shell" | "ui" | "orders");
        path.try_fold(self.game.member(roots, root, None)?, |value, name| match value {
            Value::Record(_) | Value::List(_) if free_form => Ok(value.entry(name).clone()),
            _ => self.game.member(&value, name, Some(self.viewer)),
        })
    }

    pub fn complain(&mut self, words: &str, error: Error) {
        self.game.report(error.at(self.file.locate_in_screen(words)));
    }
}
