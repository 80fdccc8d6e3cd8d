//! A running game, as the editor knows it: a copy that follows the real one, which is on another thread.

use gloaming_engine::{
    Amendment, Fault, Game, Mod, ModSet, Name, Names, ObjectId, Result, Role, Snapshot, Value, World, fail, record,
};

use crate::{
    SourceEdit, Stroke,
    edit::{Assignment, Subject},
};

/// What the editor asks of the simulation. Each is answered by one [`Report`].
pub enum Command {
    /// Starts a trial. The game that was running waits until `Stop`.
    Play(ModSet),
    Stop,
    Amend(Vec<Amendment>),
    Undo,
    Night,
    /// The same mods with newer files. The game keeps its data.
    Reload(ModSet),
    /// Offers a mod that has just been saved among the games that can be started.
    Install(Box<Mod>),
    Inspect,
}

pub struct Report {
    /// `None` if no game is being played.
    pub game: Option<(ModSet, Snapshot)>,
    pub is_trial: bool,
    /// All that has gone wrong since the game began, or its Logics were reloaded.
    pub faults: Vec<Fault>,
    /// Why the command was not carried out.
    pub refusal: Option<String>,
}

pub(crate) struct Live {
    pub game: Game,
    pub is_trial: bool,
    /// What this gesture has done to the copy, and the real game has yet to be told.
    pub pending: Vec<Amendment>,
}

impl Live {
    fn amend(&mut self, amendments: impl IntoIterator<Item = Amendment>) -> Result<()> {
        let amendments = Vec::from_iter(amendments);
        self.game.amend(&amendments).map(|()| self.pending.extend(amendments))
    }
}

impl Subject for Live {
    fn world(&self) -> &World {
        &self.game
    }

    fn assign(&mut self, assignments: Vec<Assignment>) -> Result<()> {
        let registry = self.game.registry().clone();
        let set = |(object, slot, value): Assignment| Amendment::Set {
            object,
            field: registry.slot_name(slot).into(),
            value,
        };
        self.amend(assignments.into_iter().map(set))
    }

    fn create(&mut self, entries: Names<Value>) -> Result<()> {
        self.amend(entries.into_iter().map(|(id, entry)| Amendment::Spawn(entry.with("id", id))))
    }

    fn delete(&mut self, objects: &[Name]) -> Result<()> {
        self.amend(objects.iter().cloned().map(Amendment::Despawn))
    }

    fn add_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()> {
        self.amend(objects.iter().map(|id| Amendment::AddLogic { object: id.clone(), logic: logic.clone() }))
    }

    fn remove_logic(&mut self, objects: &[Name], logic: &Name) -> Result<()> {
        self.amend(objects.iter().map(|id| Amendment::RemoveLogic { object: id.clone(), logic: logic.clone() }))
    }

    fn paint(&mut self, Stroke { layer, cells, role, class, erase }: Stroke) -> Result<()> {
        if role == Role::Objects {
            fail!("in a running game, objects are placed one at a time");
        }
        self.amend([Amendment::Paint { layer, cells, role, class, erase }])
    }

    fn change_source(&mut self, _: SourceEdit) -> Result<()> {
        fail!("that can be changed only in the source")
    }

    fn outline_of(&self, object: ObjectId) -> Value {
        let logics = self.game.logics_of(object).iter().map(|&logic| self.game.registry().logic(logic).name.clone());
        record! { "template" => self.game.plain(&self.game.template(object).into()), "logics" => Value::list(logics) }
    }
}
