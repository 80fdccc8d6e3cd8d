//! The questions that hold up the editor until they are answered.

use egui::{DragValue, Key, Modal, ScrollArea, TextEdit, Ui};
use gloaming_engine::{Layer, ModSet, Name, Origin, Result, Role, World, fail};

use super::{Editor, actions::Departure};
use crate::{
    Edit, Project, SourceEdit, Whose,
    bench::{Intent, brushes},
    controls::{named, plain_row},
    project::{Dependants, check_file_name},
    theme,
};

const LIST_HEIGHT: f32 = 130.0;
const NEW_LOGIC: &str = r#"return logic {
  doc = "Says what it is for.",
  data = {
    greeting = field.text { default = "Welcome.", doc = "Each field here gets a control in the inspector." },
  },
  on = {
    entered = function(self, msg)
      if msg.who.controller then msg.who.controller:tell(self.greeting) end
    end,
  },
}
"#;

#[derive(Clone)]
pub(crate) enum Dialog {
    Unsaved(Departure),
    SaveAs {
        name: String,
        parent: String,
        then: Option<Departure>,
    },
    /// With what the crash left.
    Recover(Vec<u8>),
    Delete(Vec<Name>, Dependants),
    Layer {
        name: String,
        size: [i32; 2],
        height: i32,
        is_new: bool,
    },
    NewScenario {
        title: String,
        size: [i32; 2],
    },
    /// With the folder that has been typed.
    Open(String),
    NewLogic(String),
    Manifest,
}

impl Dialog {
    pub fn layer(world: &World, like: &Layer, is_new: bool) -> Self {
        let lowest = world.map().layers().map(|(_, layer)| layer.height).min().unwrap_or(0);
        let (name, height) = if is_new { (String::new(), lowest - 1) } else { (like.name.to_string(), like.height) };
        Self::Layer { name, size: [like.columns.max(1), like.rows.max(1)], height, is_new }
    }

    pub fn new_scenario() -> Self {
        Self::NewScenario { title: String::new(), size: [24, 24] }
    }

    pub fn open() -> Self {
        Self::Open(String::new())
    }
}

/// Whether a dialog has been answered.
type Answered = Result<bool>;

/// The number of the button that was pressed. Enter presses the first.
fn buttons(ui: &mut Ui, texts: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    let button = |ui: &mut Ui, index: usize| ui.add(egui::Button::new(texts[index]).selected(index == 0)).clicked();
    ui.horizontal(|ui| (0..texts.len()).filter(|&index| button(ui, index)).last()).inner.or(is_entered.then_some(0))
}

/// `does` answers it if its button is pressed; Cancel does nothing.
fn confirm(ui: &mut Ui, text: &str, does: impl FnOnce() -> Result<()>) -> Answered {
    match buttons(ui, &[text, "Cancel"]) {
        Some(0) => does().map(|()| true),
        pressed => Ok(pressed.is_some()),
    }
}

fn text_row(ui: &mut Ui, label: &str, text: &mut String) -> egui::Response {
    let mut response = None;
    plain_row(ui, label, "", |ui| {
        response = Some(named(ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)), label))
    });
    response.expect("a row always shows its control")
}

/// A text box that has the keyboard from the start.
fn first_text(ui: &mut Ui, label: &str, text: &mut String) {
    let response = text_row(ui, label, text);
    if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.key_pressed(Key::Enter)) {
        response.request_focus();
    }
}

fn size_rows(ui: &mut Ui, size: &mut [i32; 2]) {
    for (side, label) in size.iter_mut().zip(["columns", "rows"]) {
        plain_row(ui, label, "", |ui| _ = named(ui.add(DragValue::new(side).range(1..=Layer::MAX_SIDE)), label));
    }
}

fn list(ui: &mut Ui, heading: &str, lines: impl ExactSizeIterator<Item = String>) {
    if let count @ 1.. = lines.len() {
        ui.label(heading);
        let (lines, height) = (Vec::from_iter(lines), ui.text_style_height(&egui::TextStyle::Body));
        ScrollArea::vertical().id_salt(heading).max_height(LIST_HEIGHT).auto_shrink([false, true]).show_rows(
            ui,
            height,
            count,
            |ui, rows| {
                lines[rows].iter().for_each(|line| _ = ui.label(theme::aside(format!("    {line}"))));
            },
        );
    }
}

fn first_terrain(world: &World) -> Option<Name> {
    brushes(world, Role::Terrain).first().map(|&terrain| world.id(terrain).clone())
}

impl Editor {
    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let frame = egui::Frame::window(ui.style()).inner_margin(18).stroke(egui::Stroke::new(1.0, theme::GOLD));
        let modal = Modal::new("dialog".into()).frame(frame);
        let conflict = self.project.conflicts().next().map(str::to_owned);
        if let Some(path) = conflict {
            modal.show(ui.ctx(), |ui| self.conflict(ui, &path));
        } else if let Some(mut dialog) = self.dialog.take() {
            let id = egui::Id::new("dialog's error");
            let shown = modal.show(ui.ctx(), |ui| {
                ui.set_width(440.0);
                let answered = self.dialog(ui, &mut dialog).unwrap_or_else(|error| {
                    ui.data_mut(|data| data.insert_temp(id, error.to_string()));
                    false
                });
                ui.data(|data| data.get_temp::<String>(id)).map(|error| ui.colored_label(theme::ALARM, error));
                answered
            });
            // Work that a crash left is not to be thrown away by a stray key.
            let is_dismissed =
                ui.input(|input| input.key_pressed(Key::Escape)) && !matches!(dialog, Dialog::Recover(_));
            if shown.inner || is_dismissed {
                ui.data_mut(|data| data.remove::<String>(id));
                ui.ctx().request_repaint();
            } else {
                self.dialog = Some(dialog);
            }
        }
    }

    fn conflict(&mut self, ui: &mut Ui, path: &str) {
        ui.set_width(440.0);
        ui.heading("Changed in two places");
        ui.label(format!("{path} was changed outside the editor, and has unsaved changes here."));
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            // First, as it follows Recover and is in the same place.
            if ui.button("Keep mine").on_hover_text("The next save replaces the one on disk.").clicked() {
                self.project.keep_ours(path);
            }
            if ui.button("Take the one on disk").on_hover_text("Undo brings yours back.").clicked() {
                self.project.take_theirs(path);
            }
        });
    }

    fn dialog(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> Answered {
        match dialog {
            Dialog::Unsaved(departure) => {
                ui.heading("Save your changes?");
                ui.label(format!("Your work on “{}” is not saved.", self.project.edited().manifest.title()));
                let pressed = buttons(ui, &["Save", "Discard", "Cancel"]);
                match pressed {
                    Some(0) => self.save(Some(departure.clone())),
                    Some(1) => self.depart(departure.clone()),
                    _ => {}
                }
                Ok(pressed.is_some())
            }
            Dialog::SaveAs { name, parent, then } => {
                ui.heading("Save as a new mod");
                ui.label("It holds only your changes, and loads the original beneath them.");
                first_text(ui, "name", name);
                text_row(ui, "in the folder", parent);
                let folder = std::path::Path::new(parent.trim()).join(name.trim());
                confirm(ui, "Save", || {
                    self.check_free(name.trim())?;
                    self.project.save_as(name.trim(), &folder)?;
                    self.adopt_folder(then.clone())
                })
            }
            Dialog::Recover(kept) => {
                ui.heading("Recover unsaved work?");
                ui.label("The editor did not close as it should, and had changes that were not saved.");
                let pressed = buttons(ui, &["Recover", "Discard"]);
                if pressed == Some(0) {
                    self.project.recover(kept)?;
                }
                self.checked = self.checked.filter(|_| pressed.is_none());
                Ok(pressed.is_some())
            }
            Dialog::Delete(objects, Dependants { offspring, fields, cells, scripts }) => {
                ui.heading(if let [id] = &objects[..] {
                    format!("Delete {id}?")
                } else {
                    format!("Delete {} objects?", objects.len())
                });
                let (registry, it) = (self.project.draft().registry(), if objects.len() == 1 { "it" } else { "them" });
                list(
                    ui,
                    &format!("These fields point at {it}, and will be cleared:"),
                    fields.iter().map(|(id, slot)| format!("{id}: {}", registry.slot_name(*slot))),
                );
                list(ui, &format!("These are made from {it}, and go too:"), offspring.iter().map(Name::to_string));
                (*cells > 0).then(|| ui.label(format!("{cells} cells are painted with {it}, and will be erased.")));
                list(ui, &format!("These scripts name {it}, and are left for you to mend:"), scripts.iter().cloned());
                confirm(ui, "Delete and mend", || self.apply(Edit::Delete(objects.clone())))
            }
            Dialog::Layer { name, size, height, is_new } => self.layer_dialog(ui, name, size, height, *is_new),
            Dialog::NewScenario { title, size } => {
                ui.heading("New scenario");
                first_text(ui, "title", title);
                size_rows(ui, size);
                let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
                let name = Vec::from_iter(words).join("-").to_lowercase();
                let folder = self.host.home.0.join("mods").join(&name);
                ui.label(theme::aside(folder.display().to_string()).small());
                confirm(ui, "Create", || {
                    self.check_free(&name)?;
                    let mut project = Project::from_scratch(self.host.catalog.base_only(), &name, title.trim())?;
                    let ([columns, rows], terrain) = (*size, first_terrain(project.draft()));
                    project.apply(
                        SourceEdit::Layer { name: "surface".into(), columns, rows, height: 0, terrain }.into(),
                    )?;
                    project.save_as(&name, &folder)?;
                    self.change_project(Project::in_place(project.saved_mods().clone())?);
                    self.adopt_folder(None)
                })
            }
            Dialog::Open(folder) => self.open_dialog(ui, folder),
            Dialog::NewLogic(name) => {
                ui.heading("New Logic");
                first_text(ui, "name", name);
                confirm(ui, "Create", || {
                    let (name, registry) = (name.trim(), self.project.draft().registry());
                    let path = format!("logics/{name}.lua");
                    gloaming_engine::check_name(name)?;
                    if registry.find_logic(name).is_some()
                        || registry.semantic(name).is_some()
                        || self.project.text(&path).is_ok()
                    {
                        fail!("There is a Logic or semantic of that name already.");
                    }
                    self.apply(SourceEdit::Write { path: path.clone(), text: NEW_LOGIC.into() }.into())?;
                    self.carry_out(Intent::ShowSource(Origin::file(path)));
                    Ok(())
                })
            }
            Dialog::Manifest => {
                ui.heading("Title and summary");
                let manifest = self.project.manifest().unwrap_or_default();
                for key in ["title", "summary"] {
                    let mut text = manifest.entry(key).as_str().unwrap_or_default().to_owned();
                    text_row(ui, key, &mut text);
                    if manifest.entry(key).as_str().unwrap_or_default() != text {
                        self.apply(SourceEdit::Manifest { key: key.into(), value: text.into() }.into())?;
                    }
                }
                Ok(buttons(ui, &["Done"]).is_some())
            }
        }
    }

    /// A mod would hide any other of its name.
    pub(super) fn check_free(&self, name: &str) -> Result<()> {
        if self.host.catalog.named().chain(self.host.catalog.base_only().iter()).any(|each| each.manifest.name == name)
        {
            fail!("There is a mod named `{name}` already.");
        }
        check_file_name(name)
    }

    /// The project has just been given a folder.
    fn adopt_folder(&mut self, then: Option<Departure>) -> Result<()> {
        let claimed = self.project.folder().map_or(Ok(()), |folder| self.host.home.claim(folder));
        self.watch();
        self.after_saving(then);
        self.tell(claimed);
        let (mods, folder) = (self.project.saved_mods(), self.project.folder().and_then(|folder| folder.to_str()));
        let folders = |mods: &ModSet| {
            Vec::from_iter(mods.iter().map(|each| each.folder.as_ref().and_then(|folder| folder.canonicalize().ok())))
        };
        if !folder.is_some_and(|folder| {
            self.host.catalog.resolve(folder, &[""; 0]).is_ok_and(|found| folders(&found) == folders(mods))
        }) {
            self.status =
                ("Saved, but it will not find what it builds on by name. Give that with `--mod`.".into(), true);
        }
        Ok(())
    }

    fn layer_dialog(
        &mut self,
        ui: &mut Ui,
        name: &mut String,
        size: &mut [i32; 2],
        height: &mut i32,
        is_new: bool,
    ) -> Answered {
        ui.heading(if is_new { "New layer".into() } else { format!("Resize {name}") });
        if is_new {
            first_text(ui, "name", name);
        }
        size_rows(ui, size);
        plain_row(ui, "height", "Up and down lead to the layers one higher and one lower.", |ui| {
            _ = named(ui.add(DragValue::new(height).speed(0.05)), "height")
        });
        let (world, name) = (self.project.draft(), Name::from(name.trim()));
        let is_cut_off = |at: gloaming_engine::Place| {
            world.map().layer(at.layer).name == name && (at.x >= size[0] || at.y >= size[1])
        };
        let cut_off = Vec::from_iter(world.objects().filter(|&object| world.location(object).is_some_and(is_cut_off)));
        let is_tile = |&object: &_| world.entries(object).next().is_some_and(|(giver, _)| giver.is_tile);
        let (tiles, entries): (Vec<_>, Vec<_>) = cut_off.into_iter().partition(is_tile);
        list(ui, "These would be off the map:", entries.iter().map(|&object| world.id(object).to_string()));
        list(ui, "These are tiles, and would be deleted:", tiles.iter().map(|&object| world.id(object).to_string()));
        let (is_taken, [columns, rows], terrain) =
            (is_new && world.layers().contains_key(&name), *size, first_terrain(world));
        confirm(ui, if is_new { "Add" } else { "Resize" }, || {
            if is_taken {
                fail!("There is a layer of that name already.");
            }
            self.apply(SourceEdit::Layer { name: name.clone(), columns, rows, height: *height, terrain }.into())?;
            self.focus.layer = name;
            Ok(())
        })
    }

    fn open_dialog(&mut self, ui: &mut Ui, folder: &mut String) -> Answered {
        ui.heading("What will you edit?");
        let mut chosen = None;
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for each in self.host.catalog.named().filter(|each| each.has_world()) {
                let button = egui::Button::new(each.manifest.title().as_str())
                    .right_text(theme::aside(each.manifest.name.as_str()));
                if named(ui.add(button.min_size([ui.available_width(), 28.0].into())), each.manifest.title()).clicked()
                {
                    chosen = Some((each.manifest.name.to_string(), Whose::Unsaid));
                }
            }
        });
        if text_row(ui, "or a folder", folder).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            chosen = Some((folder.trim().into(), Whose::Mine));
        }
        if let Some((scenario, whose)) = chosen {
            let mods = self.host.catalog.resolve(&scenario, &[""; 0])?;
            self.change_project(self.host.home.project(mods, whose)?);
            return Ok(true);
        }
        let pressed = buttons(ui, &["New scenario…", "Cancel"]);
        self.dialog = (pressed == Some(0)).then(Dialog::new_scenario);
        Ok(pressed.is_some())
    }
}
