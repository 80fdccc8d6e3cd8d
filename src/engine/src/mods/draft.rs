//! A world just as its files describe it, before any handler has run. It follows changes to them.

use std::{ops::Deref, rc::Rc, sync::Arc};

use rustc_hash::FxHashSet;

use super::objects::{Plan, identity};
use crate::{Name, Names, ObjectId, Problem, Registry, Role, SlotRef, Sources, Spot, Tiles, Value, World, spec};

pub struct Draft {
    world: World,
    plan: Plan,
    sources: Sources,
}

/// The entry that a value comes from: the object's own, or a template's.
#[derive(Clone, Debug, PartialEq)]
pub struct Giver {
    pub object: ObjectId,
    pub mod_name: Name,
    /// It is a tile on a map, not an entry.
    pub is_tile: bool,
}

impl Deref for Draft {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Draft {
    pub fn new(registry: Rc<Registry>, sources: Sources) -> Self {
        let mut world = World::new(registry, 0);
        let mut plan = Plan::new(&sources, &mut world);
        plan.shape(&mut world);
        (0..plan.order.len()).for_each(|position| plan.fill(&mut world, plan.order[position]));
        Self { world, plan, sources }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn problems(&self) -> &[Problem] {
        &self.plan.problems.0
    }

    /// Fails with the first of them.
    pub fn refuse_problems(&self) -> crate::Result<()> {
        self.problems().first().map_or(Ok(()), |problem| Err(problem.clone().located()))
    }

    /// Each layer as all its files leave it.
    pub fn layers(&self) -> &Names<Tiles> {
        &self.plan.layers
    }

    /// Each mod's entry for the object, in load order. A tile that places it comes first.
    pub fn entries(&self, object: ObjectId) -> impl DoubleEndedIterator<Item = (Giver, &Value)> {
        self.plan
            .entries
            .get(self.id(object))
            .into_iter()
            .flatten()
            .map(move |part| (Giver { object, mod_name: part.from.0.clone(), is_tile: part.is_tile }, &part.spec))
    }

    /// Who gives the field, or the part of it that `inner` leads to. `None` if it has its default.
    pub fn giver(&self, object: ObjectId, slot: SlotRef, inner: &[Name]) -> Option<Giver> {
        let gives = |spec: &Value| {
            let paths = spec::fields(self.registry(), spec).into_iter().filter(|(_, other)| *other == slot);
            paths.filter_map(|(path, _)| spec.get_in(&path)).any(|value| value.get_in(inner).is_some())
        };
        let lineage = std::iter::successors(Some(object), |&object| self.template(object));
        let mut entries = lineage.flat_map(|object| self.entries(object).rev());
        entries.find(|(_, spec)| gives(spec)).map(|(giver, _)| giver)
    }

    /// Becomes what `Draft::new` would make, redoing no more than it must. Returns the objects that changed, or
    /// `None` if it was all made afresh.
    pub fn update(&mut self, sources: Sources) -> Option<FxHashSet<ObjectId>> {
        let changed = self.restate(&sources).filter(|_| self.repaint(&sources).is_some());
        match changed {
            Some(_) => self.sources = sources,
            None => *self = Self::new(self.registry().clone(), sources),
        }
        changed
    }

    /// Follows changes to fields, and returns whose they were. `None` if more than fields changed.
    fn restate(&mut self, sources: &Sources) -> Option<FxHashSet<ObjectId>> {
        require(sources.objects.len() == self.sources.objects.len())?;
        let mut changed = FxHashSet::default();
        for (old, new) in self.sources.objects.iter().zip(&sources.objects) {
            require((&old.mod_name, &old.file.shown) == (&new.mod_name, &new.file.shown))?;
            require(old.contents.len() == new.contents.len())?;
            for (was, now) in old.contents.iter().zip(new.contents.iter()).filter(|(a, b)| !Arc::ptr_eq(a, b)) {
                let frame = |spec: &Value| {
                    let is_placed = !(spec.entry("at").is_nil() && spec.entry("location").is_nil());
                    (
                        spec.as_entries().is_some(),
                        is_placed,
                        ["template", "abstract"].map(|key| spec.entry(key).clone()),
                    )
                };
                require(was.0 == now.0 && frame(&was.1) == frame(&now.1))?;
                let is_this = |part: &&mut super::objects::Part| !part.is_tile && part.from.1.shown == new.file.shown;
                self.plan.entries.get_mut(&now.0)?.iter_mut().find(is_this)?.spec = spec::with_logics_by_name(&now.1);
                changed.insert(self.world.find(&now.0)?);
            }
        }
        if changed.is_empty() {
            return Some(changed);
        }
        for position in 0..self.plan.order.len() {
            let index = self.plan.order[position];
            let (id, parts) = self.plan.entries.get_index(index)?;
            let object = self.world.find(id)?;
            if changed.contains(&object) || self.world.template(object).is_some_and(|of| changed.contains(&of)) {
                changed.insert(object);
                require(
                    self.problems().iter().all(|problem| !matches!(&problem.spot, Spot::Entry(at, _) if at == id)),
                )?;
                let shape = identity(&self.world, id, parts, self.world.is_template(object), &mut self.plan.problems);
                require(shape.logics[..] == *self.world.logics_of(object))?;
                self.world.reshape(object, None, None).ok()?;
                self.world.reshape(object, Some(shape), None).ok()?;
                self.plan.fill(&mut self.world, index);
            }
        }
        Some(changed)
    }

    /// Follows changes to cells. `None` if more than cells changed.
    fn repaint(&mut self, sources: &Sources) -> Option<()> {
        require(sources.maps.keys().eq(self.plan.layers.keys()))?;
        let has_faults = self.problems().iter().any(|problem| matches!(problem.spot, Spot::Class(..)));
        for (layer, old) in &mut self.plan.layers {
            let contents =
                |sources: &Sources| Vec::from_iter(sources.maps[layer].iter().map(|map| map.contents.clone()));
            if contents(sources) == contents(&self.sources) {
                continue;
            }
            let new = sources.tiles(layer)?;
            require(!has_faults && (old.columns, old.rows) == (new.columns, new.rows))?;
            require(old.classes.iter().zip(&new.classes).all(|(a, b)| a == b))?;
            let placing = |tiles: &Tiles| {
                Vec::from_iter(tiles.sheets.iter().filter(|sheet| sheet.role == Role::Objects).cloned())
            };
            require(placing(old) == placing(&new))?;
            let has_same_sheets =
                old.sheets.iter().map(|sheet| sheet.role).eq(new.sheets.iter().map(|sheet| sheet.role));
            let differs = |&y: &usize| {
                !has_same_sheets || old.sheets.iter().zip(&new.sheets).any(|(a, b)| a.rows[y] != b.rows[y])
            };
            require(new.install(&mut self.world, layer, (0..new.rows as usize).filter(differs)).is_empty())?;
            *old = new;
        }
        Some(())
    }
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}
