//! Writes a field's new value into an entry, saying no more than what has changed.

use gloaming_engine::{Field, Kind, Name, Names, ObjectId, Result, SlotRef, Value, World, record, spec};

use super::Project;
use crate::edit::{Assignment, as_written, with_in};

impl Project {
    /// The entries that would give these values. An object that has them already is left out.
    pub(super) fn entries_with(&self, assignments: Vec<Assignment>) -> Result<Names<Option<Value>>> {
        let (world, mut entries) = (&self.draft, Names::<(ObjectId, Value)>::default());
        for (id, slot, now) in assignments {
            let object = world.named(&id)?;
            let was = world.plain(world.read(object, slot)?);
            if was != now {
                let own = || (object, self.own_entry(object).cloned().unwrap_or_else(|| record! {}));
                let (_, entry) = entries.entry(id).or_insert_with(own);
                let path =
                    spec::path_of(world.registry(), entry, slot).unwrap_or_else(|| usual_path(world, object, slot));
                let value = written(world, world.registry().field(slot), entry.get_in(&path), &was, &now);
                *entry = with_in(std::mem::take(entry), &path, Some(value));
            }
        }
        Ok(entries.into_iter().map(|(id, (object, entry))| (id, self.tidied(object, entry))).collect())
    }

    pub(super) fn revert(&mut self, objects: &[Name], field: &str, inner: &[Name]) -> Result<()> {
        let slot = self.draft.registry().slot_named(field)?;
        self.change_entries(objects, |project, object, mut entry| {
            let paths = spec::fields(project.draft.registry(), &entry).into_iter().filter(|(_, other)| *other == slot);
            for (path, _) in paths {
                let mut path = [&path, inner].concat();
                // The records that this leaves empty go too.
                while entry.get_in(&path).is_some() {
                    entry = with_in(entry, &path, None);
                    path.pop();
                    let gives_logic =
                        matches!(&path[..], [key, logic] if key == "logics" && !project.inherits(object, logic));
                    if path.is_empty() || gives_logic || entry.get_in(&path) != Some(&record! {}) {
                        break;
                    }
                }
            }
            entry
        })
    }

    /// Whether the object would have the Logic if the edited mod's entry did not name it.
    fn inherits(&self, object: ObjectId, logic: &str) -> bool {
        let mut earlier =
            self.draft.entries(object).rev().skip(1).filter_map(|(_, entry)| entry.entry("logics").get(logic));
        let from_template = || self.draft.template(object).is_some_and(|of| self.draft.has(of, logic).unwrap_or(false));
        earlier.next().map_or_else(from_template, |values| !values.is_nil())
    }
}

/// Under the first of its Logics that has the field, or beside them for the engine's own semantics.
fn usual_path(world: &World, object: ObjectId, slot: SlotRef) -> Vec<Name> {
    let mut logics = world.logics_of(object).iter().map(|&logic| world.registry().logic(logic));
    let under_logic = logics.find_map(|logic| {
        let (name, _) = logic.fields.iter().find(|(_, other)| **other == slot)?;
        Some(vec!["logics".into(), logic.name.clone(), name.clone()])
    });
    match under_logic.filter(|_| !SlotRef::UNIVERSAL.contains(&slot)) {
        Some(path) => path,
        None if slot == SlotRef::LOCATION => vec!["at".into()],
        None => vec![world.registry().slot_name(slot).into()],
    }
}

/// What a file that says `own`, and so makes the field `was`, should say to make it `now`.
fn written(world: &World, field: &Field, own: Option<&Value>, was: &Value, now: &Value) -> Value {
    let own_record = own.filter(|own| matches!(own, Value::Record(_)));
    let changed = || now.as_entries().unwrap_or_default().iter().filter(|(name, value)| value != was.entry(name));
    match &field.kind {
        Kind::Record(fields) => {
            changed().fold(own_record.cloned().unwrap_or_else(|| record! {}), |record, (name, value)| {
                let Some(inner) = fields.get(name) else { return record };
                let key = inner.was.as_ref().filter(|former| record.get(former).is_some()).unwrap_or(name);
                let value = written(world, inner, record.get(key), was.entry(name), value);
                record.with(key, value)
            })
        }
        Kind::Flags(flags) => match own_record {
            Some(own) => changed().fold(own.clone(), |record, (flag, on)| record.with(flag, on.clone())),
            None => Value::list(flags.iter().filter(|flag| now.entry(flag).is_truthy()).cloned()),
        },
        Kind::List(item) => {
            let [was, now] = [was, now].map(|list| list.as_items().unwrap_or_default());
            let own = own.and_then(Value::as_items).filter(|own| own.len() == was.len());
            let fresh = world.plain(&world.initial(item).unwrap_or_default());
            Value::list(now.iter().enumerate().map(|(index, value)| match own {
                Some(own) if was.get(index) == Some(value) => own[index].clone(),
                Some(own) if let Some(moved) = was.iter().position(|other| other == value) => own[moved].clone(),
                Some(own) if was.len() == now.len() => written(world, item, Some(&own[index]), &was[index], value),
                _ => written(world, item, None, &fresh, value),
            }))
        }
        Kind::Cell => as_written(now.clone()),
        _ => now.clone(),
    }
}
