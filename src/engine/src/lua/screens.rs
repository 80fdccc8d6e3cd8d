//! Runs a screen's Lua handlers. They are lent no game, so they can do nothing but return actions.

use mlua::{IntoLua, Lua};

use super::{FILE_STEPS, call, stack::with_top, with_fuel};
use crate::{Action, Error, FromValue, Game, Name, Result, Value, fail};

/// Calls one of the file's functions with its arguments. An error in either names the file and line.
const CALLER: &str = "local file, name, arguments = ... return function()
    local handlers = file()
    return type(handlers) == 'table' and handlers[name] and { handlers[name](arguments) } or false end";

impl Game {
    /// Calls a function of `screens/SCREEN.lua`, which is read afresh, with a record of plain values.
    pub fn screen_handler(&self, screen: &str, name: &str, arguments: &Value) -> Result<Vec<Action>> {
        let path = format!("screens/{screen}.lua");
        let found = self.mods.iter().rev().find_map(|each| Some((&each.manifest.name, each.files.get(&path)?)));
        let (owner, file) = found.ok_or_else(|| Error::new(format_args!("no mod has {path}")))?;
        let (lua, (chunk, _)) = (&self.lua.lua, self.lua.compile(file, owner, false)?);
        let run = || {
            let caller = lua.load(CALLER).set_name(format!("={}", super::PRELUDE)).call((
                chunk,
                name,
                to_lua(lua, arguments)?,
            ))?;
            let returned = call::run_file(&self.lua, &caller, u8::MAX)?;
            match with_top(lua, returned, |stack| stack.read(-1, None))?? {
                Value::Bool(false) => fail!("the file must return a table with a function `{name}`"),
                returned => Vec::<Value>::from_value(&returned)?.iter().map(action).collect(),
            }
        };
        with_fuel(FILE_STEPS, true, run).map_err(|error: Error| error.at(file.origin()))
    }
}

fn to_lua(lua: &Lua, plain: &Value) -> mlua::Result<mlua::Value> {
    match plain {
        Value::Bool(flag) => flag.into_lua(lua),
        Value::Text(text) => text.as_str().into_lua(lua),
        Value::List(items) => {
            items.iter().map(|item| to_lua(lua, item)).collect::<mlua::Result<Vec<_>>>()?.into_lua(lua)
        }
        Value::Record(entries) => {
            let entries = entries.iter().map(|(name, item)| Ok((name.as_str(), to_lua(lua, item)?)));
            lua.create_table_from(entries.collect::<mlua::Result<Vec<_>>>()?)?.into_lua(lua)
        }
        other => other.as_f64().into_lua(lua),
    }
}

fn action(value: &Value) -> Result<Action> {
    value.allow_only("key of an action", &["order", "to", "with", "open", "back", "set", "value"])?;
    Ok(match ["order", "open", "set"].map(|key| value.take::<Option<Name>>(key)) {
        [Ok(Some(verb)), ..] => Action::Order { to: value.take("to")?, verb, with: value.entry("with").clone() },
        [_, Ok(Some(screen)), _] => Action::Open(screen),
        [.., Ok(Some(name))] => Action::Set(name, value.entry("value").clone()),
        _ if value.entry("back").is_truthy() => Action::Back,
        _ => return Err(value.is_not("an action: a table with `order`, `open`, `back` or `set`")),
    })
}
