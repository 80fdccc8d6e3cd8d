//! Remembers how to take changes back: to a savepoint, or to the start of one of the player's steps.

use std::collections::VecDeque;

use super::{Change, Counters};
use crate::{World, game::fuel};

/// How many steps can be undone.
const MAX_STEPS: usize = 100;
/// Older steps are forgotten sooner when they hold more changes than this (about 50 MB), or values of more bytes.
const MAX_CHANGES: usize = 1 << 20;
const MAX_WEIGHT: usize = 128 << 20;
/// The most bytes of overwritten values that open savepoints may hold, since those cannot be forgotten.
const MAX_HELD: usize = 512 << 20;

/// A moment to go back to. Each must be ended by `commit` or `roll_back`, innermost first.
#[must_use]
pub(crate) struct Savepoint {
    changes: usize,
    counters: Counters,
    /// Where the savepoint around this one began.
    outer: usize,
    held: usize,
}

struct Step {
    start: Savepoint,
    serial: u32,
}

#[derive(Default)]
pub(super) struct Journal {
    undo: VecDeque<Change>,
    steps: VecDeque<Step>,
    open_savepoints: usize,
    /// Where the innermost savepoint began.
    innermost: usize,
    last_serial: u32,
    /// The serial of the step that writes belong to; 0 when there is none to undo.
    pub current: u32,
    /// The most that it can have gained in weight since it was last weighed.
    pub unweighed: usize,
    held: usize,
}

impl Journal {
    /// Drops the changes since `start` that an earlier one of this step makes needless. This is what
    /// lets any number of ticks fold into one step.
    #[inline]
    fn fold(&mut self, start: usize) {
        if self.steps.is_empty() {
            return self.undo.clear();
        }
        if start < self.undo.len() {
            self.drop_superseded(start);
        }
    }

    fn drop_superseded(&mut self, start: usize) {
        // Usually they all are, and then nothing has to be moved.
        while self.undo.len() > start && self.undo.pop_back_if(|change| change.is_superseded_in(self.current)).is_some()
        {
        }
        let mut kept = start;
        for index in start..self.undo.len() {
            if !self.undo[index].is_superseded_in(self.current) {
                self.undo.swap(kept, index);
                kept += 1;
            }
        }
        while self.undo.len() > kept {
            self.undo.pop_back();
        }
        while self.undo.len() > MAX_CHANGES {
            self.forget_oldest_step();
        }
        if self.unweighed > MAX_WEIGHT {
            self.unweighed = 0;
            while self.undo.iter().map(Change::weight).sum::<usize>() > MAX_WEIGHT {
                self.forget_oldest_step();
            }
        }
    }

    fn forget_oldest_step(&mut self) {
        self.steps.pop_front();
        let forgotten = self.steps.front().map_or(self.undo.len(), |step| step.start.changes);
        self.undo.drain(..forgotten);
        self.steps.iter_mut().for_each(|step| step.start.changes -= forgotten);
    }

    fn resume_last_step(&mut self) {
        self.current = self.steps.back().map_or(0, |step| step.serial);
    }
}

impl World {
    #[inline(always)]
    pub(crate) fn change(&mut self, mut change: Change) {
        let unweighed = self.journal.unweighed;
        self.apply(&mut change);
        if self.journal.unweighed != unweighed {
            self.hold(self.journal.unweighed - unweighed);
        }
        self.journal.undo.push_back(change);
        if self.journal.open_savepoints == 0 {
            self.journal.fold(self.journal.undo.len() - 1);
        }
    }

    fn hold(&mut self, bytes: usize) {
        self.journal.held = if self.in_transaction() { self.journal.held + bytes } else { 0 };
        if self.journal.held > MAX_HELD && self.author.is_some() {
            fuel::cut_off("stopped for overwriting over 512 MB of data in one turn");
        }
    }

    /// `change` for a field that holds a list or a record. Building one up an item at a time would
    /// keep a copy for each item, so only the first under a savepoint is kept.
    pub(super) fn change_large(&mut self, mut change: Change, size: usize) {
        let field_of =
            |change: &Change| if let Change::Field(object, slot, _) = change { Some((*object, *slot)) } else { None };
        let since_savepoint = self.journal.undo.range(self.journal.innermost..).rev();
        let is_kept = self.in_transaction()
            && since_savepoint.take(16).map_while(field_of).any(|field| Some(field) == field_of(&change));
        fuel::spend(size as i64 / if is_kept || !self.in_transaction() { 32 } else { 2 });
        if is_kept { self.apply(&mut change) } else { self.change(change) }
    }

    #[inline]
    pub(crate) fn savepoint(&mut self) -> Savepoint {
        self.journal.open_savepoints += 1;
        let changes = self.journal.undo.len();
        let outer = std::mem::replace(&mut self.journal.innermost, changes);
        Savepoint { changes, counters: self.counters, outer, held: self.journal.held }
    }

    #[inline]
    pub(crate) fn commit(&mut self, savepoint: Savepoint) {
        self.journal.open_savepoints -= 1;
        self.journal.innermost = savepoint.outer;
        if self.journal.open_savepoints == 0 {
            self.journal.held = 0;
            self.journal.fold(savepoint.changes);
        }
    }

    pub(crate) fn roll_back(&mut self, savepoint: Savepoint) {
        self.journal.open_savepoints -= 1;
        self.journal.innermost = savepoint.outer;
        self.journal.held = savepoint.held;
        self.rewind(&savepoint);
    }

    fn rewind(&mut self, to: &Savepoint) {
        while self.journal.undo.len() > to.changes
            && let Some(mut change) = self.journal.undo.pop_back()
        {
            self.apply(&mut change);
        }
        self.counters = to.counters;
    }

    pub(crate) fn in_transaction(&self) -> bool {
        self.journal.open_savepoints > 0
    }

    /// Opens the outermost savepoint as the start of a new undo step. `end_step` ends it.
    pub(crate) fn begin_step(&mut self) -> Savepoint {
        let savepoint = self.savepoint();
        self.journal.last_serial += 1;
        self.journal.current = self.journal.last_serial;
        self.counters.turn += 1;
        savepoint
    }

    /// Changes whenever anything is written or drawn, while a savepoint is open.
    pub(crate) fn progress(&self) -> (usize, Counters) {
        (self.journal.undo.len(), self.counters)
    }

    pub(crate) fn end_step(&mut self, start: Savepoint, wanted: bool) {
        if !wanted {
            self.roll_back(start);
            return self.journal.resume_last_step();
        }
        self.journal.steps.push_back(Step { start: Savepoint { ..start }, serial: self.journal.current });
        self.commit(start);
        if self.journal.steps.len() > MAX_STEPS {
            self.journal.forget_oldest_step();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.journal.steps.is_empty() && !self.in_transaction()
    }

    /// Takes back the last order or night, and all that has happened since. False if there is none.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.can_undo().then(|| self.journal.steps.pop_back()).flatten() else { return false };
        self.rewind(&step.start);
        self.journal.resume_last_step();
        true
    }

    /// How many changes the journal holds.
    pub fn journal_len(&self) -> usize {
        self.journal.undo.len()
    }
}
