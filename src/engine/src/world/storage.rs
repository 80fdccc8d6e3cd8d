//! Keeps objects as Bevy entities, with a component registered at run time for each Logic and semantic.

use std::{alloc::Layout, cell::Cell, mem::ManuallyDrop, ptr::NonNull};

use bevy_ecs::{
    component::{Component, ComponentCloneBehavior, ComponentDescriptor, ComponentId, StorageType},
    entity::Entity,
    ptr::OwningPtr,
    world::World,
};
use smallvec::SmallVec;

use crate::{
    LogicId, Name, ObjectId, Registry, SlotRef, Value,
    declare::{MessageId, StoreId},
};

/// The handler that made a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Author {
    pub object: ObjectId,
    pub logic: LogicId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changer {
    Handler(Author),
    /// The editor or a script.
    Outside,
}

#[derive(Clone)]
pub(crate) struct Slot {
    pub value: Value,
    /// The undo step that last wrote it, so that the journal keeps one old value a step.
    pub step: u32,
    pub author: Option<Author>,
}

/// The type of every run-time component. A semantic's one value lies in the ECS table itself.
pub(crate) type Row = SmallVec<[Slot; 1]>;

/// What an object is made of, apart from its fields.
#[derive(Component, Clone, Default)]
pub(crate) struct Identity {
    /// In the order they were added.
    pub logics: SmallVec<[LogicId; 8]>,
    pub ignoring: Vec<(LogicId, MessageId)>,
    pub template: Option<ObjectId>,
    /// A template holds values for others to start from, and takes no part in the game.
    pub is_template: bool,
    pub dormant: Vec<Dormant>,
}

/// What a save held of one Logic that no loaded mod declares, kept for its return.
#[derive(Clone)]
pub(crate) struct Dormant {
    /// Empty for semantics.
    pub logic: Name,
    pub fields: Value,
    /// Its place among the object's Logics.
    pub position: usize,
    pub ignoring: Vec<Name>,
}

pub(super) struct Storage {
    ecs: World,
    components: Vec<ComponentId>,
    entities: Vec<Option<Entity>>,
    /// The row that was last read. A handler reads several fields of one row in turn, and finding a
    /// component in the ECS costs more than all the rest of a read.
    last_read: Cell<Option<(ObjectId, StoreId, NonNull<Row>)>>,
}

impl Storage {
    pub fn new(registry: &Registry) -> Self {
        unsafe fn drop_row(row: OwningPtr<'_>) {
            // SAFETY: Bevy calls this only on the components registered below, which are `Row`s.
            unsafe { row.drop_as::<Row>() }
        }
        let mut ecs = World::new();
        let register = |name: &Name| {
            let (table, layout, clone) = (StorageType::Table, Layout::new::<Row>(), ComponentCloneBehavior::Ignore);
            // SAFETY: `drop_row` suits the layout, and a `Row` is `Send` and `Sync`.
            unsafe {
                ComponentDescriptor::new_with_layout(name.to_string(), table, layout, Some(drop_row), true, clone, None)
            }
        };
        let components =
            registry.stores.iter().map(|store| ecs.register_component_with_descriptor(register(&store.name)));
        Self { components: components.collect(), ecs, entities: Vec::new(), last_read: Cell::new(None) }
    }

    pub fn ecs(&self) -> &World {
        &self.ecs
    }

    /// A handle that no entity stands behind yet.
    pub fn reserve(&mut self) -> ObjectId {
        self.entities.push(None);
        ObjectId(self.entities.len() as u32 - 1)
    }

    #[inline]
    pub fn entity(&self, object: ObjectId) -> Option<Entity> {
        self.entities[object.0 as usize]
    }

    #[inline]
    pub fn identity(&self, object: ObjectId) -> Option<&Identity> {
        self.ecs.get(self.entity(object)?)
    }

    #[inline(always)]
    pub fn row(&self, object: ObjectId, store: StoreId) -> Option<&Row> {
        match self.last_read.get() {
            // SAFETY: whatever borrows the ECS mutably forgets the pointer first.
            Some((last, of, row)) if (last, of) == (object, store) => Some(unsafe { row.as_ref() }),
            _ => self.find_row(object, store),
        }
    }

    fn find_row(&self, object: ObjectId, store: StoreId) -> Option<&Row> {
        let row = self.ecs.get_entity(self.entity(object)?).ok()?.get_by_id(self.components[store.0 as usize]).ok()?;
        // SAFETY: every one of `self.components` is a `Row`.
        let row = unsafe { row.deref() };
        self.last_read.set(Some((object, store, NonNull::from(row))));
        Some(row)
    }

    #[inline]
    fn row_mut(&mut self, object: ObjectId, store: StoreId) -> Option<&mut Row> {
        self.last_read.set(None);
        let (entity, component) = (self.entity(object)?, self.components[store.0 as usize]);
        // SAFETY: `&mut self` makes this the only access, and every one of `self.components` is a `Row`.
        unsafe {
            Some(
                self.ecs
                    .as_unsafe_world_cell()
                    .get_entity(entity)
                    .ok()?
                    .get_mut_by_id(component)
                    .ok()?
                    .into_inner()
                    .deref_mut(),
            )
        }
    }

    #[inline]
    pub fn slot(&self, object: ObjectId, slot: SlotRef) -> Option<&Slot> {
        Some(&self.row(object, slot.store)?[slot.index as usize])
    }

    #[inline]
    pub fn slot_mut(&mut self, object: ObjectId, slot: SlotRef) -> Option<&mut Slot> {
        Some(&mut self.row_mut(object, slot.store)?[slot.index as usize])
    }

    /// Exchanges the object's identity and the listed rows for those given. No identity means no entity.
    pub fn swap(&mut self, object: ObjectId, identity: &mut Option<Identity>, rows: &mut [(StoreId, Option<Row>)]) {
        self.last_read.set(None);
        let entity = *self.entities[object.0 as usize].get_or_insert_with(|| self.ecs.spawn_empty().id());
        let (mut removed, mut added, mut new_rows) = (Vec::new(), Vec::new(), Vec::new());
        for (store, row) in rows {
            let component = self.components[store.0 as usize];
            match std::mem::replace(row, self.row_mut(object, *store).map(std::mem::take)) {
                None => removed.push(component),
                Some(new_row) => {
                    added.push(component);
                    new_rows.push(ManuallyDrop::new(new_row));
                }
            }
        }
        let mut entity = self.ecs.entity_mut(entity);
        let old_identity = entity.get_mut::<Identity>().map(|mut identity| std::mem::take(&mut *identity));
        let Some(new_identity) = std::mem::replace(identity, old_identity) else {
            entity.despawn();
            self.entities[object.0 as usize] = None;
            return;
        };
        entity.insert(new_identity);
        if !removed.is_empty() {
            entity.remove_by_ids(&removed);
        }
        if !added.is_empty() {
            // SAFETY: each pointer is to a `Row` that is never used or dropped again here, and each
            // component is a `Row` of this world.
            unsafe {
                entity.insert_by_ids(&added, new_rows.iter_mut().map(|row| OwningPtr::new(NonNull::from(row).cast())))
            };
        }
    }
}
