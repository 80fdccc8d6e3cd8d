//! Reads the table that a Logic's file returns into a declaration.

use mlua::{Function, Lua, Table};

use super::{LuaHandler, stack::with_top};
use crate::{
    Declaration, Error, Field, Findings, FromValue, Name, Names, OrderDeclaration, Origin, Result, Role, Value,
    declare::{Body, MessageDeclaration},
    fail,
};

const LOGIC_KEYS: [&str; 11] =
    ["doc", "data", "messages", "on", "orders", "needs", "mechanic", "brush", "cell_flags", "extend", "was"];
const ORDER_KEYS: [&str; 7] = ["label", "key", "with", "hidden", "fields", "check", "run"];

/// A field, handler or order that is amiss goes to `findings`, and the rest is read without it.
pub(super) fn read(
    lua: &Lua,
    name: &str,
    returned: &mlua::Value,
    (file, account): (Origin, u8),
    findings: &mut Findings,
) -> Result<Declaration> {
    let wrapped =
        returned.as_table().and_then(|table| Some((table.raw_get("logic").ok()?, table.raw_get("line").ok()?)));
    let Some((table, line)) = wrapped else { fail!("a Logic's file must end with `return logic {{ … }}`") };
    let mut reader = Reader { lua, name, account, origin: Origin { line: Some(line), ..file }, findings };
    reader.logic(&table).map_err(|error| reader.blame(error))
}

struct Reader<'a> {
    lua: &'a Lua,
    name: &'a str,
    /// Whose memory its handlers use.
    account: u8,
    origin: Origin,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn blame(&self, error: Error) -> Error {
        error.about(format_args!("Logic `{}`", self.name)).at(self.origin.clone())
    }

    /// Notes a fault in the part called `name`.
    fn check<T>(&mut self, name: &str, result: Result<T>) -> Option<T> {
        let error = match result {
            Ok(read) => return Some(read),
            Err(error) => self.blame(error),
        };
        self.findings.add(error);
        self.findings.doubt(name);
        None
    }

    fn logic(&mut self, table: &Table) -> Result<Declaration> {
        allow_only(table, &LOGIC_KEYS)?;
        let mut logic = Declaration::new(self.name, self.origin.clone());
        logic.was = self.get(table, "was")?;
        logic.doc = self.get::<Option<_>>(table, "doc")?.unwrap_or_default();
        logic.needs = self.get::<Option<_>>(table, "needs")?.unwrap_or_default();
        logic.mechanic = self.get(table, "mechanic")?;
        logic.brush = match self.get::<Option<Name>>(table, "brush")?.as_deref() {
            None => None,
            Some(part @ ("terrain" | "area")) => Some(Role::named(part)?),
            Some(_) => fail!(r#"`brush` must be "terrain" or "area""#),
        };
        let flags: Value = self.get(table, "cell_flags")?;
        for (flag, _) in flags.entries().map_err(|error| error.about("cell_flags"))? {
            logic.cell_flags.insert(flag.clone(), flags.take(flag).map_err(|error| error.about("cell_flags"))?);
        }
        logic.extend = self.get::<Option<_>>(table, "extend")?.unwrap_or_default();
        logic.data = self.fields(&self.get(table, "data")?, "")?;
        for (name, record) in self.get::<Value>(table, "messages")?.entries()? {
            let subject = format!("message `{name}`");
            let message = MessageDeclaration::read(record, |fields| self.fields(fields, &subject));
            logic.messages.extend(
                self.check(name, message.map_err(|error| error.about(subject))).map(|read| (name.clone(), read)),
            );
        }
        for (message, handler) in section(table, "on")? {
            let handler = self.handler(&handler).map_err(|error| error.about(format_args!("on.{message}")));
            logic.on.extend(self.check("", handler).map(|handler| (message, handler)));
        }
        for (verb, order) in section(table, "orders")? {
            let subject = format!("order `{verb}`");
            let order = self.order(&verb, &order, &subject).map_err(|error| error.about(subject));
            logic.orders.extend(self.check(&verb, order).map(|order| (verb, order)));
        }
        // A table forgets the order it was written in; the interface should not.
        logic.orders.sort_by(|_, a, _, b| a.run.1.line.cmp(&b.run.1.line));
        Ok(logic)
    }

    fn order(&mut self, verb: &Name, order: &mlua::Value, subject: &str) -> Result<OrderDeclaration> {
        let Some(table) = order.as_table() else { fail!("expected a table with `label` and `run`") };
        allow_only(table, &ORDER_KEYS)?;
        let check: mlua::Value = table.raw_get("check")?;
        Ok(OrderDeclaration {
            label: self.get::<Option<_>>(table, "label")?.unwrap_or_else(|| verb.clone()),
            key: self.get(table, "key")?,
            with: self.get(table, "with")?,
            hidden: self.get::<Option<_>>(table, "hidden")?.unwrap_or_default(),
            fields: self.fields(&self.get(table, "fields")?, subject)?,
            check: (!check.is_nil()).then(|| self.handler(&check)).transpose().map_err(|error| error.about("check"))?,
            run: self.handler(&table.raw_get("run")?).map_err(|error| error.about("run"))?,
        })
    }

    /// Parses each field alone, so that an error gets that field's line. `subject` says whose they are, if not `data`'s.
    fn fields(&mut self, fields: &Value, subject: &str) -> Result<Names<Field>> {
        let mut sound = Vec::new();
        for (name, options) in fields.entries()? {
            let line = options.entry("line").as_int().map(|line| line as usize);
            let origin = Origin { line: line.or(self.origin.line), ..self.origin.clone() };
            let placed = |error: Error| if subject.is_empty() { error } else { error.about(subject) }.at(origin);
            match self.check(name, Field::parse_all(&Value::Nil.with(name, options.clone())).map_err(placed)) {
                Some(_) => sound.push((name.clone(), options.clone())),
                None => self.findings.doubt(options.entry("semantic").as_str().unwrap_or(name)),
            }
        }
        Field::parse_all(&Value::record(sound))
    }

    fn handler(&self, value: &mlua::Value) -> Result<(Body, Origin)> {
        let Some(function): Option<&Function> = value.as_function() else {
            fail!("expected a function, found {}", value.type_name())
        };
        let info = function.info();
        let file = info.source.as_deref().and_then(|source| source.strip_prefix('=')).unwrap_or(&self.origin.file);
        Ok((
            Body::Lua(LuaHandler::new(self.lua, function, self.account)?),
            Origin { file: file.into(), line: info.line_defined },
        ))
    }

    fn get<T: FromValue>(&self, table: &Table, key: &str) -> Result<T> {
        let value = with_top(self.lua, table.raw_get::<mlua::Value>(key)?, |stack| stack.read(-1, None))?;
        value.and_then(|value| T::from_value(&value)).map_err(|error| error.about(key))
    }
}

/// A table's entries, sorted by name.
fn entries(table: &Table) -> Result<Vec<(Name, mlua::Value)>> {
    let named = |pair: mlua::Result<(mlua::Value, mlua::Value)>| match pair? {
        (mlua::Value::String(name), value) => Ok((name.to_string_lossy().into(), value)),
        (_, value) => fail!("found a {} without a name; write `name = value`", value.type_name()),
    };
    let mut entries = table.pairs().map(named).collect::<Result<Vec<(Name, _)>>>()?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

fn section(table: &Table, key: &str) -> Result<Vec<(Name, mlua::Value)>> {
    match table.raw_get(key)? {
        mlua::Value::Nil => Ok(Vec::new()),
        mlua::Value::Table(section) => entries(&section).map_err(|error| error.about(key)),
        other => fail!("{key}: expected a table, found {}", other.type_name()),
    }
}

fn allow_only(table: &Table, known: &[&str]) -> Result<()> {
    let stranger = entries(table)?.into_iter().find(|(name, _)| !known.contains(&name.as_str()));
    match stranger {
        Some((name, mlua::Value::Function(_))) if known.contains(&"on") => {
            fail!("a handler goes in `on`, as in `on = {{ {name} = … }}`")
        }
        Some((name, _)) => Err(Error::unknown("key", &name, known)),
        None => Ok(()),
    }
}
