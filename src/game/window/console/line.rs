//! The console's line of input, with its history and completions.

use bevy_egui::egui::{self, Key, Modifiers, text::CCursor, text::CCursorRange};
use gloaming_engine::{Completion, File, Result};

use crate::{
    Inquiry, Simulation,
    bundle::{user_folder, write_file},
};

const HISTORY_FILE: &str = "console-history.txt";
const HISTORY_KEPT: usize = 500;
const OPTIONS_SHOWN: usize = 40;

#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    /// Oldest first.
    history: Vec<String>,
    /// How far back in it the line is, and what had been typed before.
    recalled: Option<(usize, String)>,
    /// With the text that it is for.
    completion: (String, Completion),
    /// The text that a completion was last asked for.
    asked: String,
    /// Whether Tab has been pressed, and waits for the completion.
    wants_completion: bool,
}

impl Line {
    pub fn new() -> Self {
        let kept = user_folder(HISTORY_FILE).and_then(|path| File::on_disk(&path).text()).unwrap_or_default();
        Self { history: kept.lines().map(Into::into).collect(), ..Self::default() }
    }

    pub fn completed(&mut self, text: String, completion: Completion) {
        self.completion = (text, completion);
    }

    pub fn remember(&mut self, line: &str) -> Result<()> {
        self.history.retain(|earlier| earlier != line);
        self.history.push(line.into());
        self.history.drain(..self.history.len().saturating_sub(HISTORY_KEPT));
        write_file(&user_folder(HISTORY_FILE)?, self.history.join("\n") + "\n")
    }

    fn recall(&mut self, step: isize) {
        let (back, typed) = self.recalled.take().unwrap_or_else(|| (0, self.text.clone()));
        let back = back.saturating_add_signed(step).min(self.history.len());
        self.text = self.history.get(self.history.len() - back).unwrap_or(&typed).clone();
        self.recalled = (back > 0).then_some((back, typed));
    }

    /// Adds as much as all the options share.
    fn complete(&mut self) {
        let Completion { start, options } = &self.completion.1;
        if let (Some(first), Some(last)) = (options.first(), options.last()) {
            let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a);
            self.text.replace_range(start.., &String::from_iter(shared));
        }
    }

    /// Returns the line, once it is entered.
    pub fn show(&mut self, ui: &mut egui::Ui, simulation: &Simulation) -> Option<String> {
        let (id, before) = (egui::Id::new("console line"), self.text.clone());
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let entered = (pressed(Key::Enter) && !self.text.trim().is_empty()).then(|| std::mem::take(&mut self.text));
        self.recalled.take_if(|_| entered.is_some());
        for (_, step) in [(Key::ArrowUp, 1), (Key::ArrowDown, -1)].into_iter().filter(|(key, _)| pressed(*key)) {
            self.recall(step);
        }
        self.wants_completion |= pressed(Key::Tab);
        if self.completion.0 == self.text && std::mem::take(&mut self.wants_completion) {
            self.complete();
        }
        if self.text != before {
            let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.text.chars().count()))));
            state.store(ui.ctx(), id);
        }
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let hint = "Lua. An id stands for its object. Tab completes, and ↑ recalls.";
        let edit = egui::TextEdit::singleline(&mut self.text)
            .id(id)
            .code_editor()
            .hint_text(hint)
            .desired_width(f32::INFINITY);
        self.wants_completion &= !ui.add(edit).changed();
        if self.asked != self.text {
            self.asked.clone_from(&self.text);
            simulation.inquire(Inquiry::Complete(self.text.clone()));
        }
        let options = self
            .completion
            .1
            .options
            .iter()
            .filter(|_| self.text.ends_with(|c: char| c.is_alphanumeric() || "_.:\"".contains(c)));
        let options = Vec::from_iter(options.take(OPTIONS_SHOWN).map(|name| name.as_str())).join("   ");
        ui.add(egui::Label::new(egui::RichText::new(options).monospace().weak()).truncate());
        entered
    }
}
