//! Checks every binding and action of a screen, whether or not any view would reach it.

use super::{Survey, check_patch, types::Type};
use crate::{
    Action, Error, File, Findings, Gadget, Kind, Mod, Name, Result, Screen, Value,
    declare::Unchecked,
    fail,
    view::template::{Piece, is_query, pieces},
};

const ROOTS: [&str; 15] = [
    "player",
    "eye",
    "here",
    "it",
    "sighted",
    "orders",
    "ui",
    "game",
    "facts",
    "news",
    "report",
    "chronicle",
    "shell",
    "number",
    "digit",
];

pub(super) fn check(survey: &Survey, subject: &Mod, patches: &[Name], findings: &mut Findings) {
    let mut slots = Vec::new();
    let all = survey.screens.0.iter().map(|(name, (screen, file))| (name, screen, file));
    let is_own = |file: &File| subject.files.iter().any(|(_, own)| own.shown == file.shown);
    for (name, screen, file) in all.clone() {
        let mut checker = Checker { survey, patches, name, file, columns: None, slots: &mut slots, errors: Vec::new() };
        checker.screen(screen);
        checker.errors.into_iter().filter(|_| is_own(file)).for_each(|error| findings.add(error));
    }
    for (_, screen, file) in all.filter(|(.., file)| is_own(file)) {
        if let Some(slot) = screen.slot.as_ref().filter(|slot| !slots.contains(slot)) {
            findings.add(Error::unknown("slot", slot, &slots).at(file.locate(&["slot"])));
        }
    }
}

struct Checker<'a> {
    survey: &'a Survey,
    patches: &'a [Name],
    name: &'a str,
    file: &'a File,
    /// Those of `row`, where that is a query's.
    columns: Option<Vec<Name>>,
    /// Each that some screen has.
    slots: &'a mut Vec<Name>,
    errors: Vec<Error>,
}

impl Checker<'_> {
    fn note<T>(&mut self, words: &str, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| error.at(self.file.locate_in_screen(words)))
            .map_err(|error| self.errors.push(error))
            .ok()
    }

    fn screen(&mut self, screen: &Screen) {
        screen.opens_on.iter().for_each(|binding| drop(self.binding(binding)));
        if let Some(with) = &screen.with {
            self.note(&format!("\"{with}\""), self.survey.draft.registry().member(with));
        }
        screen.keys.values().for_each(|action| self.action(action));
        screen.areas.iter().map(|area| &area.gadgets).chain([&screen.gadgets]).for_each(|gadgets| self.all(gadgets));
    }

    fn all(&mut self, gadgets: &[Gadget]) {
        gadgets.iter().for_each(|gadget| self.gadget(gadget));
    }

    fn for_rows(&mut self, of: &str, check: impl FnOnce(&mut Self)) {
        let columns = self.binding(of);
        let outer = std::mem::replace(&mut self.columns, columns);
        check(self);
        self.columns = outer;
    }

    fn gadget(&mut self, gadget: &Gadget) {
        match gadget {
            Gadget::Text { text, .. } => self.texts([text]),
            Gadget::Gauge { text, value, max, .. } => self.texts([text, value, max]),
            Gadget::Selector { options, .. } => self.texts(options.iter().map(|(label, _)| label)),
            Gadget::Button { text, note, key, does, drags, on_drop } => {
                self.texts([text, note, key]);
                self.optional(drags);
                on_drop.iter().chain([does]).for_each(|action| self.action(action));
            }
            Gadget::Picture { of, patch, .. } => {
                self.optional(of);
                self.texts([patch]);
                if !patch.contains('{') {
                    self.note(&format!("\"{patch}\""), check_patch(patch, self.patches));
                }
            }
            Gadget::If { test, then, otherwise } => {
                self.binding(test);
                self.all(then);
                self.all(otherwise);
            }
            Gadget::Enabled(test, gadgets) => {
                self.binding(test);
                self.all(gadgets);
            }
            Gadget::Each { of, gadgets, .. } => self.for_rows(of, |checker| checker.all(gadgets)),
            Gadget::Table { of, columns } => {
                self.for_rows(of, |checker| {
                    checker.texts(columns.iter().flat_map(|column| [&column.title, &column.text]))
                });
            }
            Gadget::Fragments { slot, of } => {
                self.slots.push(slot.clone());
                self.optional(of);
            }
            other => self.all(other.children()),
        }
    }

    fn action(&mut self, action: &Action) {
        let (screens, registry) = (&self.survey.screens.0, self.survey.draft.registry());
        match action {
            Action::Open(screen) | Action::About(screen, _) if !screens.contains_key(screen) => {
                self.note::<()>(&format!("\"{screen}\""), Err(Error::unknown("screen", screen, screens.keys())));
            }
            Action::About(_, binding) => drop(self.binding(binding)),
            Action::Set(_, value) => self.argument(value),
            Action::Press(text) | Action::Load(text) | Action::Start(text) | Action::Mod(text, _) => self.texts([text]),
            Action::Order { to, verb, with } => {
                self.optional(to);
                self.argument(with);
                self.note(&format!("\"{verb}\""), registry.check_verb(verb));
                let declared = Vec::from_iter(registry.orders().filter(|(other, _)| *other == verb));
                for (name, value) in with.as_entries().unwrap_or_default() {
                    if let ([(_, order)], Some(text)) =
                        (&declared[..], value.as_str().filter(|text| !text.contains('{')))
                        && let Some(field) =
                            order.message.fields.get(name).filter(|field| matches!(field.kind, Kind::Choice(_)))
                    {
                        self.note(text, field.coerce(value.clone(), &Unchecked(&self.survey.draft)));
                    }
                    let known = declared.iter().flat_map(|(_, order)| order.message.fields.keys());
                    if !declared.is_empty() && known.clone().all(|other| other != name) {
                        self.note::<()>(&format!("{name}:"), Err(Error::unknown("argument", name, known)));
                    }
                }
            }
            Action::Lua { call, with, .. } => {
                self.argument(with);
                self.note(&format!("\"{call}\""), self.handler(call));
            }
            Action::All(actions) => actions.iter().for_each(|action| self.action(action)),
            _ => {}
        }
    }

    fn handler(&self, call: &str) -> Result<()> {
        let path = format!("screens/{}.lua", self.name);
        let Some(file) = self.survey.mods.file(&path) else { fail!("`{call}` would be in {path}, which no mod has") };
        let text = file.text()?;
        let words = || text.split(|c: char| !c.is_alphanumeric() && c != '_');
        if words().any(|word| word == call) {
            Ok(())
        } else {
            Err(Error::unknown("handler", call, words()).about(path))
        }
    }

    fn argument(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.texts([&**text]),
            other => other.as_entries().unwrap_or_default().iter().for_each(|(_, item)| self.argument(item)),
        }
    }

    fn texts<'t>(&mut self, templates: impl IntoIterator<Item = &'t Name>) {
        for piece in templates.into_iter().flat_map(|template| pieces(template)) {
            match piece {
                Ok(Piece::Binding(binding, _)) => drop(self.binding(binding)),
                Ok(Piece::Text(_)) => {}
                Err((words, error)) => drop(self.note::<()>(words, Err(error))),
            }
        }
    }

    fn optional(&mut self, binding: &str) {
        if !binding.is_empty() {
            self.binding(binding);
        }
    }

    /// Returns its columns, if it is a query.
    fn binding(&mut self, binding: &str) -> Option<Vec<Name>> {
        match binding.trim() {
            sql if is_query(sql) => self.note(sql, self.survey.draft.check_query(sql)),
            path => self.note(path, self.path(&Vec::from_iter(path.split('.')))).and(None),
        }
    }

    fn path(&self, path: &[&str]) -> Result<()> {
        let follow =
            |from, rest: &[&str]| rest.iter().try_fold(from, |kind, name| self.survey.member(&kind, name)).map(drop);
        let among = |kind, name: &str, known: &[&str]| {
            if known.contains(&name) { Ok(()) } else { Err(Error::unknown(kind, name, known)) }
        };
        match (path, &self.columns) {
            (["player" | "eye" | "it", rest @ ..], _) => follow(Type::Object, rest),
            (["here", rest @ ..], _) => follow(self.survey.place_type(), rest),
            (["game", name, ..], _) => among("member of `game`", name, &["day", "title", "outcome", "won"]),
            (["orders", verb, rest @ ..], _) => {
                self.survey.draft.registry().check_verb(verb)?;
                rest.iter().try_for_each(|name| among("member of an order", name, &["allowed", "hint", "refused"]))
            }
            (["row", name, ..], Some(columns)) => {
                among("column", name, &Vec::from_iter(columns.iter().map(Name::as_str)))
            }
            (["row", ..], _) => Ok(()),
            _ => among("root of a binding", path[0], &ROOTS),
        }
    }
}
