//! The mod's Lua and RON as text. Other mods' files can be read.

use egui::{Align, Color32, FontId, ScrollArea, TextEdit, TextFormat, Ui, text::LayoutJob};
use gloaming_engine::{Error, Origin, Result};

use super::{Listed, Memo};
use crate::{
    Project, SourceEdit,
    bench::{Bench, Intent},
    controls::{Choice, named, search_menu},
    editor::Dialog,
    theme,
};

/// In bytes. Laying out more than this for each key would be too slow.
const LONGEST: usize = 400_000;
const KEYWORDS: &str =
    "and break do else elseif end false for function if in local nil not or repeat return then true until while None";

#[derive(Default)]
pub(crate) struct FilesPanel {
    /// The file as errors name it, and the line to scroll to.
    shown: Option<Origin>,
    text: Memo<(u64, String), Result<String>>,
    /// The text as it was last shown, and how often it has been replaced other than by typing. Each time it gets a
    /// new box, whose own undo cannot bring back another file's text or an earlier version's.
    seen: (String, u64),
}

/// The edited mod's path for a file that errors call `shown`.
fn own_path<'a>(project: &'a Project, shown: &str) -> Option<&'a str> {
    project.paths().find(|path| *path == shown || project.shown(path) == shown)
}

fn read(project: &Project, shown: &str) -> Result<String> {
    let mut others = project.saved_mods().iter().flat_map(|each| each.files.iter());
    let text = match (own_path(project, shown), others.find(|(_, file)| file.shown == shown)) {
        (Some(path), _) => project.text(path)?,
        (None, Some((_, file))) => file.text()?,
        (None, None) => return Err(Error::new(format!("{shown} is not among the mods' files."))),
    };
    if text.len() > LONGEST { Err(Error::new("This file is too long to show here.")) } else { Ok(text) }
}

impl FilesPanel {
    pub fn open(&mut self, origin: Origin) {
        self.shown = Some(origin);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench, problems: &[Listed]) {
        let project = bench.project;
        let path = self.shown.as_ref().and_then(|shown| own_path(project, &shown.file));
        ui.horizontal(|ui| {
            let title =
                path.or(self.shown.as_ref().and_then(|shown| shown.file.rsplit('/').next())).unwrap_or("Choose a file");
            let chosen =
                search_menu(&named(ui.add(egui::Button::new(title).right_text("▾")), "Choose a file"), || {
                    project
                        .paths()
                        .map(|path| Choice { value: Origin::file(path), text: path.into(), detail: String::new() })
                        .collect()
                });
            bench.intents.extend(chosen.map(Intent::ShowSource));
            if ui.button("New Logic…").clicked() {
                bench.intents.push(Intent::Ask(Dialog::NewLogic(String::new())));
            }
            if self.shown.is_some() && path.is_none() {
                ui.label(theme::aside("Another mod's, so it can only be read."));
            }
        });
        let Some(shown) = &mut self.shown else { return };
        let text = match self.text.get((project.revisions()[0], shown.file.clone()), || read(project, &shown.file)) {
            Ok(text) => text,
            Err(error) => return drop(ui.label(theme::aside(error.cause()))),
        };
        let file = path.map_or(shown.file.clone(), |path| project.shown(path));
        let faulty =
            problems.iter().filter_map(|problem| problem.origin.as_ref().filter(|origin| origin.file == file)?.line);
        let (faulty, sought) = (Vec::from_iter(faulty), shown.line.take());
        self.seen.1 += u64::from(self.seen.0 != *text);
        let id = egui::Id::new((&shown.file, self.seen.1));
        let page = |ui: &mut Ui| (page(ui, id, text, path.is_some(), &faulty, sought), self.seen.0.clone_from(text)).0;
        if let (true, Some(path)) =
            (ScrollArea::both().id_salt(&shown.file).auto_shrink(false).show(ui, page).inner, path)
        {
            bench.edit(SourceEdit::Write { path: path.into(), text: text.clone() });
        }
    }
}

/// Returns whether the text was changed.
fn page(ui: &mut Ui, id: egui::Id, text: &mut String, is_own: bool, faulty: &[usize], sought: Option<usize>) -> bool {
    let font = egui::TextStyle::Monospace.resolve(ui.style());
    let mut lay_out = |ui: &Ui, text: &dyn egui::TextBuffer, _| ui.painter().layout_job(coloured(text.as_str(), &font));
    let (copy, margin) = (text.clone(), egui::Margin { left: 44, right: 4, top: 4, bottom: 4 });
    let buffer: &mut dyn egui::TextBuffer = if is_own { text } else { &mut copy.as_str() };
    let edit = TextEdit::multiline(buffer).id(id).code_editor().layouter(&mut lay_out).margin(margin);
    let output = edit.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
    for (row, line) in output.galley.rows.iter().zip(1..) {
        let band = egui::Rect::from_x_y_ranges(
            output.response.rect.x_range(),
            row.rect().translate(output.galley_pos.to_vec2()).y_range(),
        );
        if sought == Some(line) {
            ui.scroll_to_rect(band.with_max_x(band.left()), Some(Align::Center));
        }
        if ui.is_rect_visible(band) {
            let colour = if faulty.contains(&line) { theme::ALARM } else { Color32::TRANSPARENT };
            ui.painter().rect_filled(band, 0, colour.gamma_multiply(0.2));
            ui.painter().text(
                band.left_top() + egui::vec2(34.0, 0.0),
                egui::Align2::RIGHT_TOP,
                line,
                font.clone(),
                theme::FADED,
            );
        }
    }
    named(output.response.response, "Text of the file").changed()
}

/// Colours comments, strings and keywords, which are much the same in Lua and RON.
fn coloured(mut text: &str, font: &FontId) -> LayoutJob {
    let (mut job, is_word) = (LayoutJob::default(), |c: char| c.is_alphanumeric() || c == '_');
    while let Some(first) = text.chars().next() {
        let line = text.split('\n').next().unwrap_or(text);
        let (length, colour) = if line.starts_with("--") || line.starts_with("// ") {
            (line.len(), theme::FADED)
        } else if first == '"' {
            let mut ends = line.match_indices('"').skip(1).filter(|(at, _)| !line[..*at].ends_with('\\'));
            (ends.next().map_or(line.len(), |(at, _)| at + 1), theme::LIVE)
        } else if is_word(first) {
            let word = line.split(|c| !is_word(c)).next().unwrap_or(line);
            let colour = if first.is_ascii_digit() { theme::SEMANTIC } else { theme::VELLUM };
            (word.len(), if KEYWORDS.split(' ').any(|keyword| keyword == word) { theme::GOLD } else { colour })
        } else {
            (first.len_utf8(), theme::VELLUM)
        };
        job.append(&text[..length], 0.0, TextFormat::simple(font.clone(), colour));
        text = &text[length..];
    }
    job
}
