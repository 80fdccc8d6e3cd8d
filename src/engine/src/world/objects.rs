//! Which objects there are, which Logics they hold, and the indexes that find them in a stable order.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Change, Identity,
    change::Shape,
    storage::{Row, Slot},
};
use crate::{
    Error, LogicId, Name, Place, Registry, Result, SlotRef, Value, World,
    declare::{Member, MessageId, StoreId},
    fail,
};

/// A handle to an object in one running game. Handles are never reused, and sort oldest first: that is
/// the order of every broadcast and query. Files and players know an object by its id instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub(crate) u32);

/// Caches of what the ECS holds. Templates are in none of them.
pub(super) struct Index {
    names: Vec<Name>,
    holders: Vec<BTreeSet<ObjectId>>,
    active: BTreeSet<ObjectId>,
    retirements: u64,
    cells: FxHashMap<Place, SmallVec<[ObjectId; 4]>>,
}

impl Index {
    pub fn new(registry: &Registry) -> Self {
        let holders = registry.logics().map(|_| BTreeSet::new()).collect();
        Self { names: Vec::new(), holders, active: BTreeSet::new(), retirements: 0, cells: FxHashMap::default() }
    }

    fn note(&mut self, object: ObjectId, slot: SlotRef, value: &Value, present: bool) {
        match (slot, value) {
            (SlotRef::ACTIVE, Value::Bool(true)) => {
                set_member(&mut self.active, object, present);
                self.retirements += u64::from(!present);
            }
            (SlotRef::LOCATION, Value::Place(place)) => {
                let here = self.cells.entry(*place).or_default();
                match here.binary_search(&object) {
                    Err(at) if present => here.insert(at, object),
                    Ok(at) if !present => drop(here.remove(at)),
                    _ => {}
                }
                if here.is_empty() {
                    self.cells.remove(place);
                }
            }
            _ => {}
        }
    }
}

fn set_member(set: &mut BTreeSet<ObjectId>, object: ObjectId, present: bool) {
    if present {
        set.insert(object)
    } else {
        set.remove(&object)
    };
}

impl World {
    pub(super) fn index_object(&mut self, object: ObjectId, present: bool) {
        let Some(identity) = self.storage.identity(object).filter(|identity| !identity.is_template) else { return };
        for logic in &identity.logics {
            set_member(&mut self.index.holders[logic.0 as usize], object, present);
        }
        for at in [SlotRef::LOCATION, SlotRef::ACTIVE] {
            let slot = self.storage.slot(object, at).expect("every object has the engine's semantics");
            self.index.note(object, at, &slot.value, present);
        }
    }

    pub(super) fn reindex_field(&mut self, object: ObjectId, slot: SlotRef, old: &Value, new: &Value) {
        if !self.is_template(object) {
            self.index.note(object, slot, old, false);
            self.index.note(object, slot, new, true);
        }
    }

    pub fn id(&self, object: ObjectId) -> &Name {
        &self.index.names[object.0 as usize]
    }

    /// The id and, if it has one, the name: for error messages.
    pub fn describe(&self, object: ObjectId) -> String {
        match self.value(object, SlotRef::NAME).and_then(Value::as_str) {
            Some(name) if !name.is_empty() => format!("`{}` ({name})", self.id(object)),
            _ => format!("`{}`", self.id(object)),
        }
    }

    /// The object with this id, which may have been despawned.
    pub fn find(&self, id: &str) -> Option<ObjectId> {
        self.ids.get(id).copied()
    }

    pub fn named(&self, id: &str) -> Result<ObjectId> {
        self.find(id).ok_or_else(|| Error::unknown("object", id, self.ids.keys()))
    }

    /// The object that a handle or an id stands for.
    pub fn object(&self, value: &Value) -> Result<ObjectId> {
        match value {
            Value::Text(id) => self.named(id),
            other => match other.as_object() {
                // Its id may by now be another object's, so storing it would not survive a save.
                Some(object) if !self.exists(object) && self.find(self.id(object)) != Some(object) => {
                    Err(self.gone(object))
                }
                found => found.ok_or_else(|| other.is_not("an object or its id")),
            },
        }
    }

    #[inline]
    pub fn exists(&self, object: ObjectId) -> bool {
        self.storage.entity(object).is_some()
    }

    #[cold]
    pub(crate) fn gone(&self, object: ObjectId) -> Error {
        Error::new(format_args!("the object `{}` has been despawned", self.id(object)))
    }

    #[inline]
    pub(crate) fn find_identity(&self, object: ObjectId) -> Option<&Identity> {
        self.storage.identity(object)
    }

    pub(crate) fn identity(&self, object: ObjectId) -> Result<&Identity> {
        self.find_identity(object).ok_or_else(|| self.gone(object))
    }

    pub fn is_template(&self, object: ObjectId) -> bool {
        self.find_identity(object).is_some_and(|identity| identity.is_template)
    }

    /// What the object was made from.
    pub fn template(&self, object: ObjectId) -> Option<ObjectId> {
        self.find_identity(object)?.template
    }

    pub fn templates(&self) -> impl Iterator<Item = ObjectId> {
        self.claimed().filter(|&object| self.is_template(object))
    }

    /// The object's Logics, in the order they were added.
    pub fn logics_of(&self, object: ObjectId) -> &[LogicId] {
        self.find_identity(object).map_or(&[], |identity| &identity.logics)
    }

    /// Whether the object has the Logic or semantic of this name.
    pub fn has(&self, object: ObjectId, name: &str) -> Result<bool> {
        Ok(self.has_member(object, self.registry.member(name)?))
    }

    pub(crate) fn has_member(&self, object: ObjectId, member: Member) -> bool {
        self.storage.row(object, self.registry.store_of(member)).is_some()
    }

    /// Every handle whose id is taken: objects, templates, and the despawned.
    pub(crate) fn claimed(&self) -> impl Iterator<Item = ObjectId> {
        let all = (0..self.index.names.len() as u32).map(ObjectId);
        all.filter(|&object| self.exists(object) || self.find(self.id(object)) == Some(object))
    }

    /// Every object but the templates.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.claimed().filter(|&object| self.find_identity(object).is_some_and(|identity| !identity.is_template))
    }

    pub fn holders(&self, logic: LogicId) -> impl ExactSizeIterator<Item = ObjectId> {
        self.index.holders[logic.0 as usize].iter().copied()
    }

    /// The objects that hold any of `logics`.
    pub(crate) fn holders_of_any(&self, logics: impl IntoIterator<Item = LogicId>) -> Vec<ObjectId> {
        let mut objects: Vec<_> = logics.into_iter().flat_map(|logic| self.holders(logic)).collect();
        // A stable sort merges runs that are sorted already.
        objects.sort();
        objects.dedup();
        objects
    }

    pub(crate) fn objects_with(&self, member: Member) -> Vec<ObjectId> {
        match member {
            Member::Field(slot) if SlotRef::UNIVERSAL.contains(&slot) => self.objects().collect(),
            _ => {
                let store = self.registry.store_of(member);
                let binders = self.registry.logics().filter(|(_, logic)| logic.stores().any(|other| other == store));
                self.holders_of_any(binders.map(|(id, _)| id))
            }
        }
    }

    pub fn active(&self) -> impl ExactSizeIterator<Item = ObjectId> {
        self.index.active.iter().copied()
    }

    /// Grows whenever an object stops being active.
    #[inline]
    pub(crate) fn retirements(&self) -> u64 {
        self.index.retirements
    }

    pub fn at(&self, place: Place) -> &[ObjectId] {
        self.index.cells.get(&place).map_or(&[], |here| here)
    }

    /// The objects on `centre`'s layer within `radius` of it, nearest first.
    pub fn near(&self, centre: Place, radius: i32) -> Vec<ObjectId> {
        let within = |place: &Place| place.layer == centre.layer && place.distance(centre) <= radius;
        let reach = radius.clamp(0, Place::REACH);
        let places: Vec<Place> = if (2 * reach as usize + 1).pow(2) < self.index.cells.len() {
            (-reach..=reach)
                .flat_map(|dy| (-reach..=reach).map(move |dx| centre.offset(dx, dy)))
                .filter(within)
                .collect()
        } else {
            self.index.cells.keys().copied().filter(within).collect()
        };
        let mut found: Vec<_> = places
            .into_iter()
            .flat_map(|place| self.at(place).iter().map(move |&object| (place.distance(centre), object)))
            .collect();
        found.sort_unstable();
        found.into_iter().map(|(_, object)| object).collect()
    }

    /// Takes an id, or makes one up, for an object that does not exist yet.
    pub(crate) fn claim(&mut self, id: Option<&str>) -> Result<ObjectId> {
        let id = match id {
            None => loop {
                let id = Name::from(format!("#{}", self.next_serial()));
                if self.find(&id).is_none() {
                    break id;
                }
            },
            Some("") => fail!("an object's id cannot be empty"),
            Some(id) if id.len() > 200 => fail!("an object's id may have 200 bytes at most"),
            Some(id) if self.find(id).is_some() => fail!("the id `{id}` is taken, and ids are never reused"),
            Some(id) => id.into(),
        };
        let object = self.storage.reserve();
        self.index.names.push(id);
        self.change(Change::Claim(object, true));
        Ok(object)
    }

    pub(crate) fn stores_of(&self, identity: Option<&Identity>) -> Vec<StoreId> {
        let Some(identity) = identity else { return Vec::new() };
        let of_logics = identity.logics.iter().flat_map(|&logic| self.registry.logic(logic).stores());
        let mut stores: Vec<_> = SlotRef::UNIVERSAL.iter().map(|slot| slot.store).chain(of_logics).collect();
        stores.sort_unstable();
        stores.dedup();
        stores
    }

    /// Gives the object this identity, or none. Fields that it gains start as `source` has them, if it
    /// does, and otherwise at their defaults.
    pub(crate) fn reshape(
        &mut self,
        object: ObjectId,
        identity: Option<Identity>,
        source: Option<ObjectId>,
    ) -> Result<()> {
        let (old, new) = (self.stores_of(self.find_identity(object)), self.stores_of(identity.as_ref()));
        let mut rows: Vec<_> = old.iter().filter(|store| !new.contains(store)).map(|&store| (store, None)).collect();
        for &store in new.iter().filter(|store| !old.contains(store)) {
            rows.push((
                store,
                Some(self.new_row(store, source, identity.as_ref().map_or(&[], |identity| &identity.logics))?),
            ));
        }
        self.change(Change::Shape(object, Box::new(Shape { identity, rows })));
        Ok(())
    }

    /// Gives an object its first identity, when one of its defaults names what is not there. That is left nil.
    pub(crate) fn reshape_unlinked(&mut self, object: ObjectId, identity: Identity) {
        let row = |store: StoreId| {
            let initial = |field: &crate::Field| Slot {
                value: field.initial(&crate::declare::Unlinked).unwrap_or_default(),
                step: 0,
                author: None,
            };
            let unlinked = || self.registry.stores[store.0 as usize].fields.values().map(initial).collect();
            (store, Some(self.new_row(store, None, &identity.logics).unwrap_or_else(|_| unlinked())))
        };
        let rows = self.stores_of(Some(&identity)).into_iter().map(row).collect();
        self.change(Change::Shape(object, Box::new(Shape { identity: Some(identity), rows })));
    }

    fn new_row(&self, store: StoreId, source: Option<ObjectId>, logics: &[LogicId]) -> Result<Row> {
        let slot = |value| Slot { value, step: 0, author: self.author };
        if let Some(row) = source.and_then(|source| self.storage.row(source, store)) {
            return Ok(row.iter().map(|held| slot(held.value.clone())).collect());
        }
        let declared = &self.registry.stores[store.0 as usize];
        let initial = |(name, field): (&Name, &crate::Field)| {
            let own = declared.redeclared.iter().rfind(|(logic, own)| logics.contains(logic) && !own.default.is_nil());
            let value = own.map_or(field, |(_, own)| own).initial(&crate::declare::Unchecked(self));
            value.map(slot).map_err(|error| error.about(format_args!("the default of `{}.{name}`", declared.name)))
        };
        declared.fields.iter().map(initial).collect()
    }

    /// Appends `logic` to `logics` after those it needs, leaving out any that are there already.
    pub(crate) fn include_logic(&self, logics: &mut SmallVec<[LogicId; 8]>, logic: LogicId) {
        if logics.contains(&logic) {
            return;
        }
        // Holding its place meanwhile ends a circle of needs.
        logics.push(logic);
        for &needed in &self.registry.logic(logic).needs {
            self.include_logic(logics, needed);
        }
        logics.retain(|other| *other != logic);
        logics.push(logic);
    }

    /// Turns one object's opt-in to a message on or off.
    pub fn listen(&mut self, object: ObjectId, logic: LogicId, message: &str, listening: bool) -> Result<()> {
        let id: MessageId = self.registry.message_named(message)?.id.expect("only orders have no id");
        if self.registry.logic(logic).handler(id).is_none() {
            fail!("Logic `{}` has no handler for `{message}`", self.registry.logic(logic).name);
        }
        let mut identity = self.identity(object)?.clone();
        if identity.ignoring.contains(&(logic, id)) != listening {
            return Ok(());
        }
        identity.ignoring.retain(|&other| other != (logic, id));
        identity.ignoring.extend((!listening).then_some((logic, id)));
        self.reshape(object, Some(identity), None)
    }
}
