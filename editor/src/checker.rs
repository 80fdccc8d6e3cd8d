//! The slow work that follows an edit, on a thread of its own: it keeps unsaved work against a crash,
//! loads the art, and starts the game to see what goes wrong.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::JoinHandle,
    time::Duration,
};

use gloaming_engine::{Error, Fault, Game, ModSet, Result, Setup, Value};
use gloaming_scene::Art;

use crate::{
    editor::Waker,
    project::{Unsaved, write_atomically},
};

/// While edits keep coming, the work is done no more often than this.
const REST: Duration = Duration::from_millis(400);

pub(crate) struct Job {
    pub unsaved: Unsaved,
    /// Where to keep it, unless an earlier crash's work still waits there.
    pub recovery: Option<PathBuf>,
    /// False if the game is known not to start.
    pub is_sound: bool,
    pub revision: u64,
}

pub(crate) struct Findings {
    pub revision: u64,
    pub faults: Vec<Fault>,
    pub art: Option<Arc<Art>>,
}

pub(crate) struct Checker {
    jobs: Option<Sender<Job>>,
    pub findings: Receiver<Findings>,
    thread: Option<JoinHandle<()>>,
}

impl Checker {
    pub fn new(art: Option<Arc<Art>>, wake: Waker) -> Result<Self> {
        let ((jobs, inbox), (outbox, findings)) = (channel(), channel());
        let report = move |found| {
            outbox.send(found).ok();
            wake();
        };
        let thread = std::thread::Builder::new().name("checker".into()).stack_size(Game::STACK_BYTES);
        let thread =
            thread.spawn(move || Worker { art, ..Worker::default() }.serve(&inbox, &report)).map_err(Error::new)?;
        Ok(Self { jobs: Some(jobs), findings, thread: Some(thread) })
    }

    pub fn send(&self, job: Job) {
        self.jobs.as_ref().map(|jobs| jobs.send(job));
    }
}

impl Drop for Checker {
    /// Waits, so that the recovery file matches the last job.
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

#[derive(Default)]
struct Worker {
    art: Option<Arc<Art>>,
    /// The stamps of art that cannot be loaded, and why.
    broken_art: Option<(Vec<u64>, Error)>,
    /// The recovery file that it has charge of.
    kept: Option<PathBuf>,
}

impl Worker {
    fn serve(mut self, inbox: &Receiver<Job>, report: &dyn Fn(Findings)) {
        let mut next = inbox.recv().ok();
        while let Some(job) = inbox.try_iter().last().or(next.take()) {
            let mut errors =
                Vec::from_iter(job.recovery.as_deref().and_then(|path| self.keep(path, &job.unsaved).err()));
            match inbox.recv_timeout(REST / 4) {
                Ok(newer) => {
                    std::thread::sleep(REST);
                    next = Some(newer);
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let mut faults = Vec::new();
            if let Ok(mods) = job.unsaved.mods().map_err(|error| errors.push(error)) {
                errors.extend(self.load_art(&mods));
                if job.is_sound {
                    faults = self.try_game(mods).map_err(|error| errors.push(error)).unwrap_or_default();
                }
            }
            faults.extend(errors.into_iter().map(|error| Fault { error, object: None, times: 1 }));
            report(Findings { revision: job.revision, faults, art: self.art.clone() });
            next = inbox.recv().ok();
        }
    }

    fn keep(&mut self, path: &Path, unsaved: &Unsaved) -> Result<()> {
        // A mod's first save gives it a folder, and so another file.
        self.kept.replace(path.into()).filter(|former| former != path).map(std::fs::remove_file);
        match unsaved.for_recovery()? {
            Some(bytes) => write_atomically(path, &bytes),
            None if path.exists() => std::fs::remove_file(path).map_err(Error::new),
            None => Ok(()),
        }
    }

    fn load_art(&mut self, mods: &ModSet) -> Option<Error> {
        let stamps = Art::stamps(mods);
        self.broken_art.take_if(|(broken, _)| *broken != stamps);
        if self.broken_art.is_none() && self.art.as_ref().is_none_or(|art| !art.is_of(mods)) {
            let loaded = match &mut self.art {
                Some(art) => Arc::make_mut(art).reload(mods),
                None => Art::load(mods).map(|art| self.art = Some(art.into())),
            };
            self.broken_art = loaded.err().map(|error| (stamps, error));
        }
        self.broken_art.as_ref().map(|(_, error)| error.clone())
    }

    fn try_game(&self, mods: ModSet) -> Result<Vec<Fault>> {
        let mut game = Game::new(mods, &Setup::default())?;
        let player = game.first_player()?;
        let has_eye = game.view(player, &Value::Nil)?.eye.is_some();
        let (mut faults, mut seen) = (game.take_faults(), HashSet::new());
        let mut add = |object: Option<_>, error| faults.push(Fault { error, object, times: 1 });
        if !has_eye {
            let cause = "Nobody can be played yet. Place someone on the map, and set his `controller` to";
            add(None, Error::new(format!("{cause} `{}`.", game.id(player))));
        }
        for object in game.templates().chain(game.objects()) {
            let look = game.look_of(Some(object));
            if let Some(art) = self.art.as_ref().filter(|_| !look.is_empty() && seen.insert(look.clone()))
                && art.patch_names().all(|name| *name != look)
            {
                add(Some(game.id(object).clone()), Error::unknown("patch", &look, art.patch_names()).about("look"));
            }
        }
        Ok(faults)
    }
}
