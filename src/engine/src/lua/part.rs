//! A record or list inside a field, as Lua holds it: an address, so that writes go through to the field.

use std::{
    cell::OnceCell,
    rc::{Rc, Weak},
    sync::Arc,
};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Error, Field, Game, Kind, Message, ObjectId, Place, Result, SlotRef, Value, World, fail};

#[derive(Clone)]
pub(super) enum Root {
    Field(ObjectId, SlotRef),
    Cell(Place),
    Message(Message, usize),
}

/// Tells roots apart. A message is known by its address, which its parts keep taken.
#[derive(PartialEq, Eq, Hash)]
enum RootKey {
    Field(ObjectId, u16, u16),
    Cell(Place),
    Message(usize, usize),
}

/// A record or list, by where it is.
#[derive(Clone)]
pub(super) struct Address {
    root: Root,
    /// Names of records' entries, and positions from 1 in lists.
    path: SmallVec<[Value; 2]>,
}

/// What Lua holds. If something else is put at its address it keeps the value that it had, as a table
/// would: otherwise `a[1], a[2] = a[2], a[1]` would lose one of them.
pub(super) struct Part(Rc<Held>);

struct Held {
    address: Address,
    displaced: OnceCell<Value>,
}

/// The parts that Lua may still hold, by their root.
#[derive(Default)]
pub(super) struct Parts {
    held: FxHashMap<RootKey, Vec<Weak<Held>>>,
    until_sweep: usize,
}

impl Parts {
    pub fn hold(&mut self, address: Address) -> Part {
        if self.until_sweep == 0 {
            self.held.values_mut().for_each(|parts| parts.retain(|part| part.strong_count() > 0));
            self.held.retain(|_, parts| !parts.is_empty());
            self.until_sweep = self.held.values().map(Vec::len).sum::<usize>() + 1024;
        }
        self.until_sweep -= 1;
        let held = Rc::new(Held { address, displaced: OnceCell::new() });
        self.held.entry(held.address.key()).or_default().push(Rc::downgrade(&held));
        Part(held)
    }
}

impl Part {
    pub fn read(&self, world: &World) -> Result<Value> {
        self.0.displaced.get().cloned().map_or_else(|| self.0.address.read(world), Ok)
    }

    /// The value under `key`, and its address unless this part has been displaced.
    pub fn child(&self, world: &World, key: Value) -> Result<(Value, Option<Address>)> {
        let address = &self.0.address;
        match self.0.displaced.get() {
            Some(old) => Ok((descend(old, &[key], address.is_free_form(world))?.clone(), None)),
            None => {
                let child = address.child(key);
                Ok((child.read(world)?, Some(child)))
            }
        }
    }

    pub fn address(&self) -> Result<&Address> {
        if self.0.displaced.get().is_some() {
            fail!("this has been moved or replaced since it was read from its field; read it again to change it");
        }
        Ok(&self.0.address)
    }
}

impl From<Root> for Address {
    fn from(root: Root) -> Self {
        Self { root, path: SmallVec::new() }
    }
}

impl Address {
    pub fn child(&self, key: Value) -> Self {
        let mut child = self.clone();
        child.path.push(key);
        child
    }

    fn key(&self) -> RootKey {
        match &self.root {
            Root::Field(object, slot) => RootKey::Field(*object, slot.store.0, slot.index),
            Root::Cell(place) => RootKey::Cell(*place),
            Root::Message(message, index) => RootKey::Message(message.address(), *index),
        }
    }

    fn is_free_form(&self, world: &World) -> bool {
        self.root_field(world).kind == Kind::Any
    }

    fn read_root(&self, world: &World) -> Result<Value> {
        match &self.root {
            Root::Field(object, slot) => world.read(*object, *slot).cloned(),
            Root::Cell(place) => world.map().check(*place).map(|()| world.map().cell(*place).cloned().into()),
            Root::Message(message, index) => Ok(message.value(*index)),
        }
    }

    fn root_field<'a>(&'a self, world: &'a World) -> &'a Field {
        match &self.root {
            Root::Field(_, slot) => world.registry().field(*slot),
            Root::Cell(_) => &world.map().field,
            Root::Message(message, index) => &message.spec().fields[*index],
        }
    }

    fn read(&self, world: &World) -> Result<Value> {
        descend(&self.read_root(world)?, &self.path, self.is_free_form(world)).cloned()
    }

    /// Puts a new value here, which displaces the parts that Lua holds of the old.
    pub fn write(&self, game: &mut Game, value: Value) -> Result<()> {
        self.write_from(game, value, self.path.len())
    }

    /// Changes the list that is here, as `table.insert` does: only its items can be displaced.
    pub fn rearrange(&self, game: &mut Game, items: Value) -> Result<()> {
        self.write_from(game, items, self.path.len() + 1)
    }

    fn write_from(&self, game: &mut Game, value: Value, displacing_depth: usize) -> Result<()> {
        let old = self.read_root(game)?;
        let mut new = old.clone();
        replace(&mut new, self.root_field(game), &self.path, value, game)
            .map_err(|error| error.about(self.name(game)))?;
        if self.is_free_form(game) {
            new = self.root_field(game).coerce(new, &**game)?;
        }
        match &self.root {
            Root::Field(object, slot) => game.put(*object, *slot, new.clone())?,
            Root::Cell(place) => game.put_cell(*place, new.clone())?,
            Root::Message(message, index) => message.put(*index, new.clone()),
        }
        if matches!(descend(&old, &self.path, true), Ok(Value::List(_) | Value::Record(_))) {
            for part in game.lua.handles.parts.held.get(&self.key()).into_iter().flatten().filter_map(Weak::upgrade) {
                let path = &part.address.path;
                if path.len() >= displacing_depth
                    && path.starts_with(&self.path)
                    && let Ok(had) = descend(&old, path, true)
                    && descend(&new, path, true).ok() != Some(had)
                {
                    part.displaced.get_or_init(|| had.clone());
                }
            }
        }
        Ok(())
    }

    fn name(&self, world: &World) -> String {
        let root = match &self.root {
            Root::Field(_, slot) => world.registry().slot_name(*slot),
            Root::Cell(_) => "cell".into(),
            Root::Message(message, index) => {
                format!(
                    "{}.{}",
                    message.spec().name,
                    message.spec().fields.get_index(*index).map_or("", |(name, _)| name)
                )
            }
        };
        self.path.iter().fold(root, |name, key| match key {
            Value::Text(entry) => format!("{name}.{entry}"),
            other => format!("{name}[{}]", other.as_int().unwrap_or_default()),
        })
    }
}

/// In a value that is `free_form`, with no declaration, a missing name is nil rather than a mistake.
fn descend<'a>(mut value: &'a Value, path: &[Value], free_form: bool) -> Result<&'a Value> {
    for key in path {
        value = match (value, key) {
            (Value::List(items), Value::Int(position)) => items.get((position - 1) as usize).unwrap_or(&Value::Nil),
            (_, Value::Text(name)) if free_form => value.entry(name),
            (Value::Record(entries), Value::Text(name)) => match entries.iter().find(|(other, _)| other == &**name) {
                Some((_, entry)) => entry,
                None => return Err(Error::unknown("field", name, entries.iter().map(|(name, _)| name))),
            },
            // `ipairs` and `#` look for a first item in whatever they are given.
            (Value::Record(_), Value::Int(_)) => &Value::Nil,
            (Value::List(_), _) => return Err(key.is_not("a position in the list")),
            (Value::Nil, _) => fail!("this part of a list has been removed"),
            _ => return Err(key.is_not("a field's name")),
        };
    }
    Ok(value)
}

/// Checks `value` against the field at the end of `path`, and puts it there in `held`.
fn replace(held: &mut Value, field: &Field, path: &[Value], value: Value, world: &World) -> Result<()> {
    let [key, rest @ ..] = path else {
        *held = field.coerce(value, world)?;
        return Ok(());
    };
    let is_record = held.as_entries().is_some() && matches!(field.kind, Kind::Record(_) | Kind::Any);
    match (&field.kind, &mut *held, key) {
        (Kind::Flags(_), _, Value::Text(flag)) => {
            *held = field.coerce_over(Value::Nil.with(flag, value), held, world)?
        }
        (kind, _, Value::Text(name)) if is_record => {
            let mut entry = held.entry(name).clone();
            replace(&mut entry, if *kind == Kind::Any { field } else { field.inner(name)? }, rest, value, world)?;
            *held = std::mem::take(held).with(name, entry);
        }
        (kind, Value::List(items), &Value::Int(position)) => {
            let (items, item) = (Arc::make_mut(items), if let Kind::List(item) = kind { item } else { field });
            let (index, length, removing) = ((position - 1) as usize, items.len(), rest.is_empty() && value.is_nil());
            match (index < length, removing) {
                (true, false) => replace(&mut items[index], item, rest, value, world)?,
                (true, true) if index + 1 == length => drop(items.pop()),
                (false, false) if index == length && rest.is_empty() => items.push(item.coerce(value, world)?),
                _ => fail!("a list has no gaps, and this one has {length} items; use `table.insert` or `table.remove`"),
            }
        }
        (_, Value::List(_), _) => return Err(key.is_not("a position in the list")),
        _ => return Err(key.is_not("a field's name")),
    }
    Ok(())
}
