//! The Lua API: `world`, `game`, and the methods of objects, Logics and places. `types/` describes it.

use mlua::{Lua, Table};

use super::{Args, Native, Reply, native::table, proxy};
use crate::{Direction, Discovery, Error, Game, LogicId, Name, ObjectId, Place, Result, Value, fail, game::fuel};

const WORLD: &[(&str, Native)] = &[
    ("get", |game, args| Reply::of(game.find(args.text(0)?).filter(|&object| game.exists(object)))),
    ("spawn", |game, args| Reply::of(game.spawn(args.value(0))?)),
    ("query", query),
    ("broadcast", |game, args| game.broadcast(args.text(0)?, args.value(1)).map(Reply::Message)),
    ("tick", tick),
    ("random", |game, args| Reply::of(game.random(args.get(0)?, args.get(1)?)?)),
    ("force_dice", force_dice),
    ("hash", |game, _| Reply::of(game.hash())),
    ("all", |game, args| Reply::of(game.objects_with(game.registry().member(args.text(0)?)?))),
    ("cell", |game, args| {
        args.place(game, 0).and_then(|place| game.map().check(place).and_then(|()| Reply::of(place)))
    }),
    ("at", |game, args| having(game, game.at(args.place(game, 0)?), args.get(1)?)),
    ("near", |game, args| having(game, &game.near(args.place(game, 0)?, small(args, 1)?), args.get(2)?)),
    ("distance", |game, args| Reply::of(args.place(game, 0)?.distance(args.place(game, 1)?))),
    ("path", path),
    ("size", size),
];

const GAME: &[(&str, Native)] = &[
    ("order", |game, args| game.order(args.object(game, 0)?, args.text(1)?, args.value(2)).map(Reply::from)),
    ("offers", offers),
    ("input", |game, args| Ok(game.input(args.object(game, 0)?, args.text(1)?)?.refused().map_or(Ok(()), Err).into())),
    ("night", |game, _| game.night().map(Reply::from)),
    ("undo", undo),
    ("view", view),
];

/// Read as `game.day`, not called.
const GAME_PROPERTIES: &[(&str, Native)] = &[
    ("day", |game, _| Reply::of(game.day())),
    ("players", |game, _| Reply::of(game.players())),
    ("outcome", |game, _| Reply::of(game.players().first().and_then(|&player| game.outcome(player)))),
];

const OBJECT: &[(&str, Native)] = &[
    ("add", |game, args| game.add_logic(this(args)?, args.text(1)?, args.value(2)).map(Reply::from)),
    ("remove", |game, args| game.remove_logic(this(args)?, args.text(1)?).map(Reply::from)),
    ("has", |game, args| Reply::of(game.has(this(args)?, args.text(1)?)?)),
    ("send", |game, args| game.send(this(args)?, args.text(1)?, args.value(2)).map(Reply::Message)),
    ("later", |game, args| game.later(this(args)?, args.text(1)?, args.value(2), args.value(3)).map(Reply::from)),
    ("step", |game, args| {
        game.step(this(args)?, args.get(1)?, args.value(2).as_str().unwrap_or("step")).map(Reply::from)
    }),
    ("can_step", |game, args| {
        game.can_step(this(args)?, args.get(1)?, args.value(2).as_str().unwrap_or("step")).map(Reply::from)
    }),
    ("despawn", |game, args| game.despawn(this(args)?).map(Reply::from)),
    ("exists", |game, args| Reply::of(game.exists(this(args)?))),
    ("reveal", reveal),
    ("knows", knows),
    ("tell", |game, args| {
        let player = player(game, args)?;
        game.tell(player, args.text(1)?);
        Ok(Reply::Nothing)
    }),
];

const LOGIC: &[(&str, Native)] = &[
    ("listen", |game, args| listen(game, args, true)),
    ("ignore", |game, args| listen(game, args, false)),
    ("previous", |game, _| game.run_previous().map(Reply::from)),
];

const PLACE: &[(&str, Native)] =
    &[("towards", |game, args| Reply::of(game.map().neighbour(args.get(0)?, args.get::<Direction>(1)?)))];

/// Each of the API's functions and properties, after the global or the type that has it.
pub fn api_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let tables = [
        ("world", WORLD),
        ("game", GAME),
        ("game", GAME_PROPERTIES),
        ("Object", OBJECT),
        ("Logic", LOGIC),
        ("Place", PLACE),
    ];
    let natives = tables.into_iter().flat_map(|(owner, natives)| natives.iter().map(move |(name, _)| (owner, *name)));
    natives.chain([("Message", "refuse")])
}

/// Registers the userdata types, and returns the table from which the prelude builds the globals.
pub(super) fn install(lua: &Lua) -> Result<Table> {
    proxy::register::<ObjectId>(lua, table(lua, OBJECT)?)?;
    proxy::register::<(ObjectId, LogicId)>(lua, table(lua, LOGIC)?)?;
    proxy::register::<Place>(lua, table(lua, PLACE)?)?;
    let host = lua.create_table()?;
    proxy::install(lua, &host)?;
    for (name, natives) in [("world", WORLD), ("game", GAME), ("properties", GAME_PROPERTIES)] {
        host.set(name, table(lua, natives)?)?;
    }
    let unknown = |_: &Lua, (kind, name, known): (String, String, Vec<String>)| {
        Ok(Error::unknown(&kind, &name, known).to_string())
    };
    host.set("unknown", lua.create_function(unknown)?)?;
    Ok(host)
}

fn this(args: Args) -> Result<ObjectId> {
    args.value(0).as_object().ok_or_else(|| Error::new("call a method with `:`, as in `obj:exists()`"))
}

fn player(game: &Game, args: Args) -> Result<ObjectId> {
    as_player(game, this(args)?)
}

fn as_player(game: &Game, object: ObjectId) -> Result<ObjectId> {
    if !game.has(object, "player")? {
        fail!("the object {} is not a player", game.describe(object));
    }
    Ok(object)
}

fn small(args: Args, index: usize) -> Result<i32> {
    Ok(args.get::<i64>(index)?.clamp(-1, i32::MAX.into()) as i32)
}

fn having(game: &Game, objects: &[ObjectId], name: Option<Name>) -> Result<Reply> {
    let member = name.map(|name| game.registry().member(&name)).transpose()?;
    fuel::spend(objects.len() as i64);
    Reply::of(Value::list(
        objects.iter().copied().filter(|&object| member.is_none_or(|member| game.has_member(object, member))),
    ))
}

fn force_dice(game: &mut Game, args: Args) -> Result<Reply> {
    if game.guard.running().is_some() {
        fail!("only a test, a script or the console may force the dice");
    }
    Reply::of(game.force_dice(args.get::<Option<_>>(0)?.unwrap_or_default()) as i64)
}

fn tick(game: &mut Game, args: Args) -> Result<Reply> {
    for _ in 0..args.get::<Option<i64>>(0)?.unwrap_or(1) {
        if !fuel::spend(1) {
            fail!("{}", fuel::reason());
        }
        game.tick()?;
    }
    Ok(Reply::Nothing)
}

/// The rows, and for the prelude, the columns' names.
fn query(game: &mut Game, args: Args) -> Result<Reply> {
    let rows = game.query(args.text(0)?, args.value(1))?;
    let columns = rows.first().and_then(Value::as_entries).unwrap_or_default().iter().map(|(name, _)| name.clone());
    let columns = Value::list(columns);
    Ok(Reply::Two(rows.into(), columns))
}

fn path(game: &mut Game, args: Args) -> Result<Reply> {
    let player = (!args.value(2).is_nil()).then(|| args.object(game, 2)).transpose()?;
    let Some(route) = game.route(args.object(game, 0)?, args.place(game, 1)?, player)? else {
        return Reply::of(Value::Nil);
    };
    Ok(Reply::Two(Value::list(route.steps.iter().map(|(_, place)| *place)), route.cost.into()))
}

fn size(game: &mut Game, args: Args) -> Result<Reply> {
    let layer = game.map().layer(game.map().layer_named(args.value(0).as_str().unwrap_or("surface"))?);
    Ok(Reply::Two(layer.columns.into(), layer.rows.into()))
}

fn undo(game: &mut Game, _: Args) -> Result<Reply> {
    if game.in_transaction() {
        fail!("a handler cannot undo, as it is itself part of a step");
    }
    Reply::of(game.undo())
}

fn as_value(data: &impl serde::Serialize) -> Result<Reply> {
    serde_json::to_value(data).and_then(serde_json::from_value).map(Reply::One).map_err(Error::new)
}

fn view(game: &mut Game, args: Args) -> Result<Reply> {
    let first = game.players().first().copied().filter(|_| args.value(0).is_nil());
    let player = first.map_or_else(|| args.object(game, 0).and_then(|object| as_player(game, object)), Ok)?;
    as_value(&game.view(player, &Value::Nil)?)
}

fn offers(game: &mut Game, args: Args) -> Result<Reply> {
    let who = args.object(game, 0)?;
    as_value(&game.offers(who, &game.company(who))?)
}

fn listen(game: &mut Game, args: Args, listening: bool) -> Result<Reply> {
    let &Value::Logic(object, logic) = args.value(0) else { fail!("call this with `:`, as in `self:listen(name)`") };
    game.listen(object, logic, args.text(1)?, listening).map(Reply::from)
}

/// The second argument, if it is an object or an id.
fn object_or_place(game: &Game, args: Args) -> Result<Option<ObjectId>> {
    matches!(args.value(1), Value::Text(_) | Value::Object(_) | Value::Logic(..))
        .then(|| args.object(game, 1))
        .transpose()
}

fn reveal(game: &mut Game, args: Args) -> Result<Reply> {
    let player = player(game, args)?;
    let level = match args.get::<Option<Name>>(2)? {
        None => Discovery::Seen,
        Some(name) => {
            let level = Discovery::ALL.into_iter().find(|level| level.name() == name);
            level.ok_or_else(|| Error::unknown("level of discovery", &name, Discovery::ALL.map(Discovery::name)))?
        }
    };
    let place = match object_or_place(game, args)? {
        Some(object) => {
            game.identity(object)?;
            game.reveal(player, object);
            game.location(object)
        }
        None => Some(args.place(game, 1)?),
    };
    place.into_iter().for_each(|place| game.discover(player, place, level));
    Ok(Reply::Nothing)
}

fn knows(game: &mut Game, args: Args) -> Result<Reply> {
    let player = player(game, args)?;
    match object_or_place(game, args)? {
        Some(object) => Reply::of(game.is_revealed(player, object)),
        None => Reply::of(game.discovery(player, args.place(game, 1)?).name()),
    }
}
