//! Reads and writes one field of one object.

use super::{Change, storage::Slot};
use crate::{
    Changer, Direction, Error, Field, FromValue, Key, Kind, LogicId, ObjectId, Place, Result, SlotRef, Value, World,
    declare::Unchecked,
};

impl World {
    /// `None` if the object is gone, or lacks the field's Logic or semantic.
    #[inline]
    pub fn value(&self, object: ObjectId, slot: SlotRef) -> Option<&Value> {
        self.storage.slot(object, slot).map(|slot| &slot.value)
    }

    #[inline(always)]
    pub fn read(&self, object: ObjectId, slot: SlotRef) -> Result<&Value> {
        self.value(object, slot).ok_or_else(|| self.lacks(object, slot))
    }

    #[cold]
    fn lacks(&self, object: ObjectId, slot: SlotRef) -> Error {
        if !self.exists(object) {
            return self.gone(object);
        }
        let store = &self.registry.stores[slot.store.0 as usize].name;
        Error::new(format_args!("the object {} has no `{store}`", self.describe(object)))
    }

    /// Checks the value against the field's declaration, and writes it through the journal.
    #[inline]
    pub fn write(&mut self, object: ObjectId, slot: SlotRef, value: Value) -> Result<()> {
        match self.registry.field(slot).coerce(value, self) {
            Ok(value) => self.put(object, slot, value),
            Err(error) => Err(error.about(self.registry.slot_name(slot))),
        }
    }

    /// `write` for a number, which is most of what Lua writes, without making a `Value` to check it.
    #[inline(always)]
    pub(crate) fn write_number(&mut self, object: ObjectId, slot: SlotRef, number: f64) -> Result<()> {
        let field = self.registry.field(slot);
        match field.kind {
            Kind::Number if number.is_finite() && field.is_in_range(number) => {
                self.put(object, slot, Value::Number(number + 0.0))
            }
            _ => self.write(object, slot, Value::from_f64(number)),
        }
    }

    /// Like `write`, but a record keeps the entries that `value` leaves out.
    pub(crate) fn merge(&mut self, object: ObjectId, slot: SlotRef, value: Value) -> Result<()> {
        let merged = self.registry.field(slot).coerce_over(value, self.read(object, slot)?, self);
        self.put(object, slot, merged.map_err(|error| error.about(self.registry.slot_name(slot)))?)
    }

    /// Writes a value that has been checked.
    #[inline(always)]
    pub(crate) fn put(&mut self, object: ObjectId, slot: SlotRef, value: Value) -> Result<()> {
        if !self.registry.stores[slot.store.0 as usize].redeclared.is_empty() {
            self.check_redeclared(object, slot, &value)?;
        }
        let (step, author) = (self.journal.current, self.author);
        let change = |value| Change::Field(object, slot, Slot { value, step, author });
        match (self.read(object, slot)?, &value) {
            (Value::Number(old), Value::Number(new)) if old != new => self.change(change(value)),
            (old, new) if old == new => {}
            (old @ (Value::List(_) | Value::Record(_)), _) => self.change_large(change(value), old.size(usize::MAX, 0)),
            _ => self.change(change(value)),
        }
        Ok(())
    }

    #[cold]
    fn check_redeclared(&self, object: ObjectId, slot: SlotRef, value: &Value) -> Result<()> {
        let store = &self.registry.stores[slot.store.0 as usize];
        let mut held = store.redeclared.iter().filter(|(logic, _)| self.logics_of(object).contains(logic));
        held.try_for_each(|(_, field)| field.coerce(value.clone(), &Unchecked(self)).map(drop))
            .map_err(|error| error.about(&store.name))
    }

    /// Gives `to` the value of each field that `from` has too.
    pub(crate) fn copy_fields(&mut self, from: ObjectId, to: ObjectId) -> Result<()> {
        for store in self.stores_of(self.find_identity(to)) {
            for (index, slot) in self.storage.row(from, store).cloned().into_iter().flatten().enumerate() {
                self.put(to, SlotRef { store, index: index as u16 }, slot.value)?;
            }
        }
        Ok(())
    }

    /// Who last changed the field; `None` if it is as the game began.
    pub fn last_author(&self, object: ObjectId, slot: SlotRef) -> Option<Changer> {
        let Slot { author, step, .. } = self.storage.slot(object, slot)?;
        author.map(Changer::Handler).or((*step != 0).then_some(Changer::Outside))
    }

    /// Carries that over from another copy of the game.
    pub(crate) fn credit(&mut self, object: ObjectId, slot: SlotRef, changer: Changer) {
        match (self.storage.slot_mut(object, slot), changer) {
            (None, _) => {}
            (Some(slot), Changer::Handler(author)) => slot.author = Some(author),
            // No step ever has this serial.
            (Some(slot), Changer::Outside) => slot.step = u32::MAX,
        }
    }

    /// The value that a field starts with, or a new item of a list.
    pub fn initial(&self, field: &Field) -> Result<Value> {
        field.initial(&Unchecked(self))
    }

    pub fn slot<T>(&self, key: &Key<T>) -> Result<SlotRef> {
        match key.logic {
            Some(logic) => self.registry.logic(self.registry.logic_named(logic)?).slot(key.name),
            None => self.registry.semantic_named(key.name),
        }
    }

    pub fn get<T: FromValue>(&self, object: ObjectId, key: Key<T>) -> Result<T> {
        T::from_value(self.read(object, self.slot(&key)?)?).map_err(|error| error.about(key.name))
    }

    pub fn set<T: Into<Value>>(&mut self, object: ObjectId, key: Key<T>, value: T) -> Result<()> {
        self.write(object, self.slot(&key)?, value.into())
    }

    /// A semantic that the loaded mods need not have registered, or nil.
    pub fn semantic(&self, object: ObjectId, name: &str) -> &Value {
        self.registry.semantic(name).and_then(|slot| self.value(object, slot)).unwrap_or(&Value::Nil)
    }

    pub fn name(&self, object: ObjectId) -> &str {
        self.value(object, SlotRef::NAME).and_then(Value::as_str).unwrap_or_default()
    }

    /// Its name, unless that is just its template's.
    pub fn own_name(&self, object: ObjectId) -> &str {
        let is_own = |name: &&str| self.template(object).is_none_or(|template| self.name(template) != *name);
        Some(self.name(object)).filter(is_own).unwrap_or_default()
    }

    pub fn location(&self, object: ObjectId) -> Option<Place> {
        self.value(object, SlotRef::LOCATION)?.as_place()
    }

    pub fn facing(&self, object: ObjectId) -> Direction {
        if let Some(Value::Direction(facing)) = self.value(object, SlotRef::FACING) { *facing } else { Direction::N }
    }

    /// All of a Logic's fields as a record.
    pub fn fields(&self, object: ObjectId, logic: LogicId) -> Value {
        let value = |slot| self.value(object, slot).cloned().unwrap_or_default();
        Value::record(self.registry.logic(logic).fields.iter().map(|(name, &slot)| (name.clone(), value(slot))))
    }

    /// The value as text: an object is its id, and a list or record is JSON.
    pub fn text_of(&self, value: &Value) -> String {
        match self.plain(value) {
            Value::Nil => String::new(),
            Value::Text(text) => text.to_string(),
            Value::Number(number) => number.to_string(),
            other => serde_json::to_string(&other).expect("a plain value is JSON"),
        }
    }

    /// The value as files and front ends know it: an object is its id, and a place is `[x, y, layer]`.
    pub fn plain(&self, value: &Value) -> Value {
        match value {
            Value::Place(place) => {
                Value::list([place.x.into(), place.y.into(), Value::from(self.map.layer(place.layer).name.clone())])
            }
            Value::Direction(direction) => direction.name().into(),
            Value::Object(object) => self.id(*object).clone().into(),
            Value::Logic(object, logic) => self.plain(&self.fields(*object, *logic)),
            Value::List(items) => Value::list(items.iter().map(|item| self.plain(item))),
            Value::Record(entries) => {
                Value::record(entries.iter().map(|(name, item)| (name.clone(), self.plain(item))))
            }
            other => other.clone(),
        }
    }
}
