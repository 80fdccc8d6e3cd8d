//! Carries out what the panels, menus and keys ask for.

use gloaming_engine::{ModSet, Name, Result, Role};

use super::{Dialog, Editor, Wish};
use crate::{
    Command, Edit, Project, SourceEdit, Whose,
    bench::{Intent, Tool},
    checker::Job,
    edit::Subject,
    panels::Tab,
};

/// Something that gives up the project, and so waits until unsaved work has been asked about.
#[derive(Clone)]
pub(crate) enum Departure {
    Quit,
    Ask(Box<Dialog>),
    Open(ModSet, Whose),
}

impl Editor {
    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Edit(edit) => {
                let made = self.apply(edit);
                self.tell(made);
            }
            Intent::Select(objects) => self.select(objects),
            Intent::Reveal(id) => {
                self.select(vec![id.clone()]);
                let world = self.link.world(&self.project);
                world
                    .find(&id)
                    .and_then(|object| world.location(object))
                    .inspect(|&place| self.focus.go_to(world, place));
            }
            Intent::Seek(keys) => self.focus.sought = Some(keys),
            Intent::Take(tool) => {
                match tool {
                    Tool::Select => {}
                    Tool::Place => self.focus.role = Role::Objects,
                    _ if self.focus.tool == Tool::Place
                        || self.focus.tool == Tool::Select && self.focus.role == Role::Objects =>
                    {
                        self.focus.role = Role::Terrain
                    }
                    _ => {}
                }
                self.focus.tool = tool;
                self.show_tab(if tool == Tool::Select { Tab::Objects } else { Tab::Brushes });
                self.show_tab(Tab::Map);
            }
            Intent::Show(tab) => self.show_tab(tab),
            Intent::ShowSource(origin) => {
                self.panels.files.open(origin);
                self.show_tab(Tab::Files);
            }
            Intent::Ask(dialog) => self.dialog = Some(dialog),
            Intent::Delete(objects) if objects.is_empty() => {}
            Intent::Delete(objects) => match self.project.dependants(&objects) {
                dependants if dependants.is_empty() || self.link.shown().is_some() => {
                    self.carry_out(Intent::Edit(Edit::Delete(objects)))
                }
                dependants => self.dialog = Some(Dialog::Delete(objects, dependants)),
            },
            Intent::Paste([x, y]) => {
                let (world, mut objects) = (self.world(), self.copied.clone());
                objects.retain(|id| world.find(id).is_some_and(|object| world.exists(object)));
                let first = objects.iter().find_map(|id| world.location(world.find(id)?));
                let by = first.map_or([0, 0], |first| [x - first.x, y - first.y]);
                self.carry_out(Intent::Edit(Edit::Copy { objects, by, layer: Some(self.focus.layer.clone()) }));
            }
            Intent::PlayFromHere => self.play(true),
        }
    }

    /// Makes an edit to whichever world is on show, and selects what it made.
    pub(super) fn apply(&mut self, edit: Edit) -> Result<()> {
        self.status = Default::default();
        let new_brush = match &edit {
            Edit::Create { logic: Some(logic), .. } => {
                self.world().registry().logic_named(logic).map(|logic| self.world().registry().logic(logic).brush)?
            }
            _ => None,
        };
        let renamed = if let Edit::Source(SourceEdit::Rename { from, .. }) = &edit { Some(from.clone()) } else { None };
        let is_typing = matches!(edit, Edit::Source(SourceEdit::Write { .. } | SourceEdit::Manifest { .. }));
        self.link.is_after_typing = is_typing;
        let made = match self.link.shown_mut() {
            Some(live) if !is_typing => {
                let made = live.make(edit);
                self.link.revision += 1;
                made?
            }
            _ => self.project.apply(edit)?,
        };
        if let Some(first) = made.first() {
            new_brush.inspect(|&role| self.focus.choose(role, first.clone()));
            self.focus
                .classes
                .iter_mut()
                .filter(|class| Some(&**class) == renamed.as_ref())
                .for_each(|class| *class = first.clone());
            let scripts = renamed.map(|from| (self.project.scripts_naming(&|id| id == from), from));
            if let Some((scripts, from)) = scripts.filter(|(scripts, _)| !scripts.is_empty()) {
                self.status = (format!("`{from}` is still named in {}.", scripts.join(", ")), true);
            }
            self.select(made);
        }
        Ok(())
    }

    fn select(&mut self, objects: Vec<Name>) {
        (self.focus.selection, self.focus.picking) = (objects, None);
    }

    pub(super) fn show_tab(&mut self, tab: Tab) {
        match self.dock.find_tab(&tab) {
            Some(path) => drop(self.dock.set_active_tab(path)),
            None => self.dock.push_to_first_leaf(tab),
        }
    }

    pub(super) fn end_gesture(&mut self) {
        self.project.end_gesture();
        self.link.flush();
    }

    /// Whether undo is the running game's. Typing in a file is the source's even while the game is on show.
    pub(super) fn undoes_in_game(&self) -> bool {
        self.link.shown().is_some() && !self.link.is_after_typing
    }

    pub(super) fn undo(&mut self) {
        self.end_gesture();
        if self.undoes_in_game() {
            return self.link.undo();
        }
        self.say_of_step("Undone", self.project.undo_label().map(String::from));
        self.project.undo();
    }

    pub(super) fn redo(&mut self) {
        if self.undoes_in_game() {
            return self.link.redo();
        }
        self.say_of_step("Redone", self.project.redo_label().map(String::from));
        self.project.redo();
    }

    fn say_of_step(&mut self, verb: &str, label: Option<String>) {
        self.status = (label.map_or("There are no more steps.".into(), |label| format!("{verb}: {label}.")), false);
    }

    /// Saves, asking first for a name if the mod has no folder, and then leaves if that was wanted.
    pub(super) fn save(&mut self, then: Option<Departure>) {
        if self.project.folder().is_none() {
            let usual = self.project.edited().manifest.name.to_string();
            let mut names = [usual.clone()].into_iter().chain((2..100).map(|number| format!("{usual}-{number}")));
            let name = names.find(|name| self.check_free(name).is_ok()).unwrap_or(usual.clone());
            let parent = self.host.home.folder_for(self.project.saved_mods()).display().to_string();
            return self.dialog = Some(Dialog::SaveAs { name, parent, then });
        }
        let saved = self.project.save();
        if self.tell(saved).is_some() {
            self.after_saving(then);
        }
    }

    pub(super) fn after_saving(&mut self, then: Option<Departure>) {
        let edited = self.project.edited().clone();
        self.status = (format!("Saved in {}.", edited.folder.clone().unwrap_or_default().display()), false);
        if edited.folder.as_ref().is_some_and(|folder| folder.starts_with(self.host.home.0.join("mods"))) {
            self.host.catalog.add(edited.clone());
            self.link.send(Command::Install(edited.into()));
        }
        then.into_iter().for_each(|departure| self.depart(departure));
    }

    /// Asks to quit. The editor answers with [`Wish::Quit`] once nothing would be lost.
    pub fn ask_to_quit(&mut self) {
        self.leave(Departure::Quit);
    }

    /// Offers the scenarios that could be edited instead.
    pub fn offer_scenarios(&mut self) {
        if self.dialog.is_none() && !self.project.is_dirty() {
            self.dialog = Some(Dialog::open());
        }
    }

    pub(super) fn leave(&mut self, departure: Departure) {
        self.end_gesture();
        if self.project.is_dirty() { self.dialog = Some(Dialog::Unsaved(departure)) } else { self.depart(departure) }
    }

    /// Tells the checker that there is nothing left to recover.
    fn forget_unsaved(&mut self) {
        let recovery = self.free_recovery_file();
        self.checker.send(Job {
            unsaved: self.project.unsaved().without_changes(),
            recovery,
            is_sound: false,
            revision: 0,
        });
        self.checked = Some(self.source_revision());
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::Quit => {
                self.forget_unsaved();
                self.wish = Some(Wish::Quit);
            }
            Departure::Ask(dialog) => self.dialog = Some(*dialog),
            Departure::Open(mods, whose) => {
                let project = self.host.home.project(mods, whose);
                self.tell(project).into_iter().for_each(|project| self.change_project(project));
            }
        }
    }

    pub(super) fn change_project(&mut self, project: Project) {
        self.forget_unsaved();
        // A new checker waits for the old, which may be about to remove the very file that `begin` looks for.
        let checker = crate::checker::Checker::new(self.host.art.clone(), self.host.wake.clone());
        self.tell(checker).into_iter().for_each(|checker| self.checker = checker);
        (self.project, self.status) = (project, Default::default());
        self.begin();
    }
}
