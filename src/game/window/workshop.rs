//! Puts the editor in the window, in the game's place, and joins it to the simulation.

use std::sync::Arc;

use bevy_egui::egui;
use gloaming_editor::{Editor, Home, Host, Whose, Wish};
use gloaming_engine::{Catalog, ModSet, Result};

use super::Interface;
use crate::bundle::user_folder;

pub struct Workshop {
    catalog: Catalog,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// Once opened it stays, with its unsaved work, while the game is on show.
    editor: Option<Editor>,
    pub is_shown: bool,
    may_quit: bool,
}

impl Workshop {
    pub fn new(catalog: Catalog, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self { catalog, wake, editor: None, is_shown: false, may_quit: false }
    }

    /// Shows the editor, on `subject` or else on the game that is being played.
    pub fn open(&mut self, interface: &Interface, subject: Option<(ModSet, Whose)>) -> Result<()> {
        let is_of_game = subject.is_none() && interface.is_playing();
        let editor = match &mut self.editor {
            Some(editor) => editor,
            None => {
                let (catalog, wake, art) = (self.catalog.clone(), self.wake.clone(), Some(interface.art.clone()));
                let (asks, host) =
                    (subject.is_none() && !is_of_game, Host { catalog, home: Home(user_folder("")?), wake, art });
                let (mods, whose) = subject.unwrap_or_else(|| (interface.mods.clone(), Whose::Unsaid));
                let editor = self.editor.insert(Editor::open(host, mods, whose)?);
                asks.then(|| editor.offer_scenarios());
                editor
            }
        };
        if is_of_game {
            editor.enter_from_game(&interface.mods);
        }
        self.is_shown = true;
        Ok(())
    }

    /// Returns the window's title, if the editor is on show.
    pub fn show(&mut self, context: &egui::Context) -> Option<String> {
        let editor = self.editor.as_mut().filter(|_| self.is_shown)?;
        let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.content_rect());
        editor.show(&mut egui::Ui::new(context.clone(), "editor".into(), whole));
        Some(editor.title())
    }

    /// Passes on what the editor and the game ask of each other. Returns whether there is something new to draw.
    pub fn follow(&mut self, interface: &mut Interface) -> bool {
        let was_shown = self.is_shown;
        if std::mem::take(&mut interface.wants_editor) {
            self.open(interface, None).unwrap_or_else(|error| interface.complain(error));
        }
        let Some(editor) = &mut self.editor else { return false };
        let reports = interface.simulation.reports.try_iter().map(|report| editor.receive(report)).count();
        editor.tend();
        if !self.may_quit && interface.exit.take_if(|status| *status == 0).is_some() {
            editor.ask_to_quit();
            self.is_shown = true;
        }
        match editor.take_wish() {
            Some(Wish::ShowGame) => self.is_shown = false,
            Some(Wish::Quit) => (self.may_quit, interface.exit) = (true, Some(0)),
            None => {}
        }
        interface.spare_art = editor.art().cloned();
        editor.take_commands().into_iter().for_each(|command| interface.simulation.command(command));
        reports > 0 || was_shown != self.is_shown
    }

    pub fn game_moved(&mut self) {
        self.editor.iter_mut().for_each(Editor::game_moved);
    }

    /// Lets the editor finish its writing.
    pub fn close(&mut self) {
        self.editor = None;
    }
}
