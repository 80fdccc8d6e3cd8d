//! Changes the edited mod's entries for objects.

use std::{collections::HashSet, sync::Arc};

use gloaming_engine::{Name, Names, ObjectId, Result, Role, Value, World, fail, record, spec};

use super::{Body, Project};
use crate::{
    SourceEdit, Stroke,
    edit::{Assignment, Subject, with_in},
};

/// Where an entry goes if none like it is in any file yet.
const NEW_OBJECTS: &str = "objects/objects.ron";
const CHANGES: &str = "objects/changes.ron";

impl Project {
    /// The edited mod's entry for the object, if it has one.
    pub(crate) fn own_entry(&self, object: ObjectId) -> Option<&Value> {
        let is_own = |giver: &gloaming_engine::Giver| !giver.is_tile && giver.mod_name == self.edited().manifest.name;
        self.draft.entries(object).find(|(giver, _)| is_own(giver)).map(|(_, entry)| entry)
    }

    /// Whether the object comes from the edited mod's entry alone, and from no tile or earlier mod.
    pub(crate) fn is_own(&self, object: ObjectId) -> bool {
        self.own_entry(object).is_some() && self.draft.entries(object).count() == 1
    }

    /// Sets each entry, or takes it out. New ones go at the end of a file.
    pub(super) fn put_entries(&mut self, mut entries: Names<Option<Value>>) -> Result<()> {
        for document in self.documents.values_mut() {
            let is_touched = matches!(&document.body, Body::Objects { now, .. } if now.iter().any(|entry| entries.contains_key(&entry.0)));
            let Some(Body::Objects { now, .. }) = is_touched.then(|| &mut Arc::make_mut(document).body) else {
                continue;
            };
            Arc::make_mut(now).retain_mut(|entry| match entries.swap_remove(&entry.0) {
                Some(Some(new)) => {
                    // A list of Logics stays a list while it can.
                    let has_same_logics = new
                        .get("logics")
                        .is_some_and(|logics| logics == spec::with_logics_by_name(&entry.1).entry("logics"));
                    let new = if has_same_logics { new.with("logics", entry.1.entry("logics").clone()) } else { new };
                    if new != entry.1 {
                        *entry = Arc::new((entry.0.clone(), new));
                    }
                    true
                }
                Some(None) => false,
                None => true,
            });
        }
        for (id, entry) in entries.into_iter().filter_map(|(id, entry)| Some((id, entry?))) {
            let path = self.file_for(&id, &entry);
            if !self.documents.contains_key(&path) {
                self.write_text(&path, "{}\n")?;
            }
            if let Some(Body::Objects { now, .. }) =
                self.documents.get_mut(&path).map(|document| &mut Arc::make_mut(document).body)
            {
                Arc::make_mut(now).push(Arc::new((id, entry)));
            }
        }
        Ok(())
    }

    /// A new object goes with the last that has the same template, or else the same first Logic.
    fn file_for(&self, id: &str, entry: &Value) -> String {
        if self.draft.find(id).is_some() {
            return CHANGES.into();
        }
        let kind = |entry: &Value| {
            let first_logic = || Some(entry.entry("logics").as_entries()?.first()?.0.clone().into());
            entry.get("template").cloned().or_else(first_logic)
        };
        let wanted = kind(entry);
        let has_its_like = |body: &Body| matches!(body, Body::Objects { now, .. } if now.iter().rev().any(|other| kind(&other.1) == wanted));
        let found = self.documents.iter().rfind(|(_, document)| wanted.is_some() && has_its_like(&document.body));
        found.map_or(NEW_OBJECTS, |(path, _)| path).into()
    }

    /// Changes each object's entry, starting one if it has none.
    pub(super) fn change_entries(
        &mut self,
        objects: &[Name],
        change: impl Fn(&Self, ObjectId, Value) -> Value,
    ) -> Result<()> {
        let mut entries = Names::default();
        for id in objects {
            let object = self.draft.named(id)?;
            let entry = change(self, object, self.own_entry(object).cloned().unwrap_or_else(|| record! {}));
            entries.insert(id.clone(), self.tidied(object, entry));
        }
        self.put_entries(entries)?;
        self.derive();
        Ok(())
    }

    /// With `logics` last, and nothing at all in place of an empty change to what is there anyway.
    pub(super) fn tidied(&self, object: ObjectId, mut entry: Value) -> Option<Value> {
        let (was, logics) = (self.own_entry(object).unwrap_or(&Value::Nil), entry.get("logics").cloned());
        let is_last = |entry: &Value| entry.as_entries().and_then(<[_]>::last).is_some_and(|last| last.0 == "logics");
        if let Some(logics) = logics.filter(|logics| logics != was.entry("logics") || is_last(was)) {
            let is_empty = logics.as_items().is_some_and(<[_]>::is_empty);
            if is_empty || is_last(was) || was.get("logics").is_none() {
                entry = with_in(entry, &["logics".into()], None);
                entry = if is_empty { entry } else { entry.with("logics", logics) };
            }
        }
        (entry != record! {} || self.is_own(object)).then_some(entry)
    }

    fn set_logic(&mut self, objects: &[Name], logic: &Name, values: Option<Value>) -> Result<()> {
        let path = ["logics".into(), logic.clone()];
        // It goes to the end, after any Logic that needs it.
        self.change_entries(objects, |_, _, entry| with_in(with_in(entry, &path, None), &path, values.clone()))
    }

    /// Those of `objects` that have the Logic, or lack it.
    fn still(&self, objects: &[Name], logic: &Name, have: bool) -> Vec<Name> {
        let has = |id: &Name| self.draft.find(id).is_some_and(|object| self.draft.has(object, logic).unwrap_or(false));
        objects.iter().filter(|id| has(id) == have).cloned().collect()
    }

    fn raise_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()> {
        let order_of =
            |project: &Self, id: &Name| project.draft.find(id).map(|object| logic_names(&project.draft, object));
        let mut wanted = Names::default();
        for (id, mut order) in objects.iter().filter_map(|id| Some((id, order_of(self, id)?))) {
            if let Some(position @ 1..) = order.iter().position(|other| other == logic) {
                order.swap(position - 1, position);
                wanted.insert(id.clone(), order);
            }
        }
        let key = [spec::LOGIC_ORDER.into()];
        self.change_entries(&Vec::from_iter(wanted.keys().cloned()), |_, _, entry| with_in(entry, &key, None))?;
        // An order that comes about by itself is not written down.
        wanted.retain(|id, order| order_of(self, id).as_ref() != Some(order));
        self.change_entries(&Vec::from_iter(wanted.keys().cloned()), |project, object, entry| {
            with_in(entry, &key, Some(wanted[project.draft.id(object)].clone().into()))
        })
    }
}

fn logic_names(world: &World, object: ObjectId) -> Vec<Name> {
    world.logics_of(object).iter().map(|&logic| world.registry().logic(logic).name.clone()).collect()
}

impl Subject for Project {
    fn world(&self) -> &World {
        &self.draft
    }

    /// So is one that an entry removes: writing over that would bring an earlier mod's object back.
    fn is_taken(&self, id: &str) -> bool {
        let has_it = |body: &Body| matches!(body, Body::Objects { now, .. } if now.iter().any(|entry| entry.0 == id));
        self.draft.find(id).is_some() || self.documents.values().any(|document| has_it(&document.body))
    }

    fn assign(&mut self, assignments: Vec<Assignment>) -> Result<()> {
        self.put_entries(self.entries_with(assignments)?)?;
        self.derive();
        Ok(())
    }

    fn create(&mut self, entries: Names<Value>) -> Result<()> {
        self.put_entries(entries.into_iter().map(|(id, entry)| (id, Some(entry))).collect())?;
        self.derive();
        Ok(())
    }

    fn delete(&mut self, objects: &[Name]) -> Result<()> {
        self.delete_and_mend(objects)
    }

    fn add_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()> {
        // It may be enough to take back a removal.
        self.set_logic(objects, logic, None)?;
        self.set_logic(&self.still(objects, logic, false), logic, Some(record! {}))
    }

    fn remove_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()> {
        self.set_logic(objects, logic, None)?;
        self.set_logic(&self.still(objects, logic, true), logic, Some(Value::Nil))?;
        // The values of semantics that no Logic binds any more go with it.
        self.change_entries(objects, |project, object, entry| {
            let fields = spec::fields(project.draft.registry(), &entry).into_iter();
            let lost = fields.filter(|(_, slot)| project.draft.value(object, *slot).is_none());
            lost.fold(entry, |entry, (path, _)| with_in(entry, &path, None))
        })
    }

    fn paint(&mut self, stroke: Stroke) -> Result<()> {
        if stroke.role == Role::Objects {
            let cells = HashSet::<_>::from_iter(&stroke.cells);
            self.delete_tile_objects(&stroke.layer, &|class, cell| {
                cells.contains(&cell) && (stroke.erase || *class != stroke.class)
            })?;
        }
        self.paint_tiles(&stroke)?;
        self.derive();
        Ok(())
    }

    fn change_source(&mut self, edit: SourceEdit) -> Result<()> {
        match edit {
            SourceEdit::Revert { objects, field, inner } => self.revert(&objects, &field, &inner),
            SourceEdit::Key { path, .. } if path.is_empty() => fail!("a key needs a name"),
            SourceEdit::Key { objects, path, value } => {
                let change = |project: &mut Self| {
                    project.change_entries(&objects, |_, _, entry| with_in(entry, &path, value.clone()))
                };
                if path == ["template"] { self.keeping_templates(change) } else { change(self) }
            }
            SourceEdit::RaiseLogic { objects, logic } => self.raise_logic(&objects, &logic),
            SourceEdit::Rename { from, to } => self.rename(&from, &to),
            SourceEdit::Layer { name, columns, rows, height, terrain } => {
                self.shape_layer(&name, [columns, rows], height, terrain)
            }
            SourceEdit::Write { path, text } => self.write_text(&path, &text),
            SourceEdit::Manifest { key, value } => self.set_in_manifest(&key, value),
        }
    }

    fn outline_of(&self, object: ObjectId) -> Value {
        let (world, template) = (&self.draft, self.draft.template(object));
        let (own, inherited) =
            (logic_names(world, object), template.map(|of| logic_names(world, of)).unwrap_or_default());
        let added = Vec::from_iter(own.iter().filter(|logic| !inherited.contains(logic)));
        let needed = own.iter().flat_map(|logic| world.registry().find_logic(logic));
        let needed = needed
            .flat_map(|logic| &world.registry().logic(logic).needs)
            .map(|&logic| &world.registry().logic(logic).name);
        let removed = inherited
            .iter()
            .chain(needed)
            .filter(|logic| !own.contains(logic))
            .map(|logic| (logic.clone(), Value::Nil));
        let logics = Names::from_iter(added.iter().map(|&logic| (logic.clone(), record! {})).chain(removed));
        let lineage = std::iter::successors(Some(object), |&object| world.template(object));
        let is_reordered =
            lineage.flat_map(|object| world.entries(object)).any(|(_, entry)| entry.get(spec::LOGIC_ORDER).is_some());
        let keys = [
            ("template", template.map(|template| world.id(template).clone().into())),
            ("abstract", world.is_template(object).then_some(true.into())),
            (spec::LOGIC_ORDER, is_reordered.then(|| own.clone().into())),
            ("logics", (!logics.is_empty()).then(|| Value::record(logics))),
        ];
        Value::record(keys.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }
}
