//! Runs a game on a thread of its own. A front end sends it requests and receives views, and knows
//! nothing else of the game.

mod editing;
mod launch;
mod modding;
mod shelf;
mod table;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    time::{Duration, Instant},
};

use gloaming_editor::{Command, Report, Watcher};
use gloaming_engine::{Action, Catalog, Error, Game, ModChange, ModSet, Name, Result, Value, View};
pub use launch::Launch;
pub use modding::{Answer, Inquiry};
use serde::{Deserialize, Serialize};
use table::Table;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// A key press, for the `player` Logic.
    Key(Name),
    Order {
        to: Name,
        verb: Name,
        with: Value,
    },
    /// Sets `ui.name` for the screens.
    Set(Name, Value),
    /// Runs a screen's handler.
    Lua {
        screen: Name,
        call: Name,
        with: Value,
    },
    Undo,
    Dawn,
    /// With a name, which may be empty.
    Save(Name),
    /// A save's id.
    Load(Name),
    /// A scenario's name.
    Start(Name),
    /// A mod's name.
    Mod(Name, ModChange),
}

/// Answers one request, or follows a tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub view: View,
    /// False for a tick's.
    pub answers: bool,
    /// It follows one of the editor's commands.
    pub is_editors: bool,
    /// False while the title screen's backdrop is all there is.
    pub playing: bool,
    /// The game has been replaced, or turned back: the view does not follow from the last.
    pub jumped: bool,
    /// The game is a new one, from its first moment.
    pub began: bool,
    /// Why the request was refused, or word that it was done.
    pub notice: Option<Name>,
    /// The verb of an order whose arguments the player must choose.
    pub ask: Option<Name>,
    /// What a screen's handler asks the interface to do.
    pub actions: Vec<Action>,
    pub errors: Vec<String>,
}

/// A reply, with the mods whose art to draw it with if those have changed.
pub type Delivery = (Reply, Option<ModSet>);

/// Only a request may ever come from another player's front end.
enum Job {
    Request(Request),
    Command(Command),
    Inquiry(Inquiry),
    FilesChanged,
    Quit,
}

pub struct Simulation {
    jobs: Sender<Job>,
    pub replies: Receiver<Delivery>,
    pub reports: Receiver<Report>,
    pub answers: Receiver<Answer>,
}

/// The thread's ends of the same.
struct Wires {
    jobs: (Sender<Job>, Receiver<Job>),
    replies: Sender<Delivery>,
    reports: Sender<Report>,
    answers: Sender<Answer>,
}

impl Simulation {
    /// Starts the thread, and waits until it has a game. `wake` is called after each reply is sent.
    pub fn spawn(catalog: Catalog, launch: Option<Launch>, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let (jobs, replies, reports, answers, (ready, readiness)) =
            (channel(), channel(), channel(), channel(), channel());
        let simulation = Self { jobs: jobs.0.clone(), replies: replies.1, reports: reports.1, answers: answers.1 };
        let wires = Wires { jobs, replies: replies.0, reports: reports.0, answers: answers.0 };
        let run = move || match Table::open(catalog, launch) {
            Ok(table) => {
                ready.send(Ok(())).ok();
                wires.serve(table, &wake);
            }
            Err(error) => drop(ready.send(Err(error))),
        };
        std::thread::Builder::new()
            .name("simulation".into())
            .stack_size(Game::STACK_BYTES)
            .spawn(run)
            .map_err(Error::new)?;
        readiness.recv().map_err(Error::new)?.map(|()| simulation)
    }

    pub fn send(&self, request: Request) {
        // If the thread has gone, the front end learns of it from `replies`.
        self.jobs.send(Job::Request(request)).ok();
    }

    pub fn command(&self, command: Command) {
        self.jobs.send(Job::Command(command)).ok();
    }

    pub fn inquire(&self, inquiry: Inquiry) {
        self.jobs.send(Job::Inquiry(inquiry)).ok();
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.jobs.send(Job::Quit).ok();
    }
}

impl Wires {
    fn serve(&self, mut table: Table, wake: &dyn Fn()) {
        let (mut next_tick, mut watching) = (Instant::now(), None);
        let (mut delivery, mut report) = (Some(table.finish(Ok(table.opening()))), None);
        loop {
            if let Some((mut reply, mods)) = delivery.take() {
                reply.errors.extend(
                    mods.as_ref().and_then(|mods| self.watch(mods, &mut watching).err()).map(|error| error.to_string()),
                );
                self.replies.send((reply, mods)).ok();
            }
            report.take().and_then(|report| self.reports.send(report).ok());
            wake();
            let wait =
                if table.wants_ticks() { next_tick.saturating_duration_since(Instant::now()) } else { Duration::MAX };
            delivery = match self.jobs.1.recv_timeout(wait) {
                Ok(Job::Request(request)) => {
                    let reply = table.answer(request);
                    let (reply, mods) = table.finish(reply);
                    Some((Reply { answers: true, ..reply }, mods))
                }
                Ok(Job::Command(command)) => {
                    let ((reply, mods), made) = table.obey(command);
                    report = Some(made);
                    Some((Reply { is_editors: true, ..reply }, mods))
                }
                Ok(Job::Inquiry(inquiry)) => {
                    let (delivery, answers) = table.inquire(inquiry);
                    answers.into_iter().for_each(|answer| drop(self.answers.send(answer)));
                    delivery
                }
                Ok(Job::FilesChanged) => {
                    let reply = table.reload(&table.seat.game.mods().listed_again());
                    (reply != Ok(Reply::default())).then(|| table.finish(reply))
                }
                Err(RecvTimeoutError::Timeout) => {
                    // After a stall the lost ticks are dropped, not run in a rush.
                    next_tick = (next_tick + TICK).max(Instant::now());
                    let ticked = table.seat.game.tick();
                    Some(table.finish(ticked.map(|()| Reply::default())))
                }
                Ok(Job::Quit) | Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    /// Has `watching` follow the folders of `mods`.
    fn watch(&self, mods: &ModSet, watching: &mut Option<(Vec<PathBuf>, Watcher)>) -> Result<()> {
        let folders = Vec::from_iter(mods.iter().flat_map(|each| each.files.folders()).map(PathBuf::from));
        if watching.as_ref().is_none_or(|(watched, _)| *watched != folders) {
            let jobs = self.jobs.0.clone();
            *watching = Some((folders, Watcher::new(mods, Arc::new(move || drop(jobs.send(Job::FilesChanged))))?));
            // A file may have changed since it was read, with nobody watching.
            self.jobs.0.send(Job::FilesChanged).ok();
        }
        Ok(())
    }
}
