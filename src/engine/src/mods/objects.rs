//! Builds objects from `objects/*.ron` and from the maps' object tiles.

use rustc_hash::FxHashSet;

use super::tmx::MapFile;
use crate::{Error, File, Game, ModSet, Name, Names, ObjectId, Result, SlotRef, Value, fail, record, world::Identity};

/// The keys of an object's entry that are not semantics.
const STRUCTURE: [&str; 3] = ["template", "abstract", "logics"];

/// What one file says about an object.
struct Part<'a> {
    file: &'a File,
    mod_name: &'a Name,
    spec: Value,
}

impl Part<'_> {
    /// Places an error at a value inside the entry `id`.
    fn blame(&self, id: &str, path: &[&str], error: Error) -> Error {
        error.about(format_args!("object `{id}`")).at(self.file.locate(&[&[id], path].concat()))
    }
}

/// The objects that the mods describe and the world does not have yet. They are made in three passes,
/// so that any of them may refer to any other.
pub(crate) struct Plan<'a> {
    entries: Names<Vec<Part<'a>>>,
    /// Indexes into `entries`, each after its template.
    order: Vec<usize>,
}

impl<'a> Plan<'a> {
    /// Reads the files, claims the ids, and adds the layers that the map lacks.
    pub fn read(mods: &'a ModSet, game: &mut Game) -> Result<Self> {
        let mut entries: Names<Vec<Part>> = Names::default();
        let mut maps = Names::default();
        for each in mods.iter() {
            let mod_name = &each.manifest.name;
            for (_, file) in each.files.of_kind("objects", "ron") {
                let all: Value = file.ron()?;
                let Some(objects) = all.as_entries() else {
                    return Err(all.is_not(r#"objects by id, as in { "gate": (name: "Gate") }"#).at(file.locate(&[])));
                };
                for (id, spec) in objects {
                    let (part, parts) = (
                        Part { file, mod_name, spec: with_logics_by_name(spec) },
                        entries.entry(id.clone()).or_default(),
                    );
                    spec.entries().map_err(|error| part.blame(id, &[], error))?;
                    if let Some(twin) = parts.iter().find(|other| other.mod_name == mod_name) {
                        return Err(part.blame(
                            id,
                            &[],
                            Error::new(format!("this mod has that id in {} too", twin.file.shown)),
                        ));
                    }
                    parts.push(part);
                }
            }
            maps.extend(each.files.of_kind("maps", "tmx").map(|(layer, file)| (Name::from(layer), (each, file))));
        }
        maps.retain(|layer, _| {
            game.map().layer_named(layer).ok().is_none_or(|id| game.map().layer(id).cells.is_empty())
        });
        let mut loaded = Vec::new();
        for (layer, (each, file)) in maps {
            let map = MapFile::read(&each.files, &layer, file)?;
            for (template, x, y) in map.objects() {
                if !entries.contains_key(template) {
                    return Err(Error::unknown("template", template, entries.keys()).at(map.locate_class(template)));
                }
                let id = if layer == "surface" {
                    format!("{template}_{x}_{y}")
                } else {
                    format!("{template}_{x}_{y}_{layer}")
                };
                let spec =
                    record! { "template" => template, "at" => vec![x.into(), y.into(), Value::from(layer.clone())] };
                entries.entry(id.into()).or_default().insert(0, Part { file, mod_name: &each.manifest.name, spec });
            }
            loaded.push(map);
        }
        entries.retain(|id, _| game.find(id).is_none());
        for (id, parts) in &entries {
            game.claim(Some(id)).map_err(|error| parts[0].blame(id, &[], error))?;
        }
        loaded.iter().try_for_each(|map| map.install(game))?;
        Ok(Self { entries, order: Vec::new() })
    }

    /// The last part that gives `key`, and its value.
    fn last(&self, index: usize, key: &str) -> Option<(&Part<'a>, &Value)> {
        self.entries[index].iter().rev().map(|part| (part, part.spec.entry(key))).find(|(_, value)| !value.is_nil())
    }

    fn id(&self, index: usize) -> &Name {
        self.entries.get_index(index).expect("an index of `entries`").0
    }

    /// Gives each object its Logics, with every field at its default.
    pub fn shape(&mut self, game: &mut Game) -> Result<()> {
        let all = 0..self.entries.len();
        let used: FxHashSet<&str> = all.clone().filter_map(|index| self.last(index, "template")?.1.as_str()).collect();
        let mut order = Vec::new();
        for index in all {
            for index in self.unshaped_lineage(game, index)?.into_iter().rev() {
                let identity = self.identity(game, index, used.contains(self.id(index).as_str()))?;
                let object = game.named(self.id(index))?;
                game.reshape(object, Some(identity), None)
                    .map_err(|error| self.entries[index][0].blame(self.id(index), &[], error))?;
                order.push(index);
            }
        }
        self.order = order;
        Ok(())
    }

    /// The entry, its template, and so on, as far as they have not been shaped.
    fn unshaped_lineage(&self, game: &Game, index: usize) -> Result<Vec<usize>> {
        let (mut lineage, mut next) = (indexmap::IndexSet::new(), Some(index));
        while let Some(index) =
            next.filter(|&index| game.find(self.id(index)).is_some_and(|object| !game.exists(object)))
        {
            let template = self.last(index, "template");
            if !lineage.insert(index) {
                let names: Vec<_> = lineage.iter().chain([&index]).map(|&index| self.id(index).as_str()).collect();
                let circle = Error::new(format!("templates go in a circle: {}", names.join(" → ")));
                return Err(template.expect("it led on").0.blame(self.id(index), &["template"], circle));
            }
            next = template.and_then(|(_, id)| self.entries.get_index_of(id.as_str()?));
        }
        Ok(lineage.into_iter().collect())
    }

    fn identity(&self, game: &Game, index: usize, is_inherited: bool) -> Result<Identity> {
        let (id, mut identity) = (self.id(index), Identity::default());
        if let Some((part, template)) = self.last(index, "template") {
            let inherited = game
                .object(template)
                .and_then(|template| Ok((Some(template), game.identity(template)?.logics.clone())));
            (identity.template, identity.logics) =
                inherited.map_err(|error| part.blame(id, &["template"], error.about("template")))?;
        }
        identity.is_template = match self.last(index, "abstract") {
            Some((part, _)) => part.spec.take("abstract").map_err(|error| part.blame(id, &["abstract"], error))?,
            None => is_inherited && self.last(index, "at").or(self.last(index, "location")).is_none(),
        };
        for part in &self.entries[index] {
            for (name, values) in part
                .spec
                .entry("logics")
                .entries()
                .map_err(|error| part.blame(id, &["logics"], error.about("logics")))?
            {
                let logic =
                    game.registry().logic_named(name).map_err(|error| part.blame(id, &["logics", name], error))?;
                match values {
                    Value::Nil => identity.logics.retain(|other| *other != logic),
                    _ => game.include_logic(&mut identity.logics, logic),
                }
            }
        }
        Ok(identity)
    }

    /// Sets each object's fields: its template's values, then each mod's. Returns the objects, oldest first.
    pub fn fill(&self, game: &mut Game) -> Result<Vec<ObjectId>> {
        for &index in &self.order {
            let (id, object) = (self.id(index), game.named(self.id(index))?);
            if let Some(template) = game.identity(object)?.template {
                game.copy_fields(template, object)?;
            }
            for part in &self.entries[index] {
                fill_part(game, id, object, part, &self.entries[index])?;
            }
        }
        self.entries.keys().map(|id| game.named(id)).collect()
    }
}

/// `logics: ["door"]` is short for `logics: { "door": () }`.
fn with_logics_by_name(spec: &Value) -> Value {
    match spec.take::<Vec<Name>>("logics") {
        Ok(names) => spec.clone().with("logics", Value::record(names.into_iter().map(|name| (name, record! {})))),
        Err(_) => spec.clone(),
    }
}

fn fill_part(game: &mut Game, id: &str, object: ObjectId, part: &Part, all: &[Part]) -> Result<()> {
    let registry = game.registry().clone();
    // A later mod may have removed a Logic that this part fills in.
    let removed = |slot: SlotRef| {
        let logics = all.iter().flat_map(|part| part.spec.entry("logics").as_entries().unwrap_or_default());
        let mut dropped =
            logics.filter(|(_, values)| values.is_nil()).filter_map(|(name, _)| registry.find_logic(name));
        dropped.any(|logic| registry.logic(logic).stores().any(|store| store == slot.store))
    };
    let set = |game: &mut Game, slot: Result<SlotRef>, value: &Value| match slot? {
        slot if game.value(object, slot).is_some() => game.merge(object, slot, value.clone()),
        slot if removed(slot) => Ok(()),
        slot => fail!("none of its Logics has the semantic `{}`", registry.slot_name(slot)),
    };
    for (name, values) in part.spec.entry("logics").entries()? {
        let logic = registry.logic(registry.logic_named(name)?);
        for (key, value) in values.entries().map_err(|error| part.blame(id, &["logics", name], error.about(name)))? {
            let renamed = logic.fields.values().find(|&&slot| registry.field(slot).was.as_ref() == Some(key));
            let slot = logic.slot(key).or_else(|error| renamed.copied().ok_or(error));
            set(game, slot, value).map_err(|error| part.blame(id, &["logics", name, key], error))?;
        }
    }
    for (key, value) in part.spec.entries()?.iter().filter(|(key, _)| !STRUCTURE.contains(&key.as_str())) {
        set(game, game.spec_slot(key), value).map_err(|error| part.blame(id, &[key], error))?;
    }
    Ok(())
}
