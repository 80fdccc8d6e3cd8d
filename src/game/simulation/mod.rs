//! Runs a game on a thread of its own. A front end sends it requests and receives views, and knows
//! nothing else of the game.

mod editing;
mod launch;
mod table;

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    time::{Duration, Instant},
};

use gloaming_editor::{Command, Report};
use gloaming_engine::{Action, Catalog, Error, Game, ModSet, Name, Result, Value, View};
pub use launch::Launch;
use serde::{Deserialize, Serialize};
use table::Table;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// How often the files of screens and Logics are checked for changes.
const WATCH: Duration = Duration::from_millis(400);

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

/// The editor's commands are not requests: no other player's front end may ever send one.
enum Job {
    Request(Request),
    Command(Command),
}

pub struct Simulation {
    jobs: Sender<Job>,
    pub replies: Receiver<Delivery>,
    pub reports: Receiver<Report>,
}

impl Simulation {
    /// Starts the thread, and waits until it has a game. `wake` is called after each reply is sent.
    pub fn spawn(catalog: Catalog, launch: Option<Launch>, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let ((jobs, inbox), (outbox, replies), (ready, readiness)) = (channel(), channel(), channel());
        let (to_editor, reports) = channel();
        let run = move || match Table::open(catalog, launch) {
            Ok(table) => {
                ready.send(Ok(())).ok();
                serve(table, &inbox, &|delivery, report| {
                    outbox.send(delivery).ok();
                    report.and_then(|report| to_editor.send(report).ok());
                    wake();
                });
            }
            Err(error) => drop(ready.send(Err(error))),
        };
        std::thread::Builder::new()
            .name("simulation".into())
            .stack_size(Game::STACK_BYTES)
            .spawn(run)
            .map_err(Error::new)?;
        readiness.recv().map_err(Error::new)?.map(|()| Self { jobs, replies, reports })
    }

    pub fn send(&self, request: Request) {
        // If the thread has gone, the front end learns of it from `replies`.
        self.jobs.send(Job::Request(request)).ok();
    }

    pub fn command(&self, command: Command) {
        self.jobs.send(Job::Command(command)).ok();
    }
}

fn serve(mut table: Table, inbox: &Receiver<Job>, deliver: &dyn Fn(Delivery, Option<Report>)) {
    deliver(table.finish(Ok(table.opening())), None);
    let (mut next_tick, mut next_watch) = (Instant::now(), Instant::now() + WATCH);
    loop {
        let next = if table.wants_ticks() { next_tick.min(next_watch) } else { next_watch };
        match inbox.recv_timeout(next.saturating_duration_since(Instant::now())) {
            Ok(Job::Request(request)) => {
                let reply = table.answer(request);
                let (reply, mods) = table.finish(reply);
                deliver((Reply { answers: true, ..reply }, mods), None);
            }
            Ok(Job::Command(command)) => {
                let ((reply, mods), report) = table.obey(command);
                deliver((Reply { is_editors: true, ..reply }, mods), Some(report));
            }
            Err(RecvTimeoutError::Timeout) if next == next_watch => {
                next_watch = Instant::now() + WATCH;
                if let Some(reply) = table.reload_changes() {
                    deliver(table.finish(reply), None);
                }
            }
            Err(RecvTimeoutError::Timeout) => {
                // After a stall the lost ticks are dropped, not run in a rush.
                next_tick = (next_tick + TICK).max(Instant::now());
                let ticked = table.seat.game.tick();
                deliver(table.finish(ticked.map(|()| Reply::default())), None);
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
