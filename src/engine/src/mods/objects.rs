//! Builds objects from `objects/*.ron` and from the maps' object tiles.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::{
    Error, Field, File, Kind, ModSet, Name, Names, ObjectId, Problem, Registry, Result, SlotRef, Source, Sources, Spot,
    Tiles, Value, World, fail, record, spec, world::Identity,
};

/// Suggesting a name costs a pass over all of them, and nobody reads further than this.
const MAX_PROBLEMS: usize = 500;
/// A few bytes of a compressed map could place millions.
const MAX_PLACED: usize = 1 << 18;

/// What one file says about an object.
pub(super) struct Part {
    /// The mod's name, and the file.
    pub from: Rc<(Name, File)>,
    pub spec: Value,
    pub is_tile: bool,
}

#[derive(Default)]
pub(super) struct Problems(pub Vec<Problem>);

impl Problems {
    fn add(&mut self, (mod_name, file): &(Name, File), spot: Spot, error: Error) {
        let is_known = |other: &Problem| other.spot == spot && other.mod_name == *mod_name;
        if self.0.len() < MAX_PROBLEMS && !self.0.iter().any(is_known) {
            self.0.push(Problem { mod_name: mod_name.clone(), file: file.clone(), spot, error });
        }
    }

    /// Notes an error at a value inside the entry `id`.
    fn check<T>(&mut self, part: &Part, id: &Name, path: &[&str], result: Result<T>) -> Option<T> {
        let spot = || Spot::Entry(id.clone(), path.iter().copied().map(Name::from).collect());
        result.map_err(|error| self.add(&part.from, spot(), error)).ok()
    }

    fn on_map(&mut self, layer: &Name, files: &[Source<Tiles>], class: &Name, error: Error) {
        let source = files.iter().rfind(|source| source.contents.classes.contains(class)).unwrap_or(&files[0]);
        self.add(&(source.mod_name.clone(), source.file.clone()), Spot::Class(layer.clone(), class.clone()), error);
    }

    fn first(&mut self) -> Result<()> {
        self.0.drain(..).next().map_or(Ok(()), |problem| Err(problem.located()))
    }
}

/// The objects that the mods describe and the world does not have yet. They are made in three passes,
/// so that any of them may refer to any other.
#[derive(Default)]
pub(crate) struct Plan {
    pub(super) entries: Names<Vec<Part>>,
    /// Indexes into `entries`, each after its template.
    pub(super) order: Vec<usize>,
    pub(super) layers: Names<Tiles>,
    pub(super) problems: Problems,
}

impl Plan {
    /// Reads the files, claims the ids, and adds the layers that the map lacks.
    pub fn read(mods: &ModSet, world: &mut World) -> Result<Self> {
        let map = world.map();
        let lacks = |layer: &str| map.layer_named(layer).ok().is_none_or(|id| map.layer(id).cells.is_empty());
        let (sources, errors) = Sources::read(&Vec::from_iter(mods.iter()), lacks);
        errors.into_iter().next().map_or(Ok(()), Err)?;
        let mut plan = Self::new(&sources, world);
        plan.problems.first().map(|()| plan)
    }

    /// Makes the objects, and returns them oldest first.
    pub fn build(mut self, world: &mut World) -> Result<Vec<ObjectId>> {
        self.shape(world);
        self.problems.first()?;
        (0..self.order.len()).for_each(|position| self.fill(world, self.order[position]));
        self.problems.first()?;
        self.entries.keys().map(|id| world.named(id)).collect()
    }

    pub(super) fn new(sources: &Sources, world: &mut World) -> Self {
        let mut plan = Self::default();
        sources.objects.iter().for_each(|source| plan.add_entries(source));
        for (layer, files) in &sources.maps {
            let tiles = sources.tiles(layer).expect("it is one of them");
            plan.add_tile_objects(layer, files, &tiles);
            plan.layers.insert(layer.clone(), tiles);
        }
        let Self { entries, problems, layers, .. } = &mut plan;
        entries.retain(|id, parts| {
            parts.drain(..parts.iter().rposition(|part| part.spec.is_nil()).map_or(0, |removal| removal + 1));
            let is_wanted = !parts.is_empty() && world.find(id).is_none();
            is_wanted && problems.check(&parts[0], id, &[], world.claim(Some(id))).is_some()
        });
        for (layer, tiles) in layers {
            let mut faults = Vec::from_iter(tiles.install(world, layer, 0..tiles.rows as usize));
            faults.sort_by(|a, b| a.0.cmp(&b.0));
            faults.into_iter().for_each(|(class, error)| problems.on_map(layer, &sources.maps[layer], &class, error));
        }
        plan
    }

    fn add_entries(&mut self, source: &Source<crate::Entries>) {
        let from = Rc::new((source.mod_name.clone(), source.file.clone()));
        for (id, spec) in source.contents.iter().map(|entry| &**entry) {
            let part = Part { from: from.clone(), spec: spec::with_logics_by_name(spec), is_tile: false };
            let parts = self.entries.entry(id.clone()).or_default();
            let checked = match parts.iter().find(|other| other.from.0 == source.mod_name) {
                Some(twin) => Err(Error::new(format!("this mod has that id in {} too", twin.from.1.shown))),
                None => spec.entries(),
            };
            parts.extend(self.problems.check(&part, id, &[], checked).map(|_| part));
        }
    }

    fn add_tile_objects(&mut self, layer: &Name, files: &[Source<Tiles>], tiles: &Tiles) {
        let last = &files[files.len() - 1];
        let (from, mut unknown) = (Rc::new((last.mod_name.clone(), last.file.clone())), FxHashSet::default());
        if let Some((template, ..)) = tiles.objects().nth(MAX_PLACED.saturating_sub(self.entries.len())) {
            let error = Error::new(format!("maps may bring a game's objects to {MAX_PLACED} at most"));
            return self.problems.on_map(layer, files, template, error);
        }
        for (template, x, y) in tiles.objects() {
            if self.entries.contains_key(template) {
                let at = vec![x.into(), y.into(), Value::from(layer.clone())];
                let spec = record! { "template" => template.clone(), "at" => at };
                let parts = self.entries.entry(Tiles::object_id(template, x, y, layer)).or_default();
                parts.insert(0, Part { from: from.clone(), spec, is_tile: true });
            } else if unknown.insert(template) {
                self.problems.on_map(layer, files, template, Error::unknown("template", template, self.entries.keys()));
            }
        }
    }

    /// The last part that gives `key`, and its value.
    fn last<'a>(parts: &'a [Part], key: &str) -> Option<(&'a Part, &'a Value)> {
        parts.iter().rev().map(|part| (part, part.spec.entry(key))).find(|(_, value)| !value.is_nil())
    }

    /// Gives each object its Logics, with every field at its default.
    pub(super) fn shape(&mut self, world: &mut World) {
        let template = |parts: &Vec<Part>| Some(Name::from(Self::last(parts, "template")?.1.as_str()?));
        let used: FxHashSet<Name> = self.entries.values().filter_map(template).collect();
        for index in 0..self.entries.len() {
            for index in self.unshaped_lineage(world, index).into_iter().rev() {
                let (id, parts) = self.entries.get_index(index).expect("an index of `entries`");
                let identity = identity(world, id, parts, used.contains(id), &mut self.problems);
                let object = world.find(id).expect("it was claimed");
                if self
                    .problems
                    .check(&parts[0], id, &[], world.reshape(object, Some(identity.clone()), None))
                    .is_none()
                {
                    world.reshape_unlinked(object, identity);
                }
                self.order.push(index);
            }
        }
    }

    /// The entry, its template, and so on, as far as they have not been shaped.
    fn unshaped_lineage(&mut self, world: &World, index: usize) -> Vec<usize> {
        let id = |index| self.entries.get_index(index).expect("an index of `entries`").0;
        let (mut lineage, mut next) = (indexmap::IndexSet::new(), Some(index));
        while let Some(index) = next.filter(|&index| world.find(id(index)).is_some_and(|object| !world.exists(object)))
        {
            let template = Self::last(&self.entries[index], "template");
            if !lineage.insert(index) {
                let names: Vec<_> = lineage.iter().chain([&index]).map(|&index| id(index).as_str()).collect();
                let circle = Error::new(format!("templates go in a circle: {}", names.join(" → ")));
                self.problems.check::<()>(template.expect("it led on").0, id(index), &["template"], Err(circle));
                break;
            }
            next = template.and_then(|(_, id)| self.entries.get_index_of(id.as_str()?));
        }
        lineage.into_iter().collect()
    }

    /// Sets an object's fields: its template's values, then each mod's.
    pub(super) fn fill(&mut self, world: &mut World, index: usize) {
        let (id, parts) = self.entries.get_index(index).expect("an index of `entries`");
        let object = world.find(id).expect("it was claimed");
        if let Some(template) = world.template(object) {
            self.problems.check(&parts[0], id, &["template"], world.copy_fields(template, object));
        }
        let registry = world.registry().clone();
        // A later mod may have removed a Logic that an earlier part fills in.
        let removed = |slot: SlotRef| {
            let logics = parts.iter().flat_map(|part| part.spec.entry("logics").as_entries().unwrap_or_default());
            let mut dropped =
                logics.filter(|(_, values)| values.is_nil()).filter_map(|(name, _)| registry.find_logic(name));
            dropped.any(|logic| registry.logic(logic).stores().any(|store| store == slot.store))
        };
        let mut set = |slot: SlotRef, value: &Value| match slot {
            slot if world.value(object, slot).is_some() => world.merge(object, slot, value.clone()),
            slot if removed(slot) => Ok(()),
            slot => fail!("none of its Logics has the semantic `{}`", registry.slot_name(slot)),
        };
        for (position, part) in parts.iter().enumerate() {
            // A value that a later mod overrules may name what that mod has removed, and is no fault.
            let mut set = |slot: Result<SlotRef>, value: &Value| {
                let slot = slot?;
                set(slot, value).or_else(|error| match unchanged_by(&parts[position + 1..], &registry, slot, value) {
                    None => Ok(()),
                    Some(rest) => set(slot, &rest).map_err(|_| error),
                })
            };
            for (name, values) in part.spec.entry("logics").as_entries().unwrap_or_default() {
                let Some(logic) = registry.find_logic(name) else { continue };
                let values = values.entries().map_err(|error| error.about(name));
                for (key, value) in self.problems.check(part, id, &["logics", name], values).unwrap_or_default() {
                    let done = set(spec::slot_of_field(&registry, registry.logic(logic), key), value);
                    self.problems.check(part, id, &["logics", name, key], done);
                }
            }
            let keys = part.spec.as_entries().unwrap_or_default().iter();
            for (key, value) in keys.filter(|(key, _)| !spec::STRUCTURE.contains(&key.as_str())) {
                self.problems.check(part, id, &[key], set(spec::slot_of_key(&registry, key), value));
            }
        }
    }
}

/// As much of a field's `value` as the `later` parts leave standing.
fn unchanged_by(later: &[Part], registry: &Registry, slot: SlotRef, value: &Value) -> Option<Value> {
    fn without(value: Value, newer: &Value, field: &Field) -> Option<Value> {
        let (Kind::Record(fields), Some(entries)) = (&field.kind, value.as_entries()) else { return None };
        let rest = entries.iter().filter_map(|(name, item)| match newer.get(name).zip(fields.get(name)) {
            Some((newer, field)) => Some((name.clone(), without(item.clone(), newer, field)?)),
            None => Some((name.clone(), item.clone())),
        });
        Some(Value::record(rest))
    }
    let mut given = later.iter().filter_map(|part| part.spec.get_in(&spec::path_of(registry, &part.spec, slot)?));
    given.try_fold(value.clone(), |value, newer| without(value, newer, registry.field(slot)))
}

pub(super) fn identity(
    world: &World,
    id: &Name,
    parts: &[Part],
    is_inherited: bool,
    problems: &mut Problems,
) -> Identity {
    let mut identity = Identity::default();
    if let Some((part, template)) = Plan::last(parts, "template") {
        let inherited =
            world.object(template).and_then(|template| Ok((Some(template), world.identity(template)?.logics.clone())));
        let inherited = inherited.map_err(|error| error.about("template"));
        (identity.template, identity.logics) = problems.check(part, id, &["template"], inherited).unwrap_or_default();
    }
    identity.is_template = match Plan::last(parts, "abstract") {
        Some((part, _)) => problems.check(part, id, &["abstract"], part.spec.take("abstract")).unwrap_or_default(),
        None => is_inherited && Plan::last(parts, "at").or(Plan::last(parts, "location")).is_none(),
    };
    for part in parts {
        let logics = part.spec.entry("logics").entries().map_err(|error| error.about("logics"));
        for (name, values) in problems.check(part, id, &["logics"], logics).unwrap_or_default() {
            match problems.check(part, id, &["logics", name], world.registry().logic_named(name)) {
                Some(logic) if values.is_nil() => identity.logics.retain(|other| *other != logic),
                Some(logic) => world.include_logic(&mut identity.logics, logic),
                None => {}
            }
        }
        let order = part.spec.take::<Option<Vec<Name>>>(spec::LOGIC_ORDER).and_then(|names| {
            names.iter().flatten().map(|name| world.registry().logic_named(name)).collect::<Result<Vec<_>>>()
        });
        if let Some(order) = problems.check(part, id, &[spec::LOGIC_ORDER], order) {
            identity.logics.sort_by_key(|logic| order.iter().position(|other| other == logic).unwrap_or(usize::MAX));
        }
    }
    identity
}
