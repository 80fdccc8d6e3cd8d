//! The land as it looks from the map's cursor.

use egui::{Sense, Slider, Ui};
use gloaming_scene::Camera;

use super::Memo;
use crate::{
    bench::Bench,
    controls::{named, sign},
    pictures::{Canvas, pixels},
    theme,
};

/// In cells, as in the core's rules.
const DEPTH: i64 = 8;

pub(crate) struct Preview {
    hour: f64,
    view: Memo<(u64, gloaming_engine::Place, gloaming_engine::Direction, f64), gloaming_engine::View>,
    pub canvas: Canvas,
}

impl Default for Preview {
    fn default() -> Self {
        Self { hour: 0.25, view: Memo::default(), canvas: Canvas::default() }
    }
}

impl Preview {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (world, focus) = (bench.world, &mut *bench.focus);
        let here = focus.place(world, focus.cursor);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (arrow, name, eighths) in [("↶", "Turn left", -1), ("↑", "Step forward", 0), ("↷", "Turn right", 1)]
            {
                if sign(ui, arrow, name).clicked() {
                    focus.turn_or_step(world, eighths);
                }
            }
            ui.add_sized(
                [84.0, 20.0],
                egui::Label::new(theme::aside(format!("{}, {} {}", here.x, here.y, focus.facing.name()))),
            );
            ui.spacing_mut().slider_width = ui.available_width().max(20.0);
            named(ui.add(Slider::new(&mut self.hour, 0.0..=1.0).show_value(false)), "Hour")
                .on_hover_text("From dawn to night");
        });
        let (space, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let Some(art) = bench.art else { return };
        let (facing, hour) = (focus.facing, self.hour);
        let view = self.view.get((bench.revisions[0], here, facing, hour), || world.survey(here, facing, hour, DEPTH));
        let camera = view.eye.as_ref().map(Camera::of).unwrap_or_default();
        self.canvas.paint(ui, space, art, art.landscape(view, camera, pixels(ui, space)));
    }
}
