//! Fills in a screen's bindings, reading only what its player may learn.

use crate::{Action, Area, Error, File, Gadget, Game, Name, Names, Result, Screen, Value, fail, world::Viewer};

/// The most rows that one `Each` shows.
const MAX_ROWS: usize = 500;

struct Binder<'a> {
    game: &'a mut Game,
    viewer: &'a Viewer,
    file: &'a File,
}

impl Game {
    /// A binding that fails is reported and counts as nil, so that one mistake does not blank a screen.
    pub(super) fn bind_screens(&mut self, roots: &Value, viewer: &Viewer) -> Names<Screen> {
        let screens = self.screens.clone();
        screens
            .0
            .iter()
            .map(|(name, (screen, file))| (name.clone(), Binder { game: self, viewer, file }.screen(screen, roots)))
            .collect()
    }
}

impl Binder<'_> {
    fn screen(&mut self, screen: &Screen, roots: &Value) -> Screen {
        let trigger = screen.opens_on.as_ref().map(|binding| self.value(binding, roots)).filter(Value::is_truthy);
        Screen {
            opens_on: trigger.map(|value| self.game.text_of(&value).into()),
            veil: screen.veil,
            keys: screen.keys.iter().map(|(key, action)| (key.clone(), self.action(action, roots))).collect(),
            areas: screen
                .areas
                .iter()
                .map(|area| Area { gadgets: self.gadgets(&area.gadgets, roots), ..*area })
                .collect(),
        }
    }

    fn gadgets(&mut self, gadgets: &[Gadget], roots: &Value) -> Vec<Gadget> {
        gadgets.iter().flat_map(|gadget| self.gadget(gadget, roots)).collect()
    }

    fn gadget(&mut self, gadget: &Gadget, roots: &Value) -> Vec<Gadget> {
        vec![match gadget {
            Gadget::If { test, then, otherwise } => {
                let branch = if self.value(test, roots).is_truthy() { then } else { otherwise };
                return self.gadgets(branch, roots);
            }
            Gadget::Each { of, gadgets } => {
                let list = self.value(of, roots);
                let rows = list.as_items().unwrap_or_default().iter().take(MAX_ROWS).zip(1i64..);
                return rows
                    .flat_map(|(row, number)| {
                        self.gadgets(
                            gadgets,
                            &roots
                                .clone()
                                .with("row", row.clone())
                                .with("number", number)
                                .with("digit", (number < 10).then_some(number)),
                        )
                    })
                    .collect();
            }
            Gadget::Text { text, style } => Gadget::Text { text: self.text(text, roots), style: *style },
            Gadget::Button { text, key, does } => Gadget::Button {
                text: self.text(text, roots),
                key: self.text(key, roots),
                does: self.action(does, roots),
            },
            Gadget::Gauge { text, value, max } => Gadget::Gauge {
                text: self.text(text, roots),
                value: self.text(value, roots),
                max: self.text(max, roots),
            },
            Gadget::Picture { of, height, .. } => {
                let object = self
                    .value(of, roots)
                    .as_object()
                    .filter(|&object| self.viewer.may_read(self.game, object, crate::Known::Seen));
                Gadget::Picture {
                    of: of.clone(),
                    height: *height,
                    sprite: object.map(|object| self.game.sprite_of(object)).unwrap_or_default(),
                }
            }
            Gadget::Row { shares, gadgets } => {
                // Whatever an `If` or `Each` comes to stays in its own column.
                let columns = gadgets.iter().map(|gadget| Gadget::Column(self.gadget(gadget, roots)));
                Gadget::Row { shares: shares.clone(), gadgets: columns.collect() }
            }
            Gadget::Column(gadgets) => Gadget::Column(self.gadgets(gadgets, roots)),
            Gadget::Flow(gadgets) => Gadget::Flow(self.gadgets(gadgets, roots)),
            Gadget::Scroll { height, gadgets } => {
                Gadget::Scroll { height: *height, gadgets: self.gadgets(gadgets, roots) }
            }
            Gadget::Rule | Gadget::Space(_) | Gadget::Orders | Gadget::Chart => gadget.clone(),
        }]
    }

    fn action(&mut self, action: &Action, roots: &Value) -> Action {
        match action {
            Action::Open(screen) if !self.game.screens.0.contains_key(screen) => {
                self.complain(screen, Error::unknown("screen", screen, self.game.screens.0.keys()));
                action.clone()
            }
            Action::Press(key) => Action::Press(self.text(key, roots)),
            Action::Load(save) => Action::Load(self.text(save, roots)),
            Action::Start(scenario) => Action::Start(self.text(scenario, roots)),
            Action::Order { to, verb, with } => {
                let arguments = with
                    .as_entries()
                    .unwrap_or_default()
                    .iter()
                    .map(|(name, value)| (name.clone(), self.argument(value, roots)));
                let with = Value::record(arguments.collect::<Vec<_>>());
                let to = self.value(to, roots);
                Action::Order { to: self.game.text_of(&to).into(), verb: verb.clone(), with }
            }
            other => other.clone(),
        }
    }

    /// An argument that is one binding and nothing else keeps its type.
    fn argument(&mut self, value: &Value, roots: &Value) -> Value {
        let Some(text) = value.as_str() else { return value.clone() };
        match text
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'))
            .filter(|binding| !binding.contains(['{', '}']))
        {
            Some(binding) => {
                let value = self.value(binding, roots);
                self.game.plain(&value)
            }
            None => self.text(text, roots).into(),
        }
    }

    /// Replaces each `{binding}`; `{{` is a brace. What a binding gives is never read as a template.
    fn text(&mut self, template: &str, roots: &Value) -> Name {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('{') {
            text.push_str(before);
            rest = match (after.strip_prefix('{'), after.split_once('}')) {
                (Some(after), _) => {
                    text.push('{');
                    after
                }
                (None, Some((binding, after))) => {
                    let value = self.value(binding, roots);
                    text.push_str(&self.words(&value));
                    after
                }
                (None, None) => {
                    self.complain(template, Error::new("a `{` is never closed; write `{{` for a brace"));
                    ""
                }
            };
        }
        (text + rest).into()
    }

    /// A value as a player reads it: never a raw id.
    fn words(&self, value: &Value) -> String {
        match value {
            Value::Object(object) => self.words(&self.game.value_for(*object, crate::SlotRef::NAME, Some(self.viewer))),
            Value::Direction(direction) => direction.word().into(),
            Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
            Value::Place(place) => format!("{}, {}", place.x, place.y),
            Value::List(items) => items.iter().map(|item| self.words(item)).collect::<Vec<_>>().join(" "),
            Value::Logic(object, _) => self.words(&Value::Object(*object)),
            Value::Record(entries) => entries.iter().map(|(_, item)| self.words(item)).collect::<Vec<_>>().join(" "),
            other => self.game.text_of(other),
        }
    }

    fn value(&mut self, binding: &str, roots: &Value) -> Value {
        self.evaluate(binding.trim(), roots).unwrap_or_else(|error| {
            self.complain(binding, error);
            Value::Nil
        })
    }

    fn evaluate(&mut self, binding: &str, roots: &Value) -> Result<Value> {
        if binding.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("select ")) {
            return self.game.query_for(binding, roots, Some(self.viewer)).map(Value::from);
        }
        let mut path = binding.split('.');
        let root = path.next().unwrap_or_default();
        if root.is_empty() {
            fail!("a binding is empty");
        }
        // Facts come from Lua tables, which cannot tell a nil entry from a missing one.
        let free_form = matches!(root, "facts" | "row" | "shell");
        path.try_fold(self.game.member(roots, root, None)?, |value, name| match value {
            Value::Record(_) | Value::List(_) if free_form => Ok(value.entry(name).clone()),
            _ => self.game.member(&value, name, Some(self.viewer)),
        })
    }

    fn complain(&mut self, words: &str, error: Error) {
        self.game.report(error.at(self.file.locate_text(words.lines().next().unwrap_or(words))));
    }
}
