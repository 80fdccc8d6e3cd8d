//! What objects have heard, and copies of a game that keep that and who last changed each field.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::watch::Watch;
use crate::{Author, Changer, File, Game, LogicId, Message, ModSet, Name, ObjectId, Result, SlotRef, Value};

/// How many messages are remembered for each object.
const MAX_HEARD: usize = 24;

/// A message or order that one of an object's Logics handled, perhaps several times running.
#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    pub message: Name,
    pub logic: Name,
    pub day: i64,
    pub times: usize,
    /// Plain, as the handler left them the last time.
    pub fields: Value,
    pub refused: Option<Name>,
    pub failed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Trace {
    pub is_on: bool,
    pub is_in_preview: bool,
    /// Whether an order or a night is under way, rather than a view.
    pub is_in_step: bool,
    pub watch: Watch,
    heard: FxHashMap<Name, VecDeque<Heard>>,
}

/// A game as plain data, which another thread or other Logics can take up. It has no undo.
pub struct Snapshot {
    save: Vec<u8>,
    trace: Trace,
    credits: Vec<Authorship>,
}

struct Authorship {
    object: Name,
    field: String,
    /// An object and its Logic, unless it was changed from outside.
    handler: Option<(Name, Name)>,
}

impl Game {
    /// From now on, times each Logic and remembers what each object hears. Of previews, it keeps only the refusals that a step met:
    /// an order's `check` is often as far as a barred way gets.
    pub fn start_tracing(&mut self) {
        self.trace.is_on = true;
    }

    /// The latest deliveries, in the order that they began.
    pub fn message_log(&self) -> impl DoubleEndedIterator<Item = &super::Logged> {
        self.trace.watch.log.iter()
    }

    /// The time that each Logic has taken, longest first.
    pub fn costs(&self) -> Vec<super::Cost> {
        self.trace.watch.costs()
    }

    /// Empties the message log, and starts the timing afresh.
    pub fn clear_watch(&mut self) {
        self.trace.watch = Watch::default();
    }

    /// Oldest first.
    pub fn heard(&self, object: ObjectId) -> impl DoubleEndedIterator<Item = &Heard> {
        self.trace.heard.get(self.id(object)).into_iter().flatten()
    }

    #[cold]
    pub(super) fn note_heard(&mut self, object: ObjectId, logic: LogicId, message: &Message, failed: bool) {
        let began = self.trace.watch.end(&self.world.registry().logic(logic).name);
        if self.trace.is_in_preview && !(self.trace.is_in_step && message.is_refused() && message.spec().id.is_some()) {
            return;
        }
        let mut now = Heard {
            message: message.spec().name.clone(),
            logic: self.registry().logic(logic).name.clone(),
            day: self.day(),
            times: 1,
            fields: self.plain(&message.fields()),
            refused: message.refused(),
            failed,
        };
        self.trace.watch.log(began, self.guard.depth(), self.world.id(object), &now);
        let heard = self.trace.heard.entry(self.world.id(object).clone()).or_default();
        // Several Logics may take turns at one message, as on every tick, so a repeat need not be the very last.
        let mut run =
            heard.iter().enumerate().rev().take_while(|(_, old)| (&old.message, old.day) == (&now.message, now.day));
        let repeat = run.find(|(_, old)| (&old.logic, &old.refused, old.failed) == (&now.logic, &now.refused, failed));
        if let Some(old) = repeat.map(|(index, _)| index).and_then(|index| heard.remove(index)) {
            // An order's `check` and `run` are one hearing.
            now.times = old.times + usize::from(message.spec().id.is_some());
        }
        heard.push_back(now);
        heard.drain(..heard.len().saturating_sub(MAX_HEARD));
    }

    pub fn snapshot(&self) -> Snapshot {
        let (registry, mut credits) = (self.registry(), Vec::new());
        for object in self.objects() {
            let of_logics = self.logics_of(object).iter().flat_map(|&logic| registry.logic(logic).fields.values());
            for &slot in SlotRef::UNIVERSAL.iter().chain(of_logics) {
                let handler = match self.last_author(object, slot) {
                    None => continue,
                    Some(Changer::Outside) => None,
                    Some(Changer::Handler(by)) => {
                        Some((self.id(by.object).clone(), registry.logic(by.logic).name.clone()))
                    }
                };
                credits.push(Authorship { object: self.id(object).clone(), field: registry.slot_name(slot), handler });
            }
        }
        Snapshot { save: self.save_to_bytes(), trace: self.trace.clone(), credits }
    }

    /// Takes up a snapshot with `mods`, whose Logics may have changed since, as for a save.
    pub fn restore(mods: ModSet, snapshot: &Snapshot) -> Result<Self> {
        let mut game = Self::load(mods, &File::in_memory("the running game", &snapshot.save))?;
        game.trace = snapshot.trace.clone();
        for Authorship { object, field, handler } in &snapshot.credits {
            let changer = match handler {
                None => Some(Changer::Outside),
                Some((object, logic)) => {
                    let author = game.find(object).zip(game.registry().find_logic(logic));
                    author.map(|(object, logic)| Changer::Handler(Author { object, logic }))
                }
            };
            if let (Some(object), Ok(slot), Some(by)) = (game.find(object), game.registry().slot_named(field), changer)
            {
                game.credit(object, slot, by);
            }
        }
        Ok(game)
    }
}
