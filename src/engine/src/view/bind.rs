//! Fills in a screen's bindings, reading only what its player may learn.

use super::{screen::TableColumn, template::Binder};
use crate::{Action, Area, Error, Gadget, Game, Known, Name, Names, Screen, Sprite, Style, Value, world::Viewer};

/// The most rows that one list shows.
const MAX_ROWS: usize = 500;
/// The most gadgets that one screen comes to, so that lists and fragments cannot multiply without end.
const MAX_GADGETS: usize = 50_000;

impl Game {
    /// A binding that fails is reported and counts as nil, so that one mistake does not blank a screen.
    pub(super) fn bind_screens(&mut self, roots: &Value, viewer: &Viewer) -> Names<Screen> {
        let screens = self.screens.clone();
        let whole = screens.0.iter().filter(|(_, (screen, _))| screen.slot.is_none());
        let bind = |(name, (screen, file)): (&Name, &(Screen, _))| {
            let mut binder = Binder {
                game: self,
                viewer,
                screen: name.clone(),
                file: Clone::clone(file),
                open_slots: Vec::new(),
                gadgets: 0,
            };
            (name.clone(), if binder.suits(screen, roots) { binder.screen(screen, roots) } else { Screen::default() })
        };
        whole.map(bind).collect()
    }
}

impl Binder<'_> {
    /// Whether `it` is the kind of object that the screen or fragment is attached to.
    fn suits(&mut self, screen: &Screen, roots: &Value) -> bool {
        screen.with.as_ref().is_none_or(|with| !self.value(&format!("it.{with}"), roots).is_nil())
    }

    fn screen(&mut self, screen: &Screen, roots: &Value) -> Screen {
        let trigger = screen.opens_on.as_ref().map(|binding| self.value(binding, roots)).filter(Value::is_truthy);
        Screen {
            opens_on: trigger.map(|value| self.game.text_of(&value).into()),
            keys: screen.keys.iter().map(|(key, action)| (key.clone(), self.action(action, roots))).collect(),
            areas: screen.areas.iter().map(|area| Area { gadgets: self.all(&area.gadgets, roots), ..*area }).collect(),
            with: None,
            slot: None,
            gadgets: Vec::new(),
            ..*screen
        }
    }

    fn all(&mut self, gadgets: &[Gadget], roots: &Value) -> Vec<Gadget> {
        gadgets.iter().flat_map(|gadget| self.gadget(gadget, roots)).collect()
    }

    /// The roots for each item of a list or row of a query.
    fn rows(&mut self, of: &str, roots: &Value) -> Vec<Value> {
        let with_row = |(row, number): (&Value, i64)| {
            roots.clone().with("row", row.clone()).with("number", number).with("digit", (number < 10).then_some(number))
        };
        self.value(of, roots).as_items().unwrap_or_default().iter().take(MAX_ROWS).zip(1..).map(with_row).collect()
    }

    fn gadget(&mut self, gadget: &Gadget, roots: &Value) -> Vec<Gadget> {
        self.gadgets += 1;
        if self.gadgets > MAX_GADGETS {
            self.complain("", Error::new(format_args!("the screen comes to more than {MAX_GADGETS} gadgets")));
            return Vec::new();
        }
        vec![match gadget {
            Gadget::If { test, then, otherwise } => {
                let branch = if self.value(test, roots).is_truthy() { then } else { otherwise };
                return self.all(branch, roots);
            }
            Gadget::Enabled(test, gadgets) if self.value(test, roots).is_truthy() => return self.all(gadgets, roots),
            Gadget::Enabled(_, gadgets) | Gadget::Disabled(gadgets) => Gadget::Disabled(self.all(gadgets, roots)),
            Gadget::Each { of, across, gadgets } => {
                let items = Vec::from_iter(self.rows(of, roots).iter().map(|roots| self.all(gadgets, roots)));
                return if *across == 0 { items.concat() } else { grid(items, (*across).min(MAX_ROWS)) };
            }
            Gadget::Table { of, columns } => return self.table(of, columns, roots),
            Gadget::Fragments { slot, of } => return self.fragments(slot, of, roots),
            Gadget::Text { text, style } => Gadget::text(self.text(text, roots), *style),
            Gadget::Button { text, note, key, does, drags, on_drop } => Gadget::Button {
                text: self.text(text, roots),
                note: self.text(note, roots),
                key: self.text(key, roots),
                does: self.action(does, roots),
                drags: self.id(drags, roots),
                on_drop: on_drop.as_ref().map(|action| self.action(action, roots)),
            },
            Gadget::Gauge { text, value, max, points, height } => {
                let [text, value, max] = [text, value, max].map(|template| self.text(template, roots));
                Gadget::Gauge { text, value, max, points: points.clone(), height: *height }
            }
            Gadget::Picture { of, patch, height, .. } => {
                let object = (!of.is_empty()).then(|| self.value(of, roots).as_object()).flatten();
                let seen = object.filter(|&object| self.viewer.may_read(self.game, object, Known::Seen));
                let (sprite, patch) =
                    (seen.map(|object| self.game.sprite_of(object)).unwrap_or_default(), self.text(patch, roots));
                let sprite = if patch.is_empty() { sprite } else { Sprite { look: patch, ..sprite } };
                Gadget::Picture { of: Name::default(), patch: Name::default(), height: *height, sprite }
            }
            Gadget::Selector { name, options, key, .. } => {
                let chosen = options.iter().position(|(_, value)| value == roots.entry("ui").entry(name)).unwrap_or(0);
                let options = options.iter().map(|(label, value)| (self.text(label, roots), value.clone())).collect();
                Gadget::Selector { name: name.clone(), options, key: key.clone(), chosen }
            }
            Gadget::Row { shares, gadgets } => {
                // Whatever an `If` or `Each` comes to stays in its own column.
                Gadget::Row {
                    shares: shares.clone(),
                    gadgets: gadgets.iter().map(|gadget| Gadget::Column(self.gadget(gadget, roots))).collect(),
                }
            }
            Gadget::Column(gadgets) => Gadget::Column(self.all(gadgets, roots)),
            Gadget::Aligned(align, gadgets) => Gadget::Aligned(*align, self.all(gadgets, roots)),
            Gadget::Flow(gadgets) => Gadget::Flow(self.all(gadgets, roots)),
            Gadget::Box(frame, gadgets) => Gadget::Box(*frame, self.all(gadgets, roots)),
            Gadget::Scroll { height, gadgets } => Gadget::Scroll { height: *height, gadgets: self.all(gadgets, roots) },
            Gadget::Rule
            | Gadget::Space(_)
            | Gadget::Orders
            | Gadget::AllOrders
            | Gadget::Keys
            | Gadget::Chart { .. } => gadget.clone(),
        }]
    }

    fn table(&mut self, of: &str, columns: &[TableColumn], roots: &Value) -> Vec<Gadget> {
        let headings = [(roots.clone(), Style::Heading)];
        let lines = Vec::from_iter(
            headings.into_iter().chain(self.rows(of, roots).into_iter().map(|roots| (roots, Style::Body))),
        );
        let line = |(roots, style): &(Value, Style)| {
            let cell = |column: &TableColumn| {
                let text = self.text(if *style == Style::Heading { &column.title } else { &column.text }, roots);
                Gadget::Aligned(column.align, vec![Gadget::text(text, *style)])
            };
            Gadget::Row {
                shares: columns.iter().map(|column| column.share).collect(),
                gadgets: columns.iter().map(cell).collect(),
            }
        };
        lines.iter().map(line).collect()
    }

    fn fragments(&mut self, slot: &Name, of: &str, roots: &Value) -> Vec<Gadget> {
        if self.open_slots.contains(slot) {
            self.complain(slot, Error::new(format_args!("the slot `{slot}` contains itself")));
            return Vec::new();
        }
        let subjects = match if of.is_empty() { roots.entry("it").clone() } else { self.value(of, roots) } {
            Value::List(items) => items.to_vec(),
            one => vec![one],
        };
        let (screens, outer, mut gadgets) =
            (self.game.screens.clone(), (self.screen.clone(), self.file.clone()), Vec::new());
        self.open_slots.push(slot.clone());
        for roots in subjects.into_iter().map(|it| roots.clone().with("it", it)) {
            for (name, (fragment, file)) in
                screens.0.iter().filter(|(_, (fragment, _))| fragment.slot.as_ref() == Some(slot))
            {
                (self.screen, self.file) = (name.clone(), file.clone());
                if self.suits(fragment, &roots) {
                    gadgets.extend(self.all(&fragment.gadgets, &roots));
                }
            }
        }
        self.open_slots.pop();
        (self.screen, self.file) = outer;
        gadgets
    }

    fn id(&mut self, binding: &str, roots: &Value) -> Name {
        let value = if binding.is_empty() { Value::Nil } else { self.value(binding, roots) };
        self.game.text_of(&value).into()
    }

    fn action(&mut self, action: &Action, roots: &Value) -> Action {
        match action {
            Action::Open(screen) | Action::About(screen, _) if !self.game.screens.0.contains_key(screen) => {
                self.complain(screen, Error::unknown("screen", screen, self.game.screens.0.keys()));
                Action::All(Vec::new())
            }
            Action::About(screen, object) => {
                Action::All(vec![Action::Set("it".into(), self.id(object, roots).into()), Action::Open(screen.clone())])
            }
            Action::Set(name, value) => Action::Set(name.clone(), self.argument(value, roots)),
            Action::Press(key) => Action::Press(self.text(key, roots)),
            Action::Load(save) => Action::Load(self.text(save, roots)),
            Action::Mod(id, change) => Action::Mod(self.text(id, roots), *change),
            Action::Start(scenario) => Action::Start(self.text(scenario, roots)),
            Action::Order { to, verb, with } => {
                Action::Order { to: self.id(to, roots), verb: verb.clone(), with: self.argument(with, roots) }
            }
            Action::Lua { call, with, .. } => {
                Action::Lua { call: call.clone(), with: self.argument(with, roots), screen: self.screen.clone() }
            }
            Action::All(actions) => Action::All(actions.iter().map(|action| self.action(action, roots)).collect()),
            other => other.clone(),
        }
    }
}

fn grid(items: Vec<Vec<Gadget>>, across: usize) -> Vec<Gadget> {
    let row = |items: &[Vec<Gadget>]| {
        let cells = (0..across).map(|column| Gadget::Column(items.get(column).cloned().unwrap_or_default()));
        Gadget::Row { shares: Vec::new(), gadgets: cells.collect() }
    };
    items.chunks(across).map(row).collect()
}
