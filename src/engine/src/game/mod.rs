//! A running game: a world, and the handlers that act on it.

mod adopt;
mod amend;
mod deliver;
pub(crate) mod fuel;
mod guard;
mod lifecycle;
mod orders;
mod reload;
mod route;
mod step;
mod time;
mod trace;
mod watch;

use std::ops::{Deref, DerefMut};

pub use amend::Amendment;
pub use deliver::Fault;
pub(crate) use guard::Guard;
pub use orders::{Offer, Picker};
pub use reload::Reloaded;
pub use route::Route;
pub use trace::{Heard, Snapshot};
pub use watch::{Cost, Logged};

use crate::{Error, Findings, Key, ModSet, Name, Names, ObjectId, Result, Value, World, lua::Host, query::QueryCache};

/// Done, or refused for a reason that a player can read. A refusal is part of the game, not an error.
pub type Verdict = std::result::Result<(), Name>;

/// Reads and plain writes are the [`World`]'s, to which a game dereferences; whatever may run a
/// handler is here.
pub struct Game {
    world: World,
    pub(crate) lua: Host,
    pub(crate) guard: Guard,
    pub(crate) queries: QueryCache,
    pub(crate) mods: ModSet,
    pub(crate) screens: crate::view::Screens,
    /// The mods that the loaded save names and this game lacks. Later saves name them still.
    pub absent_mods: Vec<crate::SavedMod>,
    /// For each option, the mechanic that the save chose and no loaded mod has. Later saves name them still.
    pub(crate) absent_mechanics: Names<Name>,
    /// The world as `mods` describe it, once a reload has needed that. The next brings one forward, to compare.
    drafts: Option<Box<[crate::Draft; 2]>>,
    faults: Vec<Fault>,
    trace: trace::Trace,
}

impl Deref for Game {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Game {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Game {
    /// The stack for a thread that runs a game. Handlers nest 48 deep through Lua, and the default is small.
    pub const STACK_BYTES: usize = 64 << 20;

    /// A game with its mods' Logics and screens loaded, and nothing in its world.
    pub(crate) fn empty(mods: ModSet, seed: u64) -> Result<Self> {
        let mods = mods.with_sources_kept();
        let (lua, registry) = Findings::strictly(|findings| Host::load(&mods, findings))?;
        let screens = Findings::strictly(|findings| Ok(crate::view::Screens::load(&mods, findings)))?;
        let world = World::new(registry.into(), seed);
        Ok(Self {
            world,
            lua,
            guard: Guard::default(),
            queries: QueryCache::default(),
            mods,
            screens,
            absent_mods: Vec::new(),
            absent_mechanics: Names::default(),
            drafts: None,
            faults: Vec::new(),
            trace: trace::Trace::default(),
        })
    }

    pub fn mods(&self) -> &ModSet {
        &self.mods
    }

    /// [`World::set`]. Through `Deref`, `value` could not be read from the game in the same call.
    pub fn set<T: Into<Value>>(&mut self, object: ObjectId, key: Key<T>, value: T) -> Result<()> {
        self.world.set(object, key, value)
    }

    /// Runs `work`, and takes back all that it did if it fails.
    pub fn atomically<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.keep_if(work, |_| true)
    }

    /// Runs `work` for its answer alone: all that it did is taken back, dice included.
    pub fn preview<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.trace.is_in_preview, true);
        let answer = self.keep_if(work, |_| false);
        self.trace.is_in_preview = outer;
        answer
    }

    #[inline]
    fn keep_if<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>, wanted: impl FnOnce(&T) -> bool) -> Result<T> {
        let savepoint = self.savepoint();
        let result = work(self);
        if result.as_ref().is_ok_and(wanted) {
            self.commit(savepoint)
        } else {
            self.roll_back(savepoint)
        }
        result
    }

    /// Runs `work` as one step of the player's undo, unless it is part of something larger already.
    /// A refusal takes it all back.
    pub(crate) fn turn(&mut self, work: impl FnOnce(&mut Self) -> Result<Verdict>) -> Result<Verdict> {
        if self.in_transaction() {
            return self.keep_if(work, Verdict::is_ok);
        }
        let start = self.begin_step();
        self.trace.is_in_step = true;
        let verdict = work(self);
        self.trace.is_in_step = false;
        self.end_step(start, matches!(verdict, Ok(Ok(()))));
        verdict
    }

    /// Runs a delivery to many objects, in which a handler that keeps running away is soon given up.
    fn sweep<T>(&mut self, deliver: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.guard.strikes.is_some() {
            return deliver(self);
        }
        self.guard.strikes = Some(Vec::new());
        let result = deliver(self);
        self.guard.strikes = None;
        self.guard.heavy.clear();
        result
    }

    /// Sends `added` to all the Logics of objects that files have brought.
    pub(crate) fn greet_all(&mut self, objects: Vec<ObjectId>) -> Result<()> {
        self.sweep(|game| objects.into_iter().try_for_each(|object| game.greet(object, 0)))
    }

    /// The handlers that have failed since this was last called. The game went on without them.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.faults)
    }

    /// Notes an error that the game can go on from. The same one again is only counted.
    pub(crate) fn report(&mut self, error: Error) {
        self.report_on(None, error);
    }

    fn report_on(&mut self, object: Option<Name>, error: Error) {
        /// A broken Logic on thousands of objects is no clearer for being listed thousands of times.
        const MAX_LISTED: usize = 20;
        const MAX_FAULTS: usize = 1000;
        let alike = self.faults.iter().filter(|fault| fault.error.origin() == error.origin()).count();
        let repeats = |fault: &&mut Fault| {
            fault.error == error || (alike >= MAX_LISTED && fault.error.origin() == error.origin())
        };
        let is_full = self.faults.len() >= MAX_FAULTS;
        match self.faults.iter_mut().rev().find(repeats) {
            Some(fault) => fault.times += 1,
            None if is_full => {}
            None => self.faults.push(Fault { error, object, times: 1 }),
        }
    }
}
