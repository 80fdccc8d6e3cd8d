//! Every way the world can change, and the one function that makes a change.

use std::mem::swap;

use serde::{Deserialize, Serialize};

use super::storage::{Identity, Row, Slot};
use crate::{Discovery, Name, News, ObjectId, Place, SlotRef, Value, World, declare::StoreId};

/// How much news a player keeps; the oldest goes first.
const MAX_NEWS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Clock {
    Day,
    Tick,
}

/// When a delayed message arrives. Those due together arrive in the order they were sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Due {
    pub clock: Clock,
    pub time: i64,
    pub serial: i64,
}

#[derive(Clone)]
pub(crate) struct Pending {
    pub object: ObjectId,
    pub message: Name,
    /// Plain, so that it outlives the mod that declared the message.
    pub fields: Value,
}

pub(crate) struct Shape {
    pub identity: Option<Identity>,
    pub rows: Vec<(StoreId, Option<Row>)>,
}

/// A new state for one part of the world. Once applied it holds the old state, and so undoes itself.
pub(crate) enum Change {
    Field(ObjectId, SlotRef, Slot),
    /// Spawns, despawns, or alters which Logics an object has and hears.
    Shape(ObjectId, Box<Shape>),
    /// Whether the object's id is taken.
    Claim(ObjectId, bool),
    Cell(Place, u32),
    Discovery(ObjectId, Place, Discovery),
    /// Whether the player has had the object revealed.
    Revealed(ObjectId, ObjectId, bool),
    /// An item to add, or else the last is taken back; and the oldest, if it made way.
    News(ObjectId, Box<[Option<News>; 2]>),
    Pending(Box<(Due, Option<Pending>)>),
}

impl Change {
    /// Roughly the bytes that it holds.
    pub(super) fn weight(&self) -> usize {
        const ENTRY: usize = 64;
        match self {
            Self::Field(_, _, slot) => slot.value.weight(),
            Self::Shape(_, shape) => {
                let slots = shape.rows.iter().flat_map(|(_, row)| row).flatten();
                shape.identity.as_ref().map_or(0, |_| ENTRY)
                    + slots.map(|slot| size_of::<Value>() + slot.value.weight()).sum::<usize>()
            }
            Self::News(_, items) => items.iter().flatten().map(|news| news.text.len()).sum(),
            Self::Pending(entry) => entry.1.as_ref().map_or(0, |pending| ENTRY + pending.fields.weight()),
            _ => 0,
        }
    }

    /// Whether, once applied, it undoes to a value that the same step had written.
    #[inline]
    pub(super) fn is_superseded_in(&self, step: u32) -> bool {
        matches!(self, Self::Field(_, _, old) if old.step == step)
    }
}

impl World {
    /// Makes every write, whether of a Logic, a rollback, an undo or a load, and keeps the indexes true.
    #[inline(always)]
    pub(super) fn apply(&mut self, change: &mut Change) {
        match change {
            Change::Field(object, at, slot) => {
                let held = self.storage.slot_mut(*object, *at).expect("a write is checked before it is made");
                swap(held, slot);
                let (gained, lost) = (held.value.weight(), slot.value.weight());
                if matches!(*at, SlotRef::LOCATION | SlotRef::ACTIVE) {
                    let now = held.value.clone();
                    self.reindex_field(*object, *at, &slot.value, &now);
                }
                if gained | lost != 0 {
                    self.reweigh(gained, lost);
                }
            }
            other => {
                let gained = other.weight();
                self.apply_rare(other);
                self.reweigh(gained, other.weight());
            }
        }
    }

    fn reweigh(&mut self, gained: usize, lost: usize) {
        self.weight = self.weight + gained - lost;
        self.journal.unweighed += lost;
    }

    #[inline(never)]
    fn apply_rare(&mut self, change: &mut Change) {
        match change {
            Change::Field(..) => self.apply(change),
            Change::Shape(object, shape) => {
                self.index_object(*object, false);
                self.storage.swap(*object, &mut shape.identity, &mut shape.rows);
                self.index_object(*object, true);
            }
            Change::Claim(object, taken) => {
                let id = self.id(*object).clone();
                *taken = if *taken { self.ids.insert(id, *object) } else { self.ids.remove(&id) }.is_some();
            }
            Change::Cell(place, kind) => swap(self.map.kind_mut(*place), kind),
            Change::Discovery(player, place, level) => {
                swap(self.knowledge.entry(*player).or_default().level_mut(&self.map, *place), level);
            }
            Change::Revealed(player, object, revealed) => {
                let all = &mut self.knowledge.entry(*player).or_default().revealed;
                *revealed = if *revealed { !all.insert(*object) } else { all.remove(object) };
            }
            Change::News(player, items) => {
                let news = &mut self.knowledge.entry(*player).or_default().news;
                **items = match std::mem::take(&mut **items) {
                    [Some(newest), _] => {
                        news.push_back(newest);
                        [None, (news.len() > MAX_NEWS).then(|| news.pop_front()).flatten()]
                    }
                    [None, oldest] => {
                        oldest.into_iter().for_each(|oldest| news.push_front(oldest));
                        [news.pop_back(), None]
                    }
                };
            }
            Change::Pending(entry) => {
                entry.1 = match entry.1.take() {
                    Some(pending) => self.pending.insert(entry.0, pending),
                    None => self.pending.remove(&entry.0),
                };
            }
        }
    }
}
