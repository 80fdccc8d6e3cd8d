//! Reads the table that a Logic's file returns into a declaration.

use mlua::{Function, Lua, Table};

use super::{LuaHandler, stack::with_top};
use crate::{
    Declaration, Error, Field, FromValue, Name, OrderDeclaration, Origin, Result, Role, Value, declare::Body, fail,
};

const LOGIC_KEYS: [&str; 10] =
    ["doc", "data", "messages", "on", "orders", "needs", "mechanic", "brush", "cell_flags", "extend"];
const ORDER_KEYS: [&str; 7] = ["label", "key", "with", "hidden", "fields", "check", "run"];

pub(super) fn read(lua: &Lua, name: &str, returned: &mlua::Value, file: Origin) -> Result<Declaration> {
    let wrapped =
        returned.as_table().and_then(|table| Some((table.raw_get("logic").ok()?, table.raw_get("line").ok()?)));
    let Some((table, line)) = wrapped else { fail!("a Logic's file must end with `return logic {{ … }}`") };
    let reader = Reader { lua, origin: Origin { line: Some(line), ..file } };
    reader.logic(name, &table).map_err(|error| error.about(format_args!("Logic `{name}`")).at(reader.origin))
}

struct Reader<'a> {
    lua: &'a Lua,
    origin: Origin,
}

impl Reader<'_> {
    fn logic(&self, name: &str, table: &Table) -> Result<Declaration> {
        allow_only(table, &LOGIC_KEYS)?;
        let mut logic = Declaration::new(name, self.origin.clone());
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
        logic.data = self.fields(&self.get(table, "data")?)?;
        for (name, fields) in self.get::<Value>(table, "messages")?.entries()? {
            let fields = self.fields(fields).map_err(|error| error.about(format_args!("message `{name}`")))?;
            logic.messages.insert(name.clone(), fields);
        }
        for (message, handler) in section(table, "on")? {
            logic.on.insert(
                message.clone(),
                self.handler(&handler).map_err(|error| error.about(format_args!("on.{message}")))?,
            );
        }
        for (verb, order) in section(table, "orders")? {
            logic.orders.insert(
                verb.clone(),
                self.order(&verb, &order).map_err(|error| error.about(format_args!("order `{verb}`")))?,
            );
        }
        // A table forgets the order it was written in; the interface should not.
        logic.orders.sort_by(|_, a, _, b| a.run.1.line.cmp(&b.run.1.line));
        Ok(logic)
    }

    fn order(&self, verb: &Name, order: &mlua::Value) -> Result<OrderDeclaration> {
        let Some(table) = order.as_table() else { fail!("expected a table with `label` and `run`") };
        allow_only(table, &ORDER_KEYS)?;
        let check: mlua::Value = table.raw_get("check")?;
        Ok(OrderDeclaration {
            label: self.get::<Option<_>>(table, "label")?.unwrap_or_else(|| verb.clone()),
            key: self.get(table, "key")?,
            with: self.get(table, "with")?,
            hidden: self.get::<Option<_>>(table, "hidden")?.unwrap_or_default(),
            fields: self.fields(&self.get(table, "fields")?)?,
            check: (!check.is_nil()).then(|| self.handler(&check)).transpose().map_err(|error| error.about("check"))?,
            run: self.handler(&table.raw_get("run")?).map_err(|error| error.about("run"))?,
        })
    }

    /// Parses each field alone first, so that an error gets that field's line.
    fn fields(&self, fields: &Value) -> Result<crate::Names<Field>> {
        for (name, options) in fields.entries()? {
            let line = options.entry("line").as_int().map(|line| line as usize);
            let origin = Origin { line: line.or(self.origin.line), ..self.origin.clone() };
            Field::parse_all(&Value::Nil.with(name, options.clone())).map_err(|error| error.at(origin))?;
        }
        Field::parse_all(fields)
    }

    fn handler(&self, value: &mlua::Value) -> Result<(Body, Origin)> {
        let Some(function): Option<&Function> = value.as_function() else {
            fail!("expected a function, found {}", value.type_name())
        };
        let info = function.info();
        let file = info.source.as_deref().and_then(|source| source.strip_prefix('=')).unwrap_or(&self.origin.file);
        Ok((Body::Lua(LuaHandler::new(self.lua, function)?), Origin { file: file.into(), line: info.line_defined }))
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
