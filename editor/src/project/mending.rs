//! Deletes and renames objects, and mends whatever points at them.

use std::{collections::HashSet, sync::Arc};

use gloaming_engine::{Name, Names, ObjectId, Result, Role, SlotRef, Tiles, Value, fail, record};

use super::{Body, Project};
use crate::edit::{Subject, redirected, references};

/// All that leans on some objects.
#[derive(Clone)]
pub(crate) struct Dependants {
    /// Those made from them, and from those.
    pub offspring: Vec<Name>,
    /// Other objects, each with the field that names one of them.
    pub fields: Vec<(Name, SlotRef)>,
    /// The cells that have one of them as terrain or area.
    pub cells: usize,
    /// The mod's Lua files that have one of their ids in quotes, which cannot be mended.
    pub scripts: Vec<String>,
}

impl Dependants {
    pub fn is_empty(&self) -> bool {
        self.offspring.is_empty() && self.fields.is_empty() && self.cells == 0 && self.scripts.is_empty()
    }
}

impl Project {
    fn everything(&self) -> impl Iterator<Item = ObjectId> {
        self.draft.templates().chain(self.draft.objects())
    }

    fn with_offspring(&self, ids: &[Name]) -> HashSet<Name> {
        let given: HashSet<_> = ids.iter().filter_map(|id| self.draft.find(id)).collect();
        let descends = |&object: &ObjectId| {
            std::iter::successors(Some(object), |&object| self.draft.template(object)).any(|each| given.contains(&each))
        };
        self.everything().filter(descends).map(|object| self.draft.id(object).clone()).collect()
    }

    /// The fields that name one of `ids` by their object's own entries, rather than by its template's.
    fn pointing_at(&self, ids: &HashSet<Name>) -> Vec<(Name, SlotRef)> {
        let (world, mut found) = (&self.draft, Vec::new());
        for object in self.everything() {
            let mut slots = Vec::new();
            references(world, object, &mut |slot, target| {
                if target.as_object().is_some_and(|target| ids.contains(world.id(target))) && !slots.contains(&slot) {
                    slots.push(slot);
                }
            });
            slots.retain(|&slot| world.giver(object, slot, &[]).is_some_and(|giver| giver.object == object));
            found.extend(slots.into_iter().map(|slot| (world.id(object).clone(), slot)));
        }
        found
    }

    pub(crate) fn scripts_naming(&self, is_one: &dyn Fn(&str) -> bool) -> Vec<String> {
        let names_one = |path: &&str| self.text(path).is_ok_and(|text| text.split(['"', '\'']).skip(1).any(is_one));
        self.paths().filter(|path| path.ends_with(".lua")).filter(names_one).map(Into::into).collect()
    }

    pub(crate) fn dependants(&self, ids: &[Name]) -> Dependants {
        let (all, given) = (self.with_offspring(ids), HashSet::<_>::from_iter(ids));
        let mut cells = 0;
        for tiles in self.draft.layers().values() {
            let is_one = Vec::from_iter(tiles.classes.iter().map(|class| all.contains(class)));
            let sheets = tiles
                .sheets
                .iter()
                .filter(|sheet| matches!(sheet.role, Role::Terrain | Role::Area) && is_one.contains(&true));
            cells += sheets.flat_map(|sheet| sheet.tiles()).filter(|&(.., tile)| is_one[tile as usize - 1]).count();
        }
        let ids = self.everything().map(|object| self.draft.id(object));
        Dependants {
            offspring: ids.filter(|id| all.contains(*id) && !given.contains(id)).cloned().collect(),
            fields: self.pointing_at(&all).into_iter().filter(|(id, _)| !all.contains(id)).collect(),
            cells,
            scripts: self.scripts_naming(&|id| all.contains(id)),
        }
    }

    /// The entries with which no field names one of `ids` any more, but what `new_id` gives instead.
    fn mended(&self, ids: &HashSet<Name>, new_id: &dyn Fn(&Name) -> Option<Name>) -> Result<Names<Option<Value>>> {
        let assignment = |(id, slot): (Name, SlotRef)| {
            let value = redirected(&self.draft, self.draft.read(self.draft.named(&id)?, slot)?, new_id);
            Ok((id, slot, value))
        };
        self.entries_with(self.pointing_at(ids).into_iter().map(assignment).collect::<Result<_>>()?)
    }

    pub(super) fn delete_and_mend(&mut self, ids: &[Name]) -> Result<()> {
        let doomed = self.with_offspring(ids);
        let mut entries = self.mended(&doomed, &|id| (!doomed.contains(id)).then(|| id.clone()))?;
        for object in self.everything().filter(|&object| doomed.contains(self.draft.id(object))) {
            let own = usize::from(self.own_entry(object).is_some());
            let is_earlier_mods = self.draft.entries(object).filter(|(giver, _)| !giver.is_tile).count() > own;
            entries.insert(self.draft.id(object).clone(), is_earlier_mods.then_some(Value::Nil));
        }
        self.redirect_tiles(|layer, class, role, [x, y]| {
            let places_one = role == Role::Objects && doomed.contains(&Tiles::object_id(class, x, y, layer));
            (!places_one && !doomed.contains(class)).then(|| class.clone())
        });
        self.keeping_templates(|project| project.put_entries(entries))
    }

    /// A template that does not say so is one only while something is made from it. It stays one after `change`.
    pub(super) fn keeping_templates(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut templates = Vec::from_iter(self.draft.templates().map(|template| self.draft.id(template).clone()));
        change(self)?;
        self.derive();
        templates.retain(|id| self.draft.find(id).is_some_and(|object| !self.draft.is_template(object)));
        self.change_entries(&templates, |_, _, entry| entry.with("abstract", true))
    }

    /// Deletes the objects of the tiles that `goes` picks by their class and cell.
    pub(super) fn delete_tile_objects(&mut self, layer: &str, goes: &dyn Fn(&Name, [i32; 2]) -> bool) -> Result<()> {
        let placed = self.draft.layers().get(layer).into_iter().flat_map(Tiles::objects);
        let ids = placed
            .filter(|&(class, x, y)| goes(class, [x, y]))
            .map(|(class, x, y)| Tiles::object_id(class, x, y, layer));
        match Vec::from_iter(ids) {
            ids if ids.is_empty() => Ok(()),
            ids => self.delete_and_mend(&ids),
        }
    }

    pub(super) fn rename(&mut self, from: &Name, to: &Name) -> Result<()> {
        let (world, object) = (&self.draft, self.draft.named(from)?);
        if !self.is_own(object) {
            fail!("`{from}` has its id from an earlier mod or from its tile");
        } else if to.trim().is_empty() {
            fail!("an id cannot be empty");
        } else if self.is_taken(to) {
            fail!("the id `{to}` is taken");
        }
        // An object that a tile places is named after its template.
        let mut renamed = Names::from_iter([(from.clone(), to.clone())]);
        for (layer, tiles) in world.layers() {
            let placed = tiles.objects().filter(|(template, ..)| *template == from);
            renamed.extend(
                placed.map(|(_, x, y)| (Tiles::object_id(from, x, y, layer), Tiles::object_id(to, x, y, layer))),
            );
        }
        let new_id = |id: &Name| Some(renamed.get(id).unwrap_or(id).clone());
        let mut entries = self.mended(&renamed.keys().cloned().collect(), &new_id)?;
        for child in self.everything() {
            if let Some(own) = self.own_entry(child).filter(|own| own.entry("template").as_str() == Some(from)) {
                let entry = entries.entry(world.id(child).clone()).or_insert_with(|| Some(own.clone()));
                *entry = Some(entry.take().unwrap_or_else(|| record! {}).with("template", to.clone()));
            }
        }
        self.rename_class(from, to);
        self.put_entries(entries)?;
        for document in self.documents.values_mut() {
            let has_one = matches!(&document.body, Body::Objects { now, .. } if now.iter().any(|entry| renamed.contains_key(&entry.0)));
            let Some(Body::Objects { now, renamed: formerly, .. }) = has_one.then(|| &mut Arc::make_mut(document).body)
            else {
                continue;
            };
            for entry in Arc::make_mut(now).iter_mut().filter(|entry| renamed.contains_key(&entry.0)) {
                let (new, first) =
                    (renamed[&entry.0].clone(), formerly.swap_remove(&entry.0).unwrap_or(entry.0.clone()));
                formerly.extend((first != new).then(|| (new.clone(), first)));
                *entry = Arc::new((new, entry.1.clone()));
            }
        }
        Ok(())
    }
}
