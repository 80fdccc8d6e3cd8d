//! The editor's side of a running game: trials, live values, and Lua that changes under it.

use std::time::Instant;

use gloaming_engine::{Amendment, Error, Fault, Game, Mod, ModSet, Result, Setup, Value, World, stem};

use super::{Editor, Wish, actions::Departure};
use crate::{Command, Edit, Project, Report, Whose, live::Live};

/// While a game ticks, its copy is renewed at most one part in this many of the time.
const COPYING_SHARE: u32 = 5;

#[derive(Default)]
pub(super) struct Link {
    pub live: Option<Live>,
    /// Whether the panels show the game rather than the source.
    is_shown: bool,
    /// Grows whenever what is on show changes, other than by an edit to the source.
    pub revision: u64,
    pub faults: Vec<Fault>,
    commands: Vec<Command>,
    unanswered: usize,
    /// Whether the game has gone on since the copy was made.
    is_stale: bool,
    /// A stale copy is not renewed before this.
    next_copy: Option<Instant>,
    /// The gestures made since the game was last played, and those of them that were undone.
    done: Vec<Vec<Amendment>>,
    undone: Vec<Vec<Amendment>>,
    /// Whether the latest edit was to a file's text.
    pub is_after_typing: bool,
    /// Of the Lua that the game was last given.
    lua_stamps: Option<Vec<u64>>,
    /// Whether a trial has been asked for, and is to be shown once it has begun.
    is_starting: bool,
    /// Whether to select the object that the player looks through, once there is a copy.
    seeks_eye: bool,
}

impl Link {
    pub fn shown(&self) -> Option<&Live> {
        self.live.as_ref().filter(|_| self.is_shown)
    }

    pub fn world<'a>(&'a self, project: &'a Project) -> &'a World {
        self.shown().map_or(project.draft(), |live| &live.game)
    }

    pub fn shown_mut(&mut self) -> Option<&mut Live> {
        self.live.as_mut().filter(|_| self.is_shown)
    }

    pub fn show_source(&mut self) {
        self.set_shown(false);
    }

    pub fn set_shown(&mut self, is_shown: bool) {
        self.flush();
        (self.is_shown, self.revision) = (is_shown, self.revision + 1);
    }

    pub fn send(&mut self, command: Command) {
        if matches!(command, Command::Night | Command::Reload(_)) {
            self.forget_gestures();
        }
        self.commands.push(command);
        self.unanswered += 1;
    }

    /// Tells the game what a gesture did, as one step of its undo.
    pub fn flush(&mut self) {
        if let Some(pending) =
            self.live.as_mut().map(|live| std::mem::take(&mut live.pending)).filter(|all| !all.is_empty())
        {
            self.undone.clear();
            self.amend(pending);
        }
    }

    fn amend(&mut self, gesture: Vec<Amendment>) {
        self.done.push(gesture.clone());
        self.send(Command::Amend(gesture));
    }

    /// The game's latest step is no longer the latest gesture.
    fn forget_gestures(&mut self) {
        (self.done, self.undone) = Default::default();
    }

    /// Past the editor's own gestures it goes on to the player's orders, which cannot be redone.
    pub fn undo(&mut self) {
        match self.done.pop() {
            Some(gesture) => self.undone.push(gesture),
            None => self.undone.clear(),
        }
        self.send(Command::Undo);
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn redo(&mut self) {
        self.undone.pop().into_iter().for_each(|gesture| self.amend(gesture));
    }

    fn is_settled(&self) -> bool {
        self.unanswered == 0 && self.live.as_ref().is_none_or(|live| live.pending.is_empty())
    }
}

impl Editor {
    /// What the simulation is to be told, in order.
    pub fn take_commands(&mut self) -> Vec<Command> {
        let link = &mut self.link;
        if link.is_stale
            && link.is_shown
            && link.is_settled()
            && link.next_copy.is_none_or(|next| Instant::now() >= next)
        {
            link.is_stale = false;
            link.send(Command::Inspect);
        }
        std::mem::take(&mut link.commands)
    }

    /// The game has gone on by itself while the editor is on show.
    pub fn game_moved(&mut self) {
        self.link.is_stale = true;
    }

    /// The editor has been called up from a game with these mods, and shows that game. It takes up the game's
    /// source too, unless it has unsaved work on another.
    pub fn enter_from_game(&mut self, mods: &ModSet) {
        let is_known =
            |each: &Mod| self.project.saved_mods().iter().any(|other| other.manifest.name == each.manifest.name);
        let is_trial =
            self.link.live.as_ref().is_some_and(|live| {
                live.is_trial && live.game.mods().last().manifest.name == mods.last().manifest.name
            });
        if !(mods.iter().all(is_known) || is_trial || self.project.is_dirty()) {
            self.depart(Departure::Open(mods.clone(), Whose::Unsaid));
        }
        self.link.set_shown(true);
        self.link.forget_gestures();
        self.link.is_after_typing = false;
        self.link.seeks_eye = self.focus.selection.is_empty();
        self.link.send(Command::Inspect);
    }

    pub fn receive(&mut self, report: Report) {
        self.link.unanswered -= 1;
        self.link.faults = report.faults;
        let was_starting = self.link.unanswered == 0 && std::mem::take(&mut self.link.is_starting);
        match report.refusal {
            Some(refusal) => self.status = (refusal, true),
            None if was_starting => self.wish = Some(Wish::ShowGame),
            None => {}
        }
        if !self.link.is_settled() {
            return;
        }
        let start = Instant::now();
        let copy = report.game.map(|(mods, snapshot)| Game::restore(mods, &snapshot)).transpose();
        let Some(copy) = self.tell(copy) else { return };
        self.link.live = copy.map(|game| Live { game, is_trial: report.is_trial, pending: Vec::new() });
        self.link.is_shown &= self.link.live.is_some();
        (self.link.revision, self.link.next_copy) =
            (self.link.revision + 1, Some(start + start.elapsed() * COPYING_SHARE));
        if let (true, Some(Live { game, .. })) = (std::mem::take(&mut self.link.seeks_eye), &mut self.link.live)
            && let Ok(eye) = eye_of(game)
        {
            self.focus.facing = eye.facing;
            self.carry_out(crate::bench::Intent::Reveal(eye.id));
        }
    }

    pub(super) fn return_to_game(&mut self) {
        self.end_gesture();
        self.wish = Some(Wish::ShowGame);
    }

    pub(super) fn stop(&mut self) {
        self.link.show_source();
        self.link.send(Command::Stop);
    }

    pub(super) fn play(&mut self, from_cursor: bool) {
        self.end_gesture();
        let mods = self.trial_mods(from_cursor);
        if let Some(mods) = self.tell(mods) {
            (self.link.is_starting, self.status) = (true, Default::default());
            self.link.lua_stamps = Some(self.project.lua_stamps().into());
            self.link.send(Command::Play(mods));
        }
    }

    /// The source as it stands, saved or not, perhaps with the player's first eye moved to the cursor.
    fn trial_mods(&mut self, from_cursor: bool) -> Result<ModSet> {
        let mods = self.project.mods_after(Vec::new())?;
        let eye = eye_of(&mut Game::new(mods.clone(), &Setup::default())?)?;
        if !from_cursor {
            return Ok(mods);
        }
        let place = self.project.draft().plain(&self.focus.place(self.project.draft(), self.focus.cursor).into());
        let set = |field: &str, value| Edit::Set {
            objects: vec![eye.id.clone()],
            field: field.into(),
            inner: Vec::new(),
            value,
        };
        self.project.mods_after(vec![set("location", place), set("facing", self.focus.facing.name().into())])
    }

    /// Gives the running game the Lua that the project now has, broken or not: the game says so if it is.
    pub(super) fn pass_on_lua(&mut self) {
        let stamps = self.project.lua_stamps();
        let is_new = self.link.lua_stamps.get_or_insert_with(|| stamps.into()) != stamps;
        let Some(live) = self.link.live.as_ref().filter(|_| is_new && self.typing_in.is_none()) else { return };
        let (running, is_trial) = (live.game.mods().clone(), live.is_trial);
        self.link.lua_stamps = Some(stamps.into());
        let edited = self.project.mods_after(Vec::new());
        let Some(edited) = self.tell(edited) else { return };
        let newer = running.map(|each| {
            // A mod's first save may have renamed it since the trial began.
            let is_edited = is_trial && std::ptr::eq(each, running.last()) && each.folder.is_none();
            let same = edited
                .iter()
                .find(|other| other.manifest.name == each.manifest.name)
                .or(is_edited.then(|| edited.last()));
            let is_lua = |path: &str| ["logics", "lib"].iter().any(|folder| stem(path, folder, "lua").is_some());
            let mut files = each.files.clone();
            each.files.iter().filter(|(path, _)| is_lua(path)).for_each(|(path, _)| files.remove(path));
            same.unwrap_or(each)
                .files
                .iter()
                .filter(|(path, _)| is_lua(path))
                .for_each(|(path, file)| files.insert(path, file.clone()));
            each.clone().with_files(files)
        });
        self.link.send(Command::Reload(newer));
    }
}

fn eye_of(game: &mut Game) -> Result<gloaming_engine::Eye> {
    game.view(game.first_player()?, &Value::Nil)?
        .eye
        .ok_or_else(|| Error::new("Nobody can be played yet; see Problems."))
}
