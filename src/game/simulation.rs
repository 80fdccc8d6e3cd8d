//! Runs a game on a thread of its own. A front end sends it requests and receives views, and knows
//! nothing else of the game.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    time::{Duration, Instant, SystemTime},
};

use gloaming_engine::{
    Action, Catalog, Error, File, Game, ModSet, Name, ObjectId, Result, SaveHeader, SavedMod, Setup, Value, View, fail,
    record,
};
use serde::{Deserialize, Serialize};

use crate::{cli::fresh_seed, saves};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// How often the screens' files are checked for changes.
const WATCH: Duration = Duration::from_millis(400);
/// The dawns that can be returned to, should undo go back past a night.
const DAWNS_KEPT: usize = 8;
/// Whose land lies behind the title screen.
const BACKDROP: &str = "first-light";
/// Handlers nest 48 deep through Lua, and a thread's default stack is small.
const STACK_BYTES: usize = 64 << 20;

/// How to start a game.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub scenario: String,
    pub mods: Vec<String>,
    pub setup: Setup,
    pub save: Option<PathBuf>,
}

impl Launch {
    pub fn start(&self, catalog: &Catalog) -> Result<Game> {
        let mods = catalog.resolve(&self.scenario, &self.mods)?;
        if mods.file("maps/surface.tmx").is_none() {
            fail!("`{}` has no maps/surface.tmx, so it is not a scenario; load it with one, as `--mod`", self.scenario);
        }
        let Some(save) = &self.save else { return Game::new(mods, &self.setup) };
        let mut game = Game::load(mods, &File::on_disk(save))?;
        self.setup.options.iter().try_for_each(|(option, choice)| game.set_option(option, choice))?;
        for SavedMod { name, .. } in &game.absent_mods {
            eprintln!(
                "warning: the save was made with the mod `{name}`, which is not loaded; its data is kept for its return"
            );
        }
        Ok(game)
    }

    /// Takes up a save with the mods that it names, each from where it was or else by its name.
    fn resuming(catalog: &Catalog, save: PathBuf) -> Result<Self> {
        let header = SaveHeader::read(&File::on_disk(&save))?;
        let mut launch = Self { scenario: header.scenario.to_string(), save: Some(save), ..Self::default() };
        for each in header.mods.iter().filter(|each| !each.base) {
            let folder = each.folder.as_ref().filter(|folder| folder.is_dir());
            let wanted = folder.map_or_else(|| each.name.to_string(), |folder| folder.display().to_string());
            if each.name == header.scenario {
                launch.scenario.clone_from(&wanted);
            }
            if folder.is_some() || catalog.named().any(|known| known.manifest.name == each.name) {
                launch.mods.push(wanted);
            }
        }
        Ok(launch)
    }
}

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

pub struct Simulation {
    requests: Sender<Request>,
    pub replies: Receiver<Delivery>,
}

impl Simulation {
    /// Starts the thread, and waits until it has a game. `wake` is called after each reply is sent.
    pub fn spawn(catalog: Catalog, launch: Option<Launch>, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let ((requests, inbox), (outbox, replies), (ready, readiness)) = (channel(), channel(), channel());
        let run = move || match Table::open(catalog, launch) {
            Ok(table) => {
                ready.send(Ok(())).ok();
                table.serve(&inbox, &|delivery| {
                    outbox.send(delivery).ok();
                    wake();
                });
            }
            Err(error) => drop(ready.send(Err(error))),
        };
        std::thread::Builder::new().name("simulation".into()).stack_size(STACK_BYTES).spawn(run).map_err(Error::new)?;
        readiness.recv().map_err(Error::new)?.map(|()| Self { requests, replies })
    }

    pub fn send(&self, request: Request) {
        // If the thread has gone, the front end learns of it from `replies`.
        self.requests.send(request).ok();
    }
}

/// The game in progress, and what is needed to change it for another.
struct Table {
    catalog: Catalog,
    game: Game,
    player: ObjectId,
    playing: bool,
    /// How this game was first started, so that starting it again keeps its folder, mods and options.
    launch: Launch,
    new_mods: bool,
    saves: Vec<saves::Listed>,
    autosave: Option<PathBuf>,
    ui: Value,
    /// A save of each day as it began, or as it was loaded.
    dawns: BTreeMap<i64, Vec<u8>>,
    screens_written: Vec<Option<SystemTime>>,
}

fn screens_written(game: &Game) -> Vec<Option<SystemTime>> {
    game.mods().of_kind("screens", "ron").map(|(_, file)| file.modified()).collect()
}

pub fn first_player(game: &Game) -> Result<ObjectId> {
    game.players().first().copied().ok_or_else(|| Error::new("the scenario has no player"))
}

fn seat(catalog: &Catalog, launch: &Launch) -> Result<(Game, ObjectId)> {
    let game = launch.start(catalog)?;
    let player = first_player(&game)?;
    Ok((game, player))
}

impl Table {
    fn open(catalog: Catalog, launch: Option<Launch>) -> Result<Self> {
        let playing = launch.is_some();
        let launch = launch.unwrap_or_else(|| Launch { scenario: BACKDROP.into(), ..Launch::default() });
        let (game, player) = seat(&catalog, &launch)?;
        let (ui, dawns, screens_written) =
            (record! {}, BTreeMap::from([(game.day(), game.save_to_bytes())]), screens_written(&game));
        Ok(Self {
            catalog,
            game,
            player,
            playing,
            launch,
            new_mods: true,
            saves: saves::list(),
            autosave: None,
            ui,
            dawns,
            screens_written,
        })
    }

    fn serve(mut self, inbox: &Receiver<Request>, deliver: &dyn Fn(Delivery)) {
        deliver(self.finish(Ok(Reply { jumped: true, began: self.launch.save.is_none(), ..Reply::default() })));
        let mut next_tick = Instant::now();
        loop {
            let ticking = self.playing && self.game.wants_ticks();
            match inbox.recv_timeout(if ticking { next_tick.saturating_duration_since(Instant::now()) } else { WATCH })
            {
                Ok(request) => {
                    let day = self.game.day();
                    let reply = self.answer(request).map(|reply| self.keep_dawn(day, reply));
                    let (reply, mods) = self.finish(reply);
                    deliver((Reply { answers: true, ..reply }, mods));
                }
                Err(RecvTimeoutError::Timeout) if screens_written(&self.game) != self.screens_written => {
                    self.screens_written = screens_written(&self.game);
                    let reply = Reply { notice: Some("The screens are reloaded.".into()), ..Reply::default() };
                    let reloaded = self.game.reload_screens().map(|()| reply);
                    deliver(self.finish(reloaded));
                }
                Err(RecvTimeoutError::Timeout) if !ticking => {}
                Err(RecvTimeoutError::Timeout) => {
                    // After a stall the lost ticks are dropped, not run in a rush.
                    next_tick = (next_tick + TICK).max(Instant::now());
                    let ticked = self.game.tick();
                    deliver(self.finish(ticked.map(|()| Reply::default())));
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn answer(&mut self, request: Request) -> Result<Reply> {
        let notice = |text: &str| Reply { notice: Some(text.into()), ..Reply::default() };
        Ok(match request {
            Request::Load(id) => match self.saves.iter().find(|save| saves::id(&save.path) == id) {
                Some(save) => self.change_game(Launch::resuming(&self.catalog, save.path.clone())?)?,
                None => notice("There is no saved game."),
            },
            Request::Start(name) => {
                let again = self.game.mods().scenario().manifest.name == name;
                let mut launch =
                    if again { self.launch.clone() } else { Launch { scenario: name.into(), ..Launch::default() } };
                (launch.save, launch.setup.seed) = (None, fresh_seed());
                self.change_game(launch)?
            }
            Request::Set(name, value) => {
                self.ui = std::mem::take(&mut self.ui).with(&name, value);
                Reply::default()
            }
            Request::Lua { screen, call, with } => {
                Reply { actions: self.game.screen_handler(&screen, &call, &with)?, ..Reply::default() }
            }
            _ if !self.playing => Reply::default(),
            Request::Key(key) => {
                let input = self.game.input(self.player, &key)?;
                let ask = Some(input.get::<Name>("ask")?).filter(|verb| !verb.is_empty());
                Reply { notice: input.refused(), ask, ..Reply::default() }
            }
            Request::Order { to, verb, with } => {
                Reply { notice: self.game.order_as(self.player, &to, &verb, &with)?.err(), ..Reply::default() }
            }
            Request::Undo if self.game.undo() => Reply { jumped: true, ..notice("Undone.") },
            Request::Undo => notice("There is nothing to undo."),
            Request::Dawn => match self.dawns.get(&self.game.day()) {
                Some(dawn) => {
                    let player = self.game.id(self.player).clone();
                    let game = Game::load(self.game.mods().clone(), &File::in_memory("this dawn", dawn))?;
                    (self.player, self.game) = (game.named(&player)?, game);
                    Reply { jumped: true, ..notice("The day begins again.") }
                }
                None => notice("That dawn is too long past."),
            },
            Request::Save(name) => {
                saves::save(&self.game, &name)?;
                self.saves = saves::list();
                notice("The game is saved.")
            }
        })
    }

    /// If a night has just passed, saves the new dawn. Failing to write it does not hold up the game.
    fn keep_dawn(&mut self, day_before: i64, mut reply: Reply) -> Reply {
        if !reply.jumped && self.game.day() > day_before && !self.game.is_over() {
            self.dawns.insert(self.game.day(), self.game.save_to_bytes());
            if self.dawns.len() > DAWNS_KEPT {
                self.dawns.pop_first();
            }
            reply.errors.extend(saves::autosave(&self.game, &mut self.autosave).err().map(|error| error.to_string()));
            self.saves = saves::list();
        }
        reply
    }

    /// The old game goes on if the new one cannot start.
    fn change_game(&mut self, launch: Launch) -> Result<Reply> {
        (self.game, self.player) = seat(&self.catalog, &launch)?;
        (self.ui, self.screens_written) = (record! {}, screens_written(&self.game));
        self.dawns = BTreeMap::from([(self.game.day(), self.game.save_to_bytes())]);
        self.autosave = launch.save.clone().filter(|path| saves::is_automatic(path));
        let began = launch.save.is_none();
        (self.playing, self.new_mods, self.launch) = (true, true, launch);
        let absent = Vec::from_iter(self.game.absent_mods.iter().map(|each| each.name.as_str())).join(", ");
        let loaded = if absent.is_empty() {
            "The game is loaded.".into()
        } else {
            format!("The game is loaded, without these mods: {absent}.")
        };
        Ok(Reply { jumped: true, began, notice: (!began).then(|| loaded.into()), ..Reply::default() })
    }

    /// What screens bind to as `shell`.
    fn shell(&self) -> Value {
        let current = self.game.mods().scenario();
        let others =
            self.catalog.named().filter(|each| each.manifest.scenario && each.manifest.name != current.manifest.name);
        let scenarios = std::iter::once(current).chain(others).map(|each| {
            record! { "id" => each.manifest.name.clone(), "title" => each.manifest.title().clone(), "summary" => each.manifest.summary.clone() }
        });
        let saves = Vec::from_iter(self.saves.iter().map(saves::describe));
        record! { "playing" => self.playing, "scenarios" => Value::list(scenarios), "latest" => saves.first().cloned(), "latest_by_hand" => saves.iter().find(|save| !save.entry("automatic").is_truthy()).cloned(), "ui" => self.ui.clone(), "saves" => saves }
    }

    /// Adds the view, and whatever has gone wrong.
    fn finish(&mut self, reply: Result<Reply>) -> Delivery {
        let mut reply = reply.unwrap_or_else(|error| Reply { errors: vec![error.to_string()], ..Reply::default() });
        match self.game.view(self.player, &self.shell()) {
            Ok(view) => reply.view = view,
            Err(error) => reply.errors.push(error.to_string()),
        }
        reply.errors.extend(self.game.take_faults().iter().map(ToString::to_string));
        reply.playing = self.playing;
        (reply, std::mem::take(&mut self.new_mods).then(|| self.game.mods().clone()))
    }
}
