//! Follows one step of a path such as `liege.home.soldiers`, for Lua, queries and screens alike.

use super::Viewer;
use crate::{Error, Field, Kind, Known, Name, ObjectId, Place, Result, SlotRef, Value, World, declare::Member};

impl World {
    /// `value.name`. A path through nil gives nil, as does what `viewer` may not learn.
    pub(crate) fn member(&self, value: &Value, name: &str, viewer: Option<&Viewer>) -> Result<Value> {
        match value {
            Value::Nil => Ok(Value::Nil),
            &Value::Object(object) => Ok(match name {
                "id" => self.id(object).clone().into(),
                "template" => self.template(object).into(),
                _ => match self.registry.member(name)? {
                    Member::Field(slot) => self.value_for(object, slot, viewer),
                    Member::Logic(logic) => {
                        let told = viewer.is_none_or(|viewer| viewer.may_read(self, object, Known::Seen));
                        (told && self.has_member(object, Member::Logic(logic)))
                            .then_some(Value::Logic(object, logic))
                            .into()
                    }
                },
            }),
            &Value::Logic(object, _) if name == "object" => Ok(object.into()),
            &Value::Logic(object, logic) => Ok(self.value_for(object, self.registry.logic(logic).slot(name)?, viewer)),
            &Value::Place(place) => self.place_member(place, name, viewer),
            Value::Record(entries) => match entries.iter().find(|(other, _)| other == name) {
                Some((_, entry)) => Ok(entry.clone()),
                None => Err(Error::unknown("field", name, entries.iter().map(|(name, _)| name))),
            },
            other => Err(other.is_not(format_args!("something with a `{name}`"))),
        }
    }

    pub(crate) fn follow(&self, mut value: Value, path: &[Name], viewer: Option<&Viewer>) -> Result<Value> {
        for name in path {
            value = self.member(&value, name, viewer)?;
        }
        Ok(value)
    }

    pub(crate) fn value_for(&self, object: ObjectId, slot: SlotRef, viewer: Option<&Viewer>) -> Value {
        let Some(value) = self.value(object, slot) else { return Value::Nil };
        match viewer {
            None => value.clone(),
            Some(viewer) => censor(value, self.registry.field(slot), &|known| viewer.may_read(self, object, known)),
        }
    }

    fn place_member(&self, place: Place, name: &str, viewer: Option<&Viewer>) -> Result<Value> {
        Ok(match name {
            "x" => place.x.into(),
            "y" => place.y.into(),
            "layer" => self.map.layer(place.layer).name.clone().into(),
            _ => {
                self.map.field.inner(name).map_err(|_| Error::unknown("field of a place", name, self.place_names()))?;
                let cell = self.map.cell(place).filter(|_| viewer.is_none_or(|viewer| viewer.may_see(self, place)));
                cell.map(|cell| cell.entry(name).clone()).into()
            }
        })
    }

    fn place_names(&self) -> impl Iterator<Item = &str> {
        let Kind::Record(fields) = &self.map.field.kind else { unreachable!("a cell is a record") };
        fields.keys().map(Name::as_str).chain(["x", "y", "layer"])
    }

    /// Checks a path's spelling against the declarations, so that a mistake shows even where the path
    /// meets nil, or a query has no rows. `from` is the field that it starts at; `None` is any object.
    pub(crate) fn check_path(&self, from: Option<&Field>, path: &[Name]) -> Result<()> {
        let [name, rest @ ..] = path else { return Ok(()) };
        match (from.map_or(&Kind::Object, |field| &field.kind), name.as_str()) {
            (Kind::Object, "id") | (Kind::Cell, "x" | "y" | "layer") => check_end(name, rest),
            (Kind::Object, "template") => self.check_path(None, rest),
            (Kind::Object, _) => match (self.registry.member(name)?, rest) {
                (Member::Field(slot), _) => self.check_path(Some(self.registry.field(slot)), rest),
                (Member::Logic(_), []) => Ok(()),
                (Member::Logic(_), [field, rest @ ..]) if field == "object" => self.check_path(None, rest),
                (Member::Logic(logic), [field, rest @ ..]) => {
                    self.check_path(Some(self.registry.field(self.registry.logic(logic).slot(field)?)), rest)
                }
            },
            (Kind::Cell, _) => self.check_path(Some(&self.map.field), path),
            (Kind::Record(fields), _) => match fields.get(name) {
                Some(field) => self.check_path(Some(field), rest),
                None => Err(Error::unknown("field", name, fields.keys())),
            },
            (Kind::Flags(flags), _) if flags.contains(name) => check_end(name, rest),
            (Kind::Flags(flags), _) => Err(Error::unknown("flag", name, flags)),
            (Kind::Any, _) => Ok(()),
            _ => check_end("the field before it", path),
        }
    }
}

fn check_end(name: &str, rest: &[Name]) -> Result<()> {
    rest.first()
        .map_or(Ok(()), |next| Err(Error::new(format_args!("`{next}` cannot follow {name}, which has no fields"))))
}

/// The value with nil wherever its declaration is not `allowed`. Inside a record that may be read,
/// only `known = "never"` hides an entry.
fn censor(value: &Value, field: &Field, allowed: &dyn Fn(Known) -> bool) -> Value {
    let inside = |known| known != Known::Never;
    match (&field.kind, value) {
        _ if !allowed(field.known) => Value::Nil,
        (Kind::Record(fields), Value::Record(entries)) => Value::record(
            entries
                .iter()
                .zip(fields.values())
                .map(|((name, entry), field)| (name.clone(), censor(entry, field, &inside))),
        ),
        (Kind::List(item), Value::List(items)) => Value::list(items.iter().map(|entry| censor(entry, item, &inside))),
        _ => value.clone(),
    }
}

impl Field {
    /// A record's field.
    pub fn inner(&self, name: &str) -> Result<&Field> {
        let Kind::Record(fields) = &self.kind else { crate::fail!("only a record has fields such as `{name}`") };
        fields.get(name).ok_or_else(|| Error::unknown("field", name, fields.keys()))
    }
}
