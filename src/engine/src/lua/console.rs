//! Runs a line that a modder types, and says how one that he has begun could go on.

use mlua::Table;

use super::{Args, FILE_STEPS, Native, PRELUDE, Reply, api_names, call, native, with_fuel};
use crate::{Error, Game, Name, Result, SlotRef, Value, World};

const LINE_STEPS: i64 = 100_000_000;
/// The name that errors give a line.
const SHOWN: &str = "console";
/// A list or record that is longer than this on one line takes a line for each item.
const LINE_WIDTH: usize = 100;
const KEYWORDS: &str = "and do else elseif end false for function if in local nil not or return then true while";

const NATIVES: &[(&str, Native)] = &[
    ("describe", |game, args| Reply::of(game.inspect(args.value(0)))),
    ("members", |game, args| Reply::of(game.members_of(args.value(0)))),
    ("object", object),
];

fn object(game: &mut Game, args: Args) -> Result<Reply> {
    let name = args.text(0)?;
    match game.find(name) {
        Some(object) => Reply::of(object),
        None => Err(Error::unknown("name", name, game.console_names())),
    }
}

/// What could stand in place of the end of a line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completion {
    /// Where that end starts, in bytes.
    pub start: usize,
    pub options: Vec<Name>,
}

impl Game {
    /// Runs an expression or statements as one step of undo, and returns their values in words. After an error,
    /// nothing that they did remains. Globals that they set last until the Logics are reloaded.
    pub fn evaluate(&mut self, line: &str) -> Result<String> {
        let globals = self.console_globals()?;
        let compile = |source: String| self.lua.compile_in(&source, SHOWN, &globals);
        let chunk = compile(format!("return __show({line}\n)"))
            .or_else(|_| compile(line.into()).and(compile(format!("return __show((function(...) {line}\nend)())"))));
        let mut words = String::new();
        let run = |game: &mut Self| {
            let (chunk, before) = (chunk?, game.progress());
            words = with_fuel(LINE_STEPS, false, || call::run_script(game, &chunk))?.to_string()?;
            // A line that only looks leaves nothing to undo.
            Ok(if game.progress() == before { Err(Name::default()) } else { Ok(()) })
        };
        match self.turn(run) {
            Ok(_) => Ok(words),
            Err(error) if error.origin().is_some_and(|origin| origin.file == SHOWN) => Err(Error::new(error.cause())),
            Err(error) => Err(error),
        }
    }

    /// Changes nothing.
    pub fn complete(&mut self, line: &str) -> Completion {
        let before = line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let is_quoted = ['"', '\''].iter().any(|&quote| line.matches(quote).count() % 2 == 1);
        let mut options = match before.strip_suffix(['.', ':']) {
            _ if is_quoted => self.quotable_names(),
            Some(owner) if !owner.ends_with('.') => self.members_after(last_expression(owner), before.ends_with(':')),
            _ => self.console_names().into_iter().chain(KEYWORDS.split(' ').map(Name::from)).collect(),
        };
        options.retain(|name| name.starts_with(&line[before.len()..]) && !name.starts_with("__"));
        options.sort();
        options.dedup();
        Completion { start: before.len(), options }
    }

    fn console_globals(&mut self) -> Result<Table> {
        let host = &mut self.lua;
        if let Some(globals) = &host.console {
            return Ok(globals.clone());
        }
        let ordinary: Table = host.new_environment.call("")?;
        let make = host.lua.load(include_str!("console.lua")).set_name(format!("={PRELUDE}"));
        let arguments = (ordinary, native::table(&host.lua, NATIVES)?);
        Ok(host.console.insert(make.call(arguments)?).clone())
    }

    fn ids(&self) -> impl Iterator<Item = Name> {
        self.objects().chain(self.templates()).map(|object| self.id(object).clone()).filter(|id| !id.starts_with('#'))
    }

    fn console_names(&self) -> Vec<Name> {
        let own = self.lua.console.iter().flat_map(super::names_in);
        let globals = self.lua.globals(None).into_iter().flatten().chain(["require".into()]);
        own.chain(globals).chain(self.ids()).collect()
    }

    fn quotable_names(&self) -> Vec<Name> {
        let registry = self.registry();
        let messages = registry.messages().map(|message| &message.name);
        let declared = registry.members.keys().chain(messages).chain(registry.orders().map(|(verb, _)| verb));
        declared.cloned().chain(self.ids()).collect()
    }

    fn members_after(&mut self, expression: &str, wants_methods: bool) -> Vec<Name> {
        let look = |game: &mut Self| {
            let (globals, source) =
                (game.console_globals()?, format!("return {{ typeof({expression}), __members({expression}) }}"));
            let chunk = game.lua.compile_in(&source, SHOWN, &globals)?;
            let found = with_fuel(FILE_STEPS, false, || call::run_script(game, &chunk))?;
            let found = found.as_table().ok_or_else(|| Error::new("it is not an expression"))?;
            Ok((found.get::<String>(1)?, found.get::<Vec<String>>(2)?))
        };
        let Ok((kind, fields)) = self.preview(look) else { return Vec::new() };
        let is_owner =
            |owner: &str| if wants_methods { owner.eq_ignore_ascii_case(&kind) } else { owner == expression };
        let of_api = api_names().filter(|(owner, _)| is_owner(owner)).map(|(_, name)| name.into());
        of_api.chain(fields.into_iter().map(Name::from).filter(|_| !wants_methods)).collect()
    }
}

/// The name at the end of `text`, with all the members, indexes and calls that lead to it.
fn last_expression(text: &str) -> &str {
    let (mut depth, mut quote) = (0, None);
    for (at, c) in text.char_indices().rev() {
        match (c, quote) {
            (_, Some(open)) => quote = Some(open).filter(|&open| open != c),
            ('"' | '\'', _) => quote = Some(c),
            (')' | ']' | '}', _) => depth += 1,
            ('(' | '[' | '{', _) if depth > 0 => depth -= 1,
            _ if depth > 0 || c.is_alphanumeric() || "_.:".contains(c) => {}
            _ => return &text[at + c.len_utf8()..],
        }
    }
    text
}

impl World {
    fn members_of(&self, value: &Value) -> Vec<Name> {
        let registry = self.registry();
        let names = |more: &[&str], record: &Value| {
            let entries = record.as_entries().unwrap_or_default().iter().map(|(name, _)| name.clone());
            entries.chain(more.iter().copied().map(Name::from)).collect()
        };
        match *value {
            Value::Object(object) => {
                let held = registry.members.iter().filter(|(_, member)| self.has_member(object, **member));
                held.map(|(name, _)| name.clone()).chain(["id".into(), "template".into()]).collect()
            }
            Value::Logic(object, logic) => names(&["object"], &self.fields(object, logic)),
            Value::Place(place) => names(&["x", "y", "layer"], self.map().cell(place).unwrap_or(&Value::Nil)),
            _ => names(&[], value),
        }
    }

    /// An object with all its fields, and anything else as Lua would write it.
    fn inspect(&self, value: &Value) -> String {
        let &Value::Object(object) = value else { return self.spell(value, 0) };
        if !self.exists(object) {
            return format!("{}, which has been despawned", self.id(object));
        }
        let registry = self.registry();
        let universal =
            SlotRef::UNIVERSAL.map(|slot| (registry.slot_name(slot), self.value(object, slot).cloned().into()));
        let logics =
            self.logics_of(object).iter().map(|&id| (registry.logic(id).name.to_string(), self.fields(object, id)));
        format!("{} {}", self.id(object), self.spell(&Value::record(universal.into_iter().chain(logics)), 0))
    }

    fn spell(&self, value: &Value, depth: usize) -> String {
        let inner = |item| self.spell(item, depth + 1);
        let items: Vec<_> = match value {
            Value::Nil => return "nil".into(),
            Value::Text(_) | Value::Direction(_) => return format!("{:?}", self.text_of(value)),
            Value::Logic(object, logic) => return self.spell(&self.fields(*object, *logic), depth),
            Value::Place(_) => return self.spell(&self.plain(value), depth),
            Value::List(items) => items.iter().map(inner).collect(),
            Value::Record(entries) => entries.iter().map(|(name, item)| format!("{name} = {}", inner(item))).collect(),
            _ => return self.text_of(value),
        };
        let (line, indent) = (items.join(", "), "  ".repeat(depth));
        match line.len() {
            0 => "{}".into(),
            1..=LINE_WIDTH => format!("{{ {line} }}"),
            _ => format!("{{\n{indent}  {},\n{indent}}}", items.join(&format!(",\n{indent}  "))),
        }
    }
}
