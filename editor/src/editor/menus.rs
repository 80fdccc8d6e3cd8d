//! The menus, their keys, and the bars at the top and foot of the window.

use egui::{Align, Button, Key, KeyboardShortcut, Layout, Modifiers, RichText, Ui};
use gloaming_engine::Role;

use super::{Dialog, Editor, actions::Departure};
use crate::{
    Command, Edit, Whose,
    bench::{Intent, Tool},
    panels::{TOOLS, Tab, usual_layout},
    theme,
};

/// A line of a menu.
struct Item {
    menu: &'static str,
    text: &'static str,
    shortcut: Option<KeyboardShortcut>,
    /// Whether its key works while text is being typed.
    is_global: bool,
    run: fn(&mut Editor),
}

const fn item(menu: &'static str, text: &'static str, keys: Option<(Modifiers, Key)>, run: fn(&mut Editor)) -> Item {
    let shortcut = if let Some((modifiers, key)) = keys { Some(KeyboardShortcut::new(modifiers, key)) } else { None };
    Item { menu, text, shortcut, is_global: !matches!(menu.as_bytes(), b"Edit"), run }
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A key with Shift comes before the same key without, which would match it too.
const ITEMS: [Item; 19] = [
    item("File", "New scenario…", Some((CTRL, Key::N)), |editor| {
        editor.leave(Departure::Ask(Dialog::new_scenario().into()))
    }),
    item("File", "Open…", Some((CTRL, Key::O)), |editor| editor.leave(Departure::Ask(Dialog::open().into()))),
    item("File", "Save", Some((CTRL, Key::S)), |editor| editor.save(None)),
    item("File", "Title and summary…", None, |editor| editor.dialog = Some(Dialog::Manifest)),
    item("File", "New Logic…", None, |editor| editor.dialog = Some(Dialog::NewLogic(String::new()))),
    item("File", "Quit", Some((CTRL, Key::Q)), Editor::ask_to_quit),
    item("Edit", "Redo", Some((CTRL_SHIFT, Key::Z)), Editor::redo),
    item("Edit", "Undo", Some((CTRL, Key::Z)), Editor::undo),
    item("Edit", "", Some((CTRL, Key::Y)), Editor::redo),
    item("Edit", "Copy", Some((CTRL, Key::C)), |editor| editor.copied = editor.focus.selection.clone()),
    item("Edit", "Paste", Some((CTRL, Key::V)), |editor| {
        editor.carry_out(Intent::Paste(editor.panels.map.hovered.unwrap_or(editor.focus.cursor)))
    }),
    item("Edit", "Duplicate", Some((CTRL, Key::D)), |editor| {
        editor.carry_out(Intent::Edit(Edit::Copy { objects: editor.selected(), by: [0, 0], layer: None }))
    }),
    item("Edit", "Delete", Some((Modifiers::NONE, Key::Delete)), |editor| {
        editor.carry_out(Intent::Delete(editor.selected()))
    }),
    item("Edit", "", Some((Modifiers::NONE, Key::Home)), |editor| editor.panels.map.fit()),
    item("Game", "Play", Some((Modifiers::NONE, Key::F5)), |editor| editor.play(false)),
    item("Game", "Play from here", Some((Modifiers::NONE, Key::F6)), |editor| editor.play(true)),
    item("Game", "Stop", Some((Modifiers::NONE, Key::F8)), Editor::stop),
    item("Game", "Back to the game", Some((Modifiers::NONE, Key::F2)), Editor::return_to_game),
    item("Panels", "Usual layout", None, |editor| editor.dock = usual_layout()),
];

impl Editor {
    fn selected(&self) -> Vec<gloaming_engine::Name> {
        self.focus.selected_ids(self.world())
    }

    pub(super) fn shortcuts(&mut self, ui: &Ui, intents: &mut Vec<Intent>) {
        if self.dialog.is_some() || self.project.conflicts().next().is_some() {
            return;
        }
        let is_typing = self.typing_in.is_some() || self.focus.had_menu;
        for item in ITEMS.iter().filter(|item| item.is_global || !is_typing) {
            if item.shortcut.is_some_and(|shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut))) {
                // What has been typed so far is a gesture of its own, and a box keeps no text that undo has changed.
                ui.memory_mut(|memory| memory.stop_text_input());
                self.typing_in = None;
                (item.run)(self);
            }
        }
        let is_pressed = |key| !is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        intents.extend(TOOLS.iter().filter(|(.., key, _)| is_pressed(*key)).map(|(tool, ..)| Intent::Take(*tool)));
        if !is_typing
            && ui.input(|input| input.key_pressed(Key::Escape) && !input.pointer.any_down())
            && self.focus.picking.take().is_none()
        {
            intents.push(if self.focus.tool == Tool::Select {
                Intent::Select(Vec::new())
            } else {
                Intent::Take(Tool::Select)
            });
        }
        // As in the game, the arrows turn and step, unless a control has them.
        let has_arrows = ui.memory(|memory| memory.focused().is_none());
        for (key, eighths) in [(Key::ArrowLeft, -1), (Key::ArrowRight, 1), (Key::ArrowDown, 4), (Key::ArrowUp, 0)] {
            if has_arrows && is_pressed(key) {
                let world = self.link.world(&self.project);
                self.focus.turn_or_step(world, eighths);
            }
        }
    }

    pub(super) fn menus(&mut self, ui: &mut Ui, intents: &mut Vec<Intent>) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            for menu in ["File", "Edit", "Game", "Panels"] {
                ui.menu_button(menu, |ui| {
                    let mut items =
                        Vec::from_iter(ITEMS.iter().filter(|item| item.menu == menu && !item.text.is_empty()));
                    items.sort_by_key(|item| item.text != "Undo");
                    items.into_iter().for_each(|item| self.menu_item(ui, item));
                    match menu {
                        "File" => self.ownership(ui),
                        "Panels" => {
                            ui.separator();
                            intents.extend(
                                Tab::ALL
                                    .into_iter()
                                    .filter(|tab| ui.button(format!("{tab:?}")).clicked())
                                    .map(Intent::Show),
                            );
                        }
                        _ => {}
                    }
                });
            }
            ui.separator();
            self.game_controls(ui);
        });
    }

    fn menu_item(&mut self, ui: &mut Ui, item: &Item) {
        let is_live = self.undoes_in_game();
        let step = |label: Option<&str>| (label.is_some(), label.map_or(String::new(), |label| format!(": {label}")));
        let (is_enabled, detail) = match item.text {
            "Undo" if is_live => (true, " in the game".into()),
            "Undo" => step(self.project.undo_label()),
            "Redo" if is_live => (self.link.can_redo(), " in the game".into()),
            "Redo" => step(self.project.redo_label()),
            "Stop" => (self.link.live.as_ref().is_some_and(|live| live.is_trial), String::new()),
            _ => (true, String::new()),
        };
        let keys = item.shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
        let button = ui.add_enabled(is_enabled, Button::new(format!("{}{detail}", item.text)).shortcut_text(keys));
        if crate::controls::named(button, item.text).clicked() {
            (item.run)(self);
        }
    }

    /// Lets the user correct the guess at whose scenario it is.
    fn ownership(&mut self, ui: &mut Ui) {
        let (mods, is_new_mod) = (self.project.saved_mods().clone(), self.project.folder().is_none());
        let (mods, whose) = if is_new_mod { (mods.without_last(), Whose::Mine) } else { (mods, Whose::Theirs) };
        if let Some(name) =
            mods.last().folder.as_ref().filter(|folder| folder.is_dir()).map(|_| &mods.last().manifest.name)
        {
            ui.separator();
            let text = if is_new_mod {
                format!("Edit the files of {name} itself")
            } else {
                format!("Start a new mod over {name}")
            };
            if ui.button(text).clicked() {
                self.leave(Departure::Open(mods, whose));
            }
        }
    }

    fn game_controls(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 8.0;
        let is_narrow = ui.available_width() < 700.0;
        let mut button = |editor: &mut Self, sign: &str, text: &str| {
            let item = ITEMS.iter().find(|item| item.text == text).expect("it is in a menu");
            let keys = item.shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
            if ui
                .button(if is_narrow { sign.into() } else { format!("{sign} {text}") })
                .on_hover_text(format!("{text} ({keys})"))
                .clicked()
            {
                (item.run)(editor);
            }
        };
        button(self, "▶", "Play");
        button(self, "▷", "Play from here");
        let Some(is_trial) = self.link.live.as_ref().map(|live| live.is_trial) else { return };
        if is_trial {
            button(self, "■", "Stop");
        }
        button(self, "↩", "Back to the game");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_live = self.link.shown().is_some();
            for (text, shows_game) in
                [(RichText::new("Running game").color(theme::LIVE), true), ("Source".into(), false)]
            {
                if ui.selectable_label(is_live == shows_game, text).clicked() {
                    self.link.set_shown(shows_game);
                }
            }
            if let Some(day) = self.link.shown().map(|live| live.game.day()) {
                ui.separator();
                if ui.button("End the day").clicked() {
                    self.link.send(Command::Night);
                }
                ui.colored_label(theme::LIVE, format!("Day {day}"));
            }
        });
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let (world, edited) = (self.world(), self.project.edited());
        let cell = self.panels.map.hovered.and_then(|at| Some((at, world.map().cell(self.focus.place(world, at))?)));
        let under_pointer = cell.map(|(at, cell)| {
            let parts = Role::ALL.map(|role| cell.entry(role.name())).into_iter().filter(|part| part.is_truthy());
            let parts = parts
                .flat_map(|part| part.as_items().unwrap_or(std::slice::from_ref(part)))
                .map(|part| world.text_of(part));
            let objects =
                world.at(self.focus.place(world, at)).iter().take(4).map(|&object| world.id(object).to_string());
            Vec::from_iter([format!("{}, {}", at[0], at[1])].into_iter().chain(parts).chain(objects)).join("  ·  ")
        });
        let usual = match &edited.folder {
            _ if self.link.shown().is_some() => {
                RichText::new("Changes are made to the running game, and not to the source.").color(theme::LIVE)
            }
            Some(folder) => theme::aside(format!("Editing {}", folder.display())),
            None => theme::aside("The original stays as it is. Saving keeps your changes as a new mod."),
        };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                under_pointer.map(|text| ui.label(text));
                let text = match &self.status {
                    (text, _) if text.is_empty() => usual,
                    (text, is_complaint) => {
                        RichText::new(text).color(if *is_complaint { theme::ALARM } else { theme::GOLD })
                    }
                };
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(text).truncate()));
            });
        });
    }
}
