//! A record or list inside a field, as Lua holds it: an address, so that writes go through to the field.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{Error, Field, Kind, Message, ObjectId, Place, Result, SlotRef, Value, World, fail};

#[derive(Clone)]
pub(super) enum Root {
    Field(ObjectId, SlotRef),
    Cell(Place),
    Message(Message, usize),
}

#[derive(Clone)]
pub(super) struct Part {
    root: Root,
    /// Names of records' entries, and positions from 1 in lists.
    path: SmallVec<[Value; 2]>,
}

impl From<Root> for Part {
    fn from(root: Root) -> Self {
        Self { root, path: SmallVec::new() }
    }
}

impl Part {
    pub fn child(&self, key: Value) -> Self {
        let mut child = self.clone();
        child.path.push(key);
        child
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

    pub fn read(&self, world: &World) -> Result<Value> {
        let (root, free_form) = (self.read_root(world)?, self.root_field(world).kind == Kind::Any);
        let mut value = &root;
        for key in &self.path {
            value = match (value, key) {
                (Value::List(items), Value::Int(position)) => items.get((position - 1) as usize).unwrap_or(&Value::Nil),
                (_, Value::Text(name)) if free_form => value.entry(name),
                (Value::Record(entries), Value::Text(name)) => match entries.iter().find(|(other, _)| other == &**name)
                {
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
        Ok(value.clone())
    }

    pub fn write(&self, world: &mut World, value: Value) -> Result<()> {
        let mut root = self.read_root(world)?;
        replace(&mut root, self.root_field(world), &self.path, value, world)
            .map_err(|error| error.about(self.name(world)))?;
        match &self.root {
            Root::Field(object, slot) => world.put(*object, *slot, root),
            Root::Cell(place) => world.put_cell(*place, root),
            Root::Message(message, index) => {
                message.put(*index, root);
                Ok(())
            }
        }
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
