//! What each player has discovered and been told, and what that lets him read.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::Change;
use crate::{Known, Map, Name, ObjectId, Place, Value, World};

/// How well a player knows a cell. It never falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Discovery {
    #[default]
    Unseen,
    Seen,
    LookedAt,
    Visited,
}

impl Discovery {
    pub const ALL: [Self; 4] = [Self::Unseen, Self::Seen, Self::LookedAt, Self::Visited];

    pub fn name(self) -> &'static str {
        ["unseen", "seen", "looked_at", "visited"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub day: i64,
    /// The order or night that brought it.
    pub turn: i64,
    pub text: Name,
}

#[derive(Default)]
pub(crate) struct Knowledge {
    /// By layer, then row by row. A layer is empty until something on it is discovered.
    pub cells: Vec<Vec<Discovery>>,
    pub revealed: BTreeSet<ObjectId>,
    pub news: VecDeque<News>,
}

impl Knowledge {
    pub(super) fn level_mut(&mut self, map: &Map, place: Place) -> &mut Discovery {
        let layer = map.layer(place.layer);
        self.cells.resize(map.layers().count(), Vec::new());
        let cells = &mut self.cells[place.layer.0 as usize];
        cells.resize(layer.cells.len(), Discovery::Unseen);
        &mut cells[layer.index(place).expect("a write is checked before it is made")]
    }
}

/// One player's eyes. Reading through it gives nil for whatever he may not learn.
pub(crate) struct Viewer {
    pub player: ObjectId,
    /// The objects that he can make out just now.
    pub sighted: BTreeSet<ObjectId>,
    /// The cells that he can see just now.
    pub visible: BTreeSet<Place>,
}

impl Viewer {
    fn owns(&self, world: &World, object: ObjectId) -> bool {
        object == self.player || *world.semantic(object, "controller") == Value::Object(self.player)
    }

    /// Whether he knows that the object is there, so that a query may list it.
    pub fn notices(&self, world: &World, object: ObjectId) -> bool {
        self.sighted.contains(&object) || self.owns(world, object) || world.is_revealed(self.player, object)
    }

    pub fn may_read(&self, world: &World, object: ObjectId, known: Known) -> bool {
        match known {
            Known::Never => false,
            Known::Owner => self.owns(world, object),
            // A race or a carried sword stands nowhere: he has come to it by a field that he may read.
            Known::Seen => self.notices(world, object) || world.location(object).is_none(),
        }
    }

    pub fn may_see(&self, world: &World, place: Place) -> bool {
        self.visible.contains(&place) || world.discovery(self.player, place) > Discovery::Unseen
    }
}

impl World {
    /// The objects with the `player` Logic, oldest first.
    pub fn players(&self) -> Vec<ObjectId> {
        self.holders_of_any(self.registry.find_logic("player"))
    }

    pub fn first_player(&self) -> crate::Result<ObjectId> {
        self.players().first().copied().ok_or_else(|| crate::Error::new("the scenario has no player"))
    }

    pub fn discovery(&self, player: ObjectId, place: Place) -> Discovery {
        let level = || {
            let cells = self.knowledge.get(&player)?.cells.get(place.layer.0 as usize)?;
            cells.get(self.map.layer(place.layer).index(place)?).copied()
        };
        level().unwrap_or_default()
    }

    /// Raises what the player knows of a cell to `level`. Off the map there is nothing to know.
    pub fn discover(&mut self, player: ObjectId, place: Place, level: Discovery) {
        if self.map.contains(place) && self.discovery(player, place) < level && self.has_room_to_know(player, place) {
            self.change(Change::Discovery(player, place, level));
        }
    }

    /// A player's first discovery on a layer takes a byte for each of its cells.
    fn has_room_to_know(&self, player: ObjectId, place: Place) -> bool {
        const MAX_KNOWN_CELLS: usize = 1 << 28;
        let known = self.knowledge.get(&player).and_then(|known| known.cells.get(place.layer.0 as usize));
        if known.is_some_and(|cells| !cells.is_empty()) || self.author.is_none() {
            return true;
        }
        crate::game::fuel::spend(self.knowledge.len() as i64);
        let total: usize = self.knowledge.values().flat_map(|known| &known.cells).map(Vec::len).sum();
        if total > MAX_KNOWN_CELLS {
            crate::game::fuel::cut_off("stopped for giving players over 256 MB of knowledge; do players multiply?");
        }
        total <= MAX_KNOWN_CELLS
    }

    pub fn is_revealed(&self, player: ObjectId, object: ObjectId) -> bool {
        self.knowledge.get(&player).is_some_and(|known| known.revealed.contains(&object))
    }

    /// From now on the player may read the object's `known = "seen"` fields, wherever it is.
    pub fn reveal(&mut self, player: ObjectId, object: ObjectId) {
        if !self.is_revealed(player, object) {
            self.change(Change::Revealed(player, object, true));
        }
    }

    /// Oldest first.
    pub fn news(&self, player: ObjectId) -> impl DoubleEndedIterator<Item = &News> {
        self.knowledge.get(&player).into_iter().flat_map(|known| &known.news)
    }

    pub fn tell(&mut self, player: ObjectId, text: &str) {
        let item = News { day: self.counters.day, turn: self.counters.turn, text: text.into() };
        self.change(Change::News(player, Box::new([Some(item), None])));
    }
}
