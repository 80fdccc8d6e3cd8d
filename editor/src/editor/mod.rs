//! The whole editor: the project, the panels that show it, and the threads that look after it.

mod actions;
mod dialogs;
mod game;
mod menus;

use std::{path::PathBuf, sync::Arc};

pub(crate) use dialogs::Dialog;
use egui::{Id, Panel, Ui};
use egui_dock::{DockArea, DockState};
use gloaming_engine::{Catalog, Fault, ModSet, Name, Result, Role, World};
use gloaming_scene::Art;

use crate::{
    Home, Project, Whose,
    bench::{Bench, Focus, Intent, brushes},
    checker::{Checker, Job},
    panels::{Listed, Panels, Tab, Viewer, usual_layout},
    pictures::Icons,
    theme,
    watcher::Watcher,
};

const LAYOUT: &str = "layout.ron";

/// Called from any thread, to have the editor shown or tended again soon.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// What the program around the editor gives it.
#[derive(Clone)]
pub struct Host {
    pub catalog: Catalog,
    pub home: Home,
    pub wake: Waker,
    /// Art that is loaded already, and may serve.
    pub art: Option<Arc<Art>>,
}

/// What the editor asks of that program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    ShowGame,
    Quit,
}

pub struct Editor {
    host: Host,
    project: Project,
    link: game::Link,
    dock: DockState<Tab>,
    panels: Panels,
    focus: Focus,
    icons: Icons,
    dialog: Option<Dialog>,
    /// What the foot of the window says, and whether it is a complaint.
    status: (String, bool),
    /// The objects that Ctrl+C was pressed on.
    copied: Vec<Name>,
    /// The text box that is being typed in. All that is typed there is one gesture.
    typing_in: Option<Id>,
    /// Counts the changes of world that a project's own revisions do not.
    epoch: u64,
    wish: Option<Wish>,
    watcher: Option<Watcher>,
    checker: Checker,
    /// The revision that the checker was last given, and what it last found.
    checked: Option<u64>,
    faults: Option<(u64, Vec<Fault>)>,
}

impl Editor {
    /// Edits the last of `mods`, or a new mod over them.
    pub fn open(host: Host, mods: ModSet, whose: Whose) -> Result<Self> {
        let project = host.home.project(mods, whose)?;
        let mut editor = Self {
            dock: host.home.read(LAYOUT).map_or_else(usual_layout, with_windows_placed),
            checker: Checker::new(host.art.clone(), host.wake.clone())?,
            host,
            project,
            link: game::Link::default(),
            panels: Panels::default(),
            focus: Focus::default(),
            icons: Icons::default(),
            dialog: None,
            status: Default::default(),
            copied: Vec::new(),
            typing_in: None,
            epoch: 0,
            wish: None,
            watcher: None,
            checked: None,
            faults: None,
        };
        editor.begin();
        Ok(editor)
    }

    /// Sets out to edit `project`, which is new to it.
    fn begin(&mut self) {
        (self.panels, self.focus, self.icons) = Default::default();
        (self.checked, self.faults, self.epoch) = (None, None, self.epoch + 1);
        self.link.show_source();
        self.show_tab(Tab::Map);
        let world = self.project.draft();
        let surface = world.map().layer(gloaming_engine::LayerId::SURFACE);
        self.focus.cursor = [surface.columns / 2, surface.rows / 2];
        for role in Role::ALL.into_iter().filter(|role| role.names_objects()) {
            self.focus.classes[role as usize] =
                brushes(world, role).first().map(|&first| world.id(first).clone()).unwrap_or_default();
        }
        self.dialog = std::fs::read(self.recovery_file()).ok().map(Dialog::Recover);
        self.watch();
    }

    fn watch(&mut self) {
        let watcher = Watcher::new(self.project.saved_mods(), self.host.wake.clone());
        self.watcher = self.tell(watcher);
    }

    fn recovery_file(&self) -> PathBuf {
        self.host.home.recovery_file(&self.project)
    }

    /// `None` while an earlier crash's work waits there for an answer.
    fn free_recovery_file(&self) -> Option<PathBuf> {
        (!matches!(self.dialog, Some(Dialog::Recover(_)))).then(|| self.recovery_file())
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The source's world, or the running game's if that is on show.
    pub fn world(&self) -> &World {
        self.link.world(&self.project)
    }

    pub fn selection(&self) -> &[Name] {
        &self.focus.selection
    }

    /// Where the map last drew a cell.
    pub fn rect_of(&self, cell: [i32; 2]) -> Option<egui::Rect> {
        Some(self.panels.map.lens?.rect(cell))
    }

    /// The latest art that could be loaded.
    pub fn art(&self) -> Option<&Arc<Art>> {
        self.host.art.as_ref()
    }

    pub fn title(&self) -> String {
        format!(
            "Gloaming editor: {}{}",
            self.project.edited().manifest.title(),
            if self.project.is_dirty() { " *" } else { "" }
        )
    }

    pub fn take_wish(&mut self) -> Option<Wish> {
        self.wish.take()
    }

    /// Whether the game has been tried since the last change.
    pub fn is_checked(&self) -> bool {
        self.faults.as_ref().is_some_and(|(revision, _)| *revision == self.source_revision())
    }

    fn source_revision(&self) -> u64 {
        (self.epoch << 32) + self.project.revisions()[0]
    }

    /// Shows an error at the foot of the window.
    fn tell<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.status = (error.to_string(), true)).ok()
    }

    /// Follows the disk and the checker. Call it every frame, whether or not the editor is on show.
    pub fn tend(&mut self) {
        if self.watcher.as_ref().is_some_and(Watcher::take_news) {
            let (before, checked) = (self.project.undo_label().map(String::from), self.project.check_disk());
            if self.tell(checked).is_some() && self.project.undo_label() != before.as_deref() {
                self.status = ("A file that was changed outside has been reloaded.".into(), false);
            }
        }
        if let Some(found) = self.checker.findings.try_iter().last() {
            self.faults = Some((found.revision, found.faults));
            if found.art.as_ref().map(Arc::as_ptr) != self.host.art.as_ref().map(Arc::as_ptr) {
                (self.icons, self.panels.preview.canvas, self.panels.patches.canvas) = Default::default();
                self.host.art = found.art;
            }
        }
        if self.checked.replace(self.source_revision()) != self.checked {
            self.checker.send(Job {
                unsaved: self.project.unsaved(),
                recovery: self.free_recovery_file(),
                is_sound: self.project.errors().next().is_none() && self.project.draft().problems().is_empty(),
                revision: self.source_revision(),
            });
        }
        self.pass_on_lua();
    }

    fn problems(&self) -> Vec<Listed> {
        let in_files =
            self.project.errors().map(Listed::from).chain(self.project.draft().problems().iter().map(Listed::from));
        let on_trying = self.faults.iter().flat_map(|(_, faults)| faults).chain(&self.link.faults).map(Listed::from);
        let mut all = Vec::from_iter(in_files);
        for problem in on_trying {
            if !all.contains(&problem) {
                all.push(problem);
            }
        }
        all
    }

    /// Fills `ui`. The first call installs the editor's fonts, if the program has not.
    pub fn show(&mut self, ui: &mut Ui) {
        if !theme::is_installed(ui.ctx()) {
            theme::install(ui.ctx());
            return ui.ctx().request_repaint();
        }
        ui.ctx().set_theme(egui::Theme::Dark);
        ui.set_style(ui.ctx().global_style());
        self.tend();
        let (mut intents, problems) = (Vec::new(), self.problems());
        self.focus.had_menu = egui::Popup::is_any_open(ui.ctx());
        self.shortcuts(ui, &mut intents);
        Panel::top("menus").show(ui, |ui| self.menus(ui, &mut intents));
        Panel::bottom("status").show(ui, |ui| self.status_bar(ui));
        self.show_panels(ui, &problems, &mut intents);
        self.show_dialog(ui);
        if !intents.is_empty() {
            ui.ctx().request_repaint();
        }
        intents.into_iter().for_each(|intent| self.carry_out(intent));

        let typing_in = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
        let has_moved_on =
            std::mem::replace(&mut self.typing_in, typing_in).is_some_and(|before| Some(before) != typing_in);
        if has_moved_on || (typing_in.is_none() && !ui.input(|input| input.pointer.any_down())) {
            self.end_gesture();
        }
        self.tend();
    }

    fn show_panels(&mut self, ui: &mut Ui, problems: &[Listed], intents: &mut Vec<Intent>) {
        let game = self.link.shown().map(|live| &live.game);
        let world = self.link.world(&self.project);
        if world.map().layer_named(&self.focus.layer).is_err() {
            self.focus.layer = Focus::default().layer;
        }
        let bench = Bench {
            revisions: self
                .project
                .revisions()
                .map(|revision| (self.epoch << 48) + (self.link.revision << 24) + revision),
            world,
            project: &self.project,
            game,
            art: self.host.art.as_deref(),
            focus: &mut self.focus,
            icons: &mut self.icons,
            intents,
            tab: Tab::Map,
        };
        let mut style = egui_dock::Style::from_egui(ui.style());
        (style.tab.tab_body.inner_margin, style.tab.inactive.text_color) = (6.into(), theme::FADED);
        (style.tab.active.text_color, style.tab.focused.text_color) = (theme::GOLD, theme::GOLD);
        style.separator.extra = 70.0;
        style.overlay.selection_color = theme::GOLD.gamma_multiply(0.3);
        let dock = DockArea::new(&mut self.dock).style(style).show_close_buttons(false);
        let dock = dock.show_leaf_collapse_buttons(false).show_leaf_close_all_buttons(false);
        dock.show_inside(ui, &mut Viewer { panels: &mut self.panels, bench, problems });
    }
}

/// egui_dock saves where a floating panel was, but does not put it back there.
fn with_windows_placed(mut dock: DockState<Tab>) -> DockState<Tab> {
    for surface in dock.iter_surfaces_mut() {
        if let egui_dock::Surface::Window(tree, window) = surface
            && let Some(place) = tree.root_node().and_then(|root| root.rect()).filter(|place| place.is_finite())
        {
            window.set_position(place.min).set_size(place.size());
        }
    }
    dock
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Nobody is left to tell, and all that is lost is where the panels were.
        self.host.home.write(LAYOUT, &self.dock).ok();
    }
}
