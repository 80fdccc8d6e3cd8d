//! Any patch, with a control for each variable that its conditions name.

use egui::{Button, DragValue, Panel, ScrollArea, Slider, TextEdit, Ui};
use gloaming_engine::{Name, Value};
use gloaming_scene::Variable;

use crate::{
    bench::Bench,
    controls::{drop_down, named, plain_row},
    pictures::{Canvas, pixels},
    theme,
};

#[derive(Default)]
pub(crate) struct PatchesPanel {
    wanted: String,
    patch: Name,
    /// A record of those that have been set. They carry over from patch to patch.
    variables: Value,
    seed: u64,
    pub canvas: Canvas,
}

impl PatchesPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let Some(art) = bench.art else { return drop(ui.label(theme::aside("The art is loading."))) };
        let plain = egui::Frame::NONE.inner_margin(4);
        Panel::left("patch names").frame(plain).default_size(150.0).show(ui, |ui| {
            named(ui.add(TextEdit::singleline(&mut self.wanted).hint_text("Search")), "Search patches");
            let mut names = Vec::from_iter(art.patch_names().filter(|name| name.contains(self.wanted.trim())));
            names.sort();
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ui.spacing().interact_size.y,
                names.len(),
                |ui, rows| {
                    for &name in &names[rows] {
                        let button = Button::selectable(*name == self.patch, name.as_str()).right_text("").truncate();
                        if named(ui.add(button.min_size([ui.available_width(), 0.0].into())), &format!("Patch {name}"))
                            .clicked()
                        {
                            self.patch = name.clone();
                        }
                    }
                },
            );
        });
        if self.patch.is_empty() {
            return drop(ui.label(theme::aside("Choose a patch.")));
        }
        let variables = [("hour".into(), Variable::Range(0.0, 1.0))].into_iter().chain(art.variables(&self.patch));
        Panel::bottom("variables").frame(plain).show(ui, |ui| {
            plain_row(ui, "seed", "Stands for the place, which seeds the patch's dice.", |ui| {
                named(ui.add(DragValue::new(&mut self.seed)), "seed");
                self.seed = self.seed.wrapping_add(ui.button("Another").clicked().into());
            });
            for (name, variable) in variables {
                plain_row(ui, &name, "", |ui| self.variable(ui, &name, &variable));
            }
        });
        let space = ui.available_rect_before_wrap().shrink(6.0);
        ui.painter().rect_filled(space, 4, egui::Color32::from_rgb(176, 190, 216));
        let inside = space.shrink(12.0);
        self.canvas.paint(ui, inside, art, art.specimen(&self.patch, &self.variables, self.seed, pixels(ui, inside)));
    }

    fn variable(&mut self, ui: &mut Ui, name: &str, variable: &Variable) {
        let mut value = self.variables.entry(name).clone();
        match variable {
            Variable::Range(least, greatest) => {
                let usual =
                    [("hour", 0.45), ("distance", 1.0)].iter().find(|(other, _)| *other == name).map(|usual| usual.1);
                let mut number = value.as_f64().or(usual).unwrap_or(*least);
                ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(30.0);
                let slider =
                    Slider::new(&mut number, *least..=greatest.max(least + 1.0)).clamping(egui::SliderClamping::Never);
                named(ui.add(slider), name);
                value = Value::from_f64(number);
            }
            Variable::Choice(choices) => {
                let text = |value: &Value| -> String {
                    match value {
                        Value::Nil => "anything else".into(),
                        value => value.as_str().map_or_else(|| serde_json::json!(value).to_string(), Into::into),
                    }
                };
                let menu = drop_down(name, &text(&value)).show_ui(ui, |ui| {
                    for choice in [&Value::Nil].into_iter().chain(choices) {
                        ui.selectable_value(&mut value, choice.clone(), text(choice));
                    }
                });
                named(menu.response, name);
            }
        }
        self.variables = std::mem::take(&mut self.variables).with(name, value);
    }
}
