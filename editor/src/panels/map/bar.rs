//! The controls above the map.

use egui::{DragValue, Key, Ui};

use super::{MapPanel, things::Arrows};
use crate::{
    bench::{Bench, Intent, Tool},
    controls::{drop_down, named},
    editor::Dialog,
};

/// Each with its name, its key, and what it does.
pub(crate) const TOOLS: [(Tool, &str, Key, &str); 6] = [
    (
        Tool::Select,
        "Select",
        Key::V,
        "Click an object, and again for the next on its cell. Drag to move it, or with Ctrl to copy it.",
    ),
    (Tool::Place, "Place", Key::P, "Click to place an object from the template."),
    (Tool::Brush, "Brush", Key::B, "Drag to paint. The right button erases."),
    (Tool::Rectangle, "Rectangle", Key::R, "Drag out a rectangle to paint. The right button erases."),
    (Tool::Fill, "Fill", Key::F, "Click to paint all the like cells that join. The right button erases."),
    (Tool::Pick, "Pick", Key::I, "Click to take up what a cell has as the brush. Alt does so with any tool."),
];

impl MapPanel {
    pub(super) fn bar(&mut self, ui: &mut Ui, bench: &mut Bench) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tool, name, key, doc) in TOOLS {
                let button = named(ui.selectable_label(bench.focus.tool == tool, name), &format!("{name} tool"));
                if button.on_hover_text(format!("{} ({})\n{doc}", name, key.name())).clicked() {
                    bench.intents.push(Intent::Take(tool));
                }
            }
            let size = DragValue::new(&mut self.tools.brush_size).range(1..=64).speed(0.1).prefix("⌀ ");
            named(ui.add_enabled(bench.focus.tool == Tool::Brush, size), "Brush size")
                .on_hover_text("The brush's width, in cells");
            ui.separator();
            // A menu does not wrap by itself.
            (ui.available_size_before_wrap().x < 100.0).then(|| ui.end_row());
            layers(ui, bench);
            ui.menu_button("View ▾", |ui| {
                if ui.add(egui::Button::new("Fit the whole map").shortcut_text("Home")).clicked() {
                    self.fit();
                }
                ui.separator();
                for (arrows, text) in [(Arrows::All, "All arrows"), (Arrows::Selected, "Only the selection's arrows")] {
                    ui.radio_value(&mut self.things.arrows, arrows, text);
                }
                ui.checkbox(&mut self.things.shows_names, "Names");
            });
        });
    }
}

fn layers(ui: &mut Ui, bench: &mut Bench) {
    let (world, current) = (bench.world, bench.focus.layer.clone());
    let menu = drop_down("layer", &current).width(80.0).show_ui(ui, |ui| {
        let mut layers = Vec::from_iter(world.map().layers().map(|(_, layer)| layer));
        layers.sort_by_key(|layer| std::cmp::Reverse(layer.height));
        for layer in layers {
            ui.selectable_value(&mut bench.focus.layer, layer.name.clone(), layer.name.as_str());
        }
        if bench.game.is_none() {
            ui.separator();
            let layer = world.map().layer(bench.focus.place(world, [0, 0]).layer);
            for (text, is_new) in [("Resize…", false), ("New layer…", true)] {
                if ui.button(text).clicked() {
                    bench.intents.push(Intent::Ask(Dialog::layer(world, layer, is_new)));
                }
            }
        }
    });
    named(menu.response, "Layer");
}
