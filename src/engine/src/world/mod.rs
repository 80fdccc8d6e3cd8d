//! The game's state, with no behaviour: objects in the ECS, the map, what players know, and the journal.

mod change;
mod dice;
mod fields;
mod journal;
mod knowledge;
mod map;
mod member;
mod objects;
mod storage;

use std::{collections::BTreeMap, rc::Rc};

pub(crate) use change::{Change, Clock, Due, Pending};
pub(crate) use dice::Dice;
pub use knowledge::{Discovery, News};
pub(crate) use knowledge::{Knowledge, Viewer};
pub use map::{Layer, Map};
pub use objects::ObjectId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub use storage::{Author, Changer};
pub(crate) use storage::{Dormant, Identity};

use crate::{Name, Registry};

/// State so small that a savepoint copies it rather than journal each change to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub day: i64,
    pub tick: i64,
    /// Counts the orders and nights so far; news is grouped by it.
    pub turn: i64,
    /// The turn of the latest night; 0 before the first.
    pub night_turn: i64,
    /// Numbers generated ids and delayed messages.
    pub serial: i64,
    pub dice: Dice,
}

pub struct World {
    registry: Rc<Registry>,
    storage: storage::Storage,
    index: objects::Index,
    map: Map,
    journal: journal::Journal,
    pub(crate) knowledge: FxHashMap<ObjectId, Knowledge>,
    pub(crate) pending: BTreeMap<Due, Pending>,
    pub(crate) counters: Counters,
    /// Roughly the bytes in its objects, news and delayed messages.
    pub(crate) weight: usize,
    forced_rolls: Vec<i64>,
    /// Who is writing just now.
    pub(crate) author: Option<Author>,
    /// Every id in use or retired.
    ids: FxHashMap<Name, ObjectId>,
}

impl World {
    pub(crate) fn new(registry: Rc<Registry>, seed: u64) -> Self {
        Self {
            storage: storage::Storage::new(&registry),
            index: objects::Index::new(&registry),
            registry,
            map: Map::new(),
            journal: journal::Journal::default(),
            knowledge: FxHashMap::default(),
            pending: BTreeMap::new(),
            counters: Counters { day: 1, tick: 0, turn: 0, night_turn: 0, serial: 0, dice: Dice::new(seed) },
            weight: 0,
            forced_rolls: Vec::new(),
            author: None,
            ids: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn registry(&self) -> &Rc<Registry> {
        &self.registry
    }

    /// For Logics that differ from these only in what they do: see [`Registry::has_layout_of`].
    pub(crate) fn replace_registry(&mut self, registry: Rc<Registry>) {
        self.registry = registry;
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// For loading only: nothing done through this is journalled.
    pub(crate) fn map_mut(&mut self) -> &mut Map {
        &mut self.map
    }

    /// The Bevy world that holds the objects, with a component for each Logic and each semantic.
    pub fn ecs(&self) -> &bevy_ecs::world::World {
        self.storage.ecs()
    }

    /// From 1.
    pub fn day(&self) -> i64 {
        self.counters.day
    }

    pub(crate) fn next_serial(&mut self) -> i64 {
        self.counters.serial += 1;
        self.counters.serial
    }
}
