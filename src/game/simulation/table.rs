//! The game in progress, and the requests that act on it or change it for another.

use std::{collections::BTreeMap, path::PathBuf};

use gloaming_engine::{Catalog, Error, Fault, File, Game, Name, ObjectId, Result, Setup, Value, record};
use gloaming_scene::Art;

use super::{Delivery, Launch, Reply, Request, shelf::Shelf};
use crate::{bundle, cli::fresh_seed, saves};

/// The dawns that can be returned to, should undo go back past a night.
const DAWNS_KEPT: usize = 8;
/// The faults that are remembered for the editor.
const FAULTS_KEPT: usize = 100;
/// Whose land lies behind the title screen.
const BACKDROP: &str = "first-light";

/// One game, with all that belongs to it.
pub(super) struct Seat {
    pub game: Game,
    pub player: ObjectId,
    /// False for the title screen's backdrop.
    pub playing: bool,
    /// How this game was first started, so that starting it again keeps its folder, mods and options.
    /// `None` for the editor's trial, which may not be on disk at all.
    launch: Option<Launch>,
    autosave: Option<PathBuf>,
    ui: Value,
    /// A save of each day as it began, or as it was loaded.
    dawns: BTreeMap<i64, Vec<u8>>,
    /// Of the art's files, when the front end was last told of them.
    pub art_stamps: Vec<u64>,
    /// Of the files that only a new start takes up.
    pub fixed_stamps: Vec<u64>,
    /// Whether the latest reload failed.
    pub is_broken: bool,
    pub faults: Vec<Fault>,
}

impl Seat {
    pub fn new(mut game: Game, launch: Option<Launch>) -> Result<Self> {
        game.start_tracing();
        Ok(Self {
            player: game.first_player()?,
            playing: true,
            autosave: launch.as_ref().and_then(|launch| launch.save.clone()).filter(|path| saves::is_automatic(path)),
            launch,
            ui: record! {},
            dawns: BTreeMap::from([(game.day(), game.save_to_bytes())]),
            art_stamps: Art::stamps(game.mods()),
            fixed_stamps: fixed_stamps(game.mods()),
            is_broken: false,
            faults: Vec::new(),
            game,
        })
    }

    pub fn is_trial(&self) -> bool {
        self.launch.is_none()
    }

    /// Goes on with another copy of the same game.
    pub fn replace_game(&mut self, mut game: Game) -> Result<()> {
        game.start_tracing();
        (self.player, self.game) = (game.named(self.game.id(self.player))?, game);
        Ok(())
    }
}

pub(super) fn fixed_stamps(mods: &gloaming_engine::ModSet) -> Vec<u64> {
    let manifests = mods.iter().filter_map(|each| Some(each.files.get("mod.ron")?.stamp()));
    mods.stamps(&[("maps", "tmx")]).into_iter().chain(manifests).collect()
}

pub(super) struct Table {
    pub catalog: Catalog,
    pub seat: Seat,
    /// The game that waits while the editor's trial is played.
    pub shelved: Option<Seat>,
    pub new_mods: bool,
    saves: Vec<saves::Listed>,
    shelf: Shelf,
    mods_folder: String,
}

pub(super) fn notice(text: &str) -> Reply {
    Reply { notice: Some(text.into()), ..Reply::default() }
}

impl Table {
    pub fn open(mut catalog: Catalog, launch: Option<Launch>) -> Result<Self> {
        let playing = launch.is_some();
        let launch = launch.unwrap_or_else(|| Launch { scenario: BACKDROP.into(), ..Launch::default() });
        // An installed mod may have taken the backdrop's name, and be broken.
        let game = launch
            .start(&catalog)
            .or_else(|error| if playing { Err(error) } else { launch.start(&bundle::catalog()?) });
        let (seat, mut shelf) = (Seat { playing, ..Seat::new(game?, Some(launch))? }, Shelf::default());
        shelf.rescan(&mut catalog);
        let mods_folder = bundle::user_folder("mods").map(|folder| folder.display().to_string()).unwrap_or_default();
        Ok(Self { catalog, seat, shelved: None, new_mods: true, saves: saves::list(), shelf, mods_folder })
    }

    /// The first reply of the game that has just been seated.
    pub fn opening(&self) -> Reply {
        Reply {
            jumped: true,
            began: self.seat.launch.as_ref().is_none_or(|launch| launch.save.is_none()),
            ..Reply::default()
        }
    }

    pub fn wants_ticks(&self) -> bool {
        self.seat.playing && self.seat.game.wants_ticks()
    }

    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        let day = self.seat.game.day();
        self.carry_out(request).map(|reply| self.keep_dawn(day, reply))
    }

    fn carry_out(&mut self, request: Request) -> Result<Reply> {
        let Seat { game, player, playing, ui, dawns, .. } = &mut self.seat;
        Ok(match request {
            Request::Load(id) => match self.saves.iter().find(|save| saves::id(&save.path) == id) {
                Some(save) => {
                    self.shelf.rescan(&mut self.catalog);
                    let launch = Launch::resuming(&self.catalog, save.path.clone())?;
                    self.change_game(launch.start(&self.catalog)?, launch)?
                }
                None => notice("There is no saved game."),
            },
            Request::Start(name) => self.start(&name)?,
            Request::Mod(name, change) => {
                self.shelf.change(&mut self.catalog, &name, change).map(|()| Reply::default())?
            }
            Request::Set(name, value) => {
                *ui = std::mem::take(ui).with(&name, value);
                Reply::default()
            }
            Request::Lua { screen, call, with } => {
                Reply { actions: game.screen_handler(&screen, &call, &with)?, ..Reply::default() }
            }
            _ if !*playing => Reply::default(),
            Request::Key(key) => {
                let input = game.input(*player, &key)?;
                let ask = Some(input.get::<Name>("ask")?).filter(|verb| !verb.is_empty());
                Reply { notice: input.refused(), ask, ..Reply::default() }
            }
            Request::Order { to, verb, with } => {
                Reply { notice: game.order_as(*player, &to, &verb, &with)?.err(), ..Reply::default() }
            }
            Request::Undo if game.undo() => Reply { jumped: true, ..notice("Undone.") },
            Request::Undo => notice("There is nothing to undo."),
            Request::Dawn => match dawns.get(&game.day()) {
                Some(dawn) => {
                    let earlier = Game::load(game.mods().clone(), &File::in_memory("this dawn", dawn))?;
                    self.seat.replace_game(earlier)?;
                    Reply { jumped: true, ..notice("The day begins again.") }
                }
                None => notice("That dawn is too long past."),
            },
            Request::Save(name) => {
                saves::save(game, &name)?;
                self.saves = saves::list();
                notice("The game is saved.")
            }
        })
    }

    /// If a night has just passed, keeps the new dawn, and saves it unless this is a trial. Failing to write it
    /// does not hold up the game.
    pub fn keep_dawn(&mut self, day_before: i64, mut reply: Reply) -> Reply {
        let Seat { game, dawns, autosave, launch, .. } = &mut self.seat;
        if !reply.jumped && game.day() > day_before && !game.is_over() {
            dawns.insert(game.day(), game.save_to_bytes());
            if dawns.len() > DAWNS_KEPT {
                dawns.pop_first();
            }
            if launch.is_some() {
                reply.errors.extend(saves::autosave(game, autosave).err().map(|error| error.to_string()));
                self.saves = saves::list();
            }
        }
        reply
    }

    /// The old game goes on if the new one cannot start.
    fn start(&mut self, scenario: &Name) -> Result<Reply> {
        self.shelf.rescan(&mut self.catalog);
        let is_listed = |name: &str| self.catalog.named().any(|each| each.manifest.name == name);
        let mut launch = match self.seat.launch.clone() {
            _ if self.seat.game.mods().scenario().manifest.name != *scenario => {
                // A screen names it, and must not be able to name a path.
                is_listed(scenario)
                    .then_some(())
                    .ok_or_else(|| Error::new(format!("there is no scenario `{scenario}`")))?;
                Launch { scenario: gloaming_engine::Catalog::by_name(scenario), ..Launch::default() }
            }
            Some(launch) => launch,
            None => return self.start_trial(self.seat.game.mods().clone()),
        };
        if launch.save.take().is_some() {
            // Whether a listed mod is wanted is for the player to say, and not for the save that he last loaded.
            launch.mods.retain(|wanted| self.catalog.find(wanted).is_ok_and(|each| !is_listed(&each.manifest.name)));
        }
        launch.setup = Setup { seed: fresh_seed(), ..launch.setup };
        let (game, errors) = self.shelf.start(&self.catalog, &launch)?;
        Ok(Reply { errors, ..self.change_game(game, launch)? })
    }

    fn change_game(&mut self, game: Game, launch: Launch) -> Result<Reply> {
        self.seat = Seat::new(game, Some(launch))?;
        (self.shelved, self.new_mods) = (None, true);
        let absent = Vec::from_iter(self.seat.game.absent_mods.iter().map(|each| each.name.as_str())).join(", ");
        let loaded = if absent.is_empty() {
            "The game is loaded.".into()
        } else {
            format!("The game is loaded, without these mods: {absent}.")
        };
        let opening = self.opening();
        Ok(Reply { notice: (!opening.began).then(|| loaded.into()), ..opening })
    }

    /// What screens bind to as `shell`.
    fn shell(&self) -> Value {
        let current = self.seat.game.mods().scenario();
        let others =
            self.catalog.named().filter(|each| each.manifest.scenario && each.manifest.name != current.manifest.name);
        let scenarios = std::iter::once(current).chain(others).map(|each| {
            record! { "id" => each.manifest.name.clone(), "title" => each.manifest.title().clone(), "summary" => each.manifest.summary.clone() }
        });
        let saves = Vec::from_iter(self.saves.iter().map(saves::describe));
        record! { "playing" => self.seat.playing, "is_trial" => self.seat.is_trial(), "scenarios" => Value::list(scenarios), "latest" => saves.first().cloned(), "latest_by_hand" => saves.iter().find(|save| !save.entry("automatic").is_truthy()).cloned(), "ui" => self.seat.ui.clone(), "saves" => saves, "mods" => self.shelf.rows(&self.catalog), "mods_enabled" => self.shelf.count(), "mod_refusal" => self.shelf.refusal(), "broken_mods" => self.shelf.troubles(), "mods_folder" => self.mods_folder.as_str() }
    }

    /// Adds the view, and whatever has gone wrong.
    pub fn finish(&mut self, reply: Result<Reply>) -> Delivery {
        let mut reply = reply.unwrap_or_else(|error| Reply { errors: vec![error.to_string()], ..Reply::default() });
        let (shell, Seat { game, player, playing, faults, .. }) = (self.shell(), &mut self.seat);
        match game.view(*player, &shell) {
            Ok(view) => reply.view = view,
            Err(error) => reply.errors.push(error.to_string()),
        }
        for fault in game.take_faults() {
            reply.errors.push(fault.to_string());
            if faults.len() < FAULTS_KEPT && faults.iter().all(|known| known.error != fault.error) {
                faults.push(fault);
            }
        }
        reply.playing = *playing;
        (reply, std::mem::take(&mut self.new_mods).then(|| game.mods().clone()))
    }
}
