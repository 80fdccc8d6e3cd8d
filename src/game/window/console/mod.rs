//! The modder's console, over the game: a line of Lua, the messages delivered, and the time that each Logic takes.

mod line;

use std::collections::VecDeque;

use bevy_egui::egui::{self, Color32, Event, Key, RichText};
use gloaming_editor::theme::{ALARM, GOLD, NIGHT, VELLUM};
use gloaming_engine::Cost;
use line::Line;

use crate::{Answer, Inquiry, Simulation};

const LINES_KEPT: usize = 1000;
/// Of the window's height.
const SHARE: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Lua,
    Messages,
    Time,
}

const PAGES: [(Page, &str, Key); 3] =
    [(Page::Lua, "Lua", Key::Num1), (Page::Messages, "Messages", Key::Num2), (Page::Time, "Time", Key::Num3)];

pub struct Console {
    pub is_open: bool,
    page: Page,
    line: Line,
    output: VecDeque<(String, Color32)>,
    filter: String,
    log: Vec<String>,
    costs: Vec<Cost>,
    /// Whether the log and costs are out of date, and whether newer ones are on their way.
    is_stale: bool,
    is_waiting: bool,
}

impl Console {
    pub fn new() -> Self {
        let (output, filter, log, costs) = Default::default();
        Self {
            is_open: false,
            page: Page::Lua,
            line: Line::new(),
            output,
            filter,
            log,
            costs,
            is_stale: true,
            is_waiting: false,
        }
    }

    fn add(&mut self, text: &str, colour: Color32) {
        self.output.extend(text.lines().take(LINES_KEPT).map(|line| (format!("{line:.2000}"), colour)));
        self.output.drain(..self.output.len().saturating_sub(LINES_KEPT));
    }

    pub fn game_moved(&mut self, errors: &[String]) {
        self.is_stale = true;
        for error in errors {
            if self.output.back().is_none_or(|(last, _)| last != error) {
                self.add(error, ALARM);
            }
        }
    }

    /// Returns whether there is something new to draw.
    pub fn receive(&mut self, simulation: &Simulation) -> bool {
        let answers = Vec::from_iter(simulation.answers.try_iter());
        let has_news = !answers.is_empty();
        for answer in answers {
            match answer {
                Answer::Printed(lines) => lines.iter().for_each(|line| self.add(line, VELLUM)),
                Answer::Ran(Ok(values)) => self.add(&values, VELLUM),
                Answer::Ran(Err(error)) => self.add(&error.to_string(), ALARM),
                Answer::Completed(text, completion) => self.line.completed(text, completion),
                Answer::Watched(log, costs) => (self.log, self.costs, self.is_waiting) = (log, costs, false),
            }
        }
        has_news
    }

    /// While it is open, it takes every key from the game.
    pub fn show(&mut self, context: &egui::Context, simulation: &Simulation, is_playing: bool) {
        let was_open = self.is_open;
        let toggles = |event: &Event| match event {
            Event::Key { key: Key::F12, pressed: true, .. } => true,
            Event::Key { key: Key::Escape, pressed: true, .. } => was_open,
            Event::Key { key: Key::Backtick, pressed: true, .. } => !was_open || self.line.text.is_empty(),
            _ => false,
        };
        let is_toggled = context.input(|input| input.events.iter().any(toggles));
        self.is_open = is_playing && was_open != is_toggled;
        let take_keys = || {
            context.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_))))
        };
        if self.is_open != was_open {
            take_keys();
            context.request_repaint();
        }
        if self.is_open {
            let window = context.content_rect();
            egui::Area::new("console".into()).order(egui::Order::Tooltip).fixed_pos(window.min).fade_in(false).show(
                context,
                |ui| {
                    ui.set_style(context.style_of(egui::Theme::Dark));
                    egui::Frame::NONE.fill(NIGHT).inner_margin(10).show(ui, |ui| {
                        let size = egui::vec2(window.width() - 20.0, window.height() * SHARE);
                        ui.set_min_size(size);
                        ui.set_max_size(size);
                        self.contents(ui, simulation);
                    });
                },
            );
            take_keys();
            if !self.is_waiting && std::mem::take(&mut self.is_stale) {
                self.is_waiting = true;
                simulation.inquire(Inquiry::Watch(self.filter.clone()));
            }
        }
    }

    fn contents(&mut self, ui: &mut egui::Ui, simulation: &Simulation) {
        ui.horizontal(|ui| {
            for (page, title, key) in PAGES {
                let is_pressed = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, key));
                if ui.selectable_label(self.page == page, title).clicked() || is_pressed {
                    self.page = page;
                }
            }
            if ui.button("Clear").clicked() {
                if self.page == Page::Lua { self.output.clear() } else { simulation.inquire(Inquiry::Clear) }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.weak("Ctrl+1, 2, 3 turn the page. Esc closes.")
            });
        });
        let foot = match self.page {
            Page::Lua => 48.0,
            Page::Messages => 28.0,
            Page::Time => 0.0,
        };
        let scroll = egui::ScrollArea::vertical()
            .id_salt(self.page as u8)
            .max_height(ui.available_height() - foot)
            .auto_shrink(false);
        scroll.stick_to_bottom(self.page != Page::Time).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.style_mut().interaction.selectable_labels = true;
            let mut line = |text: &str, colour| drop(ui.label(RichText::new(text).monospace().color(colour)));
            match self.page {
                Page::Lua => self.output.iter().for_each(|(text, colour)| line(text, *colour)),
                Page::Messages if self.log.is_empty() => line("No such message has been delivered yet.", VELLUM),
                Page::Messages => {
                    self.log.iter().for_each(|text| line(text, if text.ends_with("FAILED") { ALARM } else { VELLUM }))
                }
                Page::Time => {
                    line(
                        &format!(
                            "{:<28}{:>10}{:>12}{:>12}{:>12}",
                            "Logic", "calls", "total ms", "each µs", "longest µs"
                        ),
                        GOLD,
                    );
                    for Cost { logic, calls, total, longest } in &self.costs {
                        let [total, longest] = [total, longest].map(|time| time.as_secs_f64() * 1e6);
                        line(
                            &format!(
                                "{logic:<28}{calls:>10}{:>12.2}{:>12.1}{longest:>12.1}",
                                total / 1e3,
                                total / *calls as f64
                            ),
                            VELLUM,
                        );
                    }
                }
            }
        });
        match self.page {
            Page::Lua => self.take_line(ui, simulation),
            Page::Messages => {
                let edit = egui::TextEdit::singleline(&mut self.filter).hint_text("Only the lines with these words");
                let filter = ui.add(edit.font(egui::TextStyle::Monospace).desired_width(f32::INFINITY));
                self.is_stale |= filter.changed();
                (!filter.has_focus()).then(|| filter.request_focus());
            }
            Page::Time => {}
        }
    }

    fn take_line(&mut self, ui: &mut egui::Ui, simulation: &Simulation) {
        if let Some(line) = self.line.show(ui, simulation) {
            self.add(&format!("> {line}"), GOLD);
            self.line.remember(&line).unwrap_or_else(|error| self.add(&error.to_string(), ALARM));
            simulation.inquire(Inquiry::Run(line));
        }
    }
}
