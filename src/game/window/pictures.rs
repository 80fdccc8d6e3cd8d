//! Portraits and the chart: scenes drawn in software, and kept as textures while they are on show.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{
    self, Align2, Color32, FontFamily, FontId, Pos2, Rect, Shape, Stroke, TextureHandle, Ui, Vec2, pos2, vec2,
};
use gloaming_engine::{Chart, Sprite, View};
use gloaming_scene::{Art, ChartWindow, Scene};

use super::theme::{self, INK, RUBRIC, VELLUM};

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
const MAX_PORTRAITS: usize = 256;
const KNOWN_GROUND: Color32 = Color32::from_rgb(250, 248, 244);

#[derive(Default)]
pub struct Pictures {
    portraits: Vec<((Sprite, [u32; 2]), TextureHandle)>,
    chart: Option<((Chart, [u32; 2]), TextureHandle)>,
}

fn pixels(ui: &Ui, space: Rect) -> [u32; 2] {
    <[f32; 2]>::from(space.size() * ui.pixels_per_point()).map(|side| (side.round() as u32).clamp(1, 4096))
}

fn texture(ui: &Ui, art: &Art, scene: &Scene) -> TextureHandle {
    let picture = gloaming_scene::render(scene, &art.atlas);
    let image = egui::ColorImage::from_rgba_premultiplied(scene.size.map(|side| side as usize), &picture);
    ui.ctx().load_texture("picture", image, egui::TextureOptions::LINEAR)
}

impl Pictures {
    pub fn paint_portrait(&mut self, ui: &Ui, space: Rect, art: &Art, sprite: &Sprite) {
        let key = (sprite.clone(), pixels(ui, space));
        let index = self.portraits.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            if self.portraits.len() >= MAX_PORTRAITS {
                drop(self.portraits.remove(0));
            }
            let drawn = texture(ui, art, &art.portrait(sprite, key.1));
            self.portraits.push((key, drawn));
            self.portraits.len() - 1
        });
        ui.painter().image(self.portraits[index].1.id(), space, WHOLE, Color32::WHITE);
    }

    pub fn paint_chart(&mut self, ui: &Ui, space: Rect, art: &Art, view: &View) {
        let (chart, size) = (&view.chart, pixels(ui, space));
        let window = ChartWindow::fitting(chart, size);
        let (painter, scale) = (ui.painter_at(space), ui.pixels_per_point());
        let (centre, cell) = (|x, y| space.min + Vec2::from(window.centre(x, y)) / scale, window.cell / scale);
        painter.rect_filled(space, 0.0, INK.gamma_multiply(0.1));
        let mut ground = egui::Mesh::default();
        for (x, y, _) in chart.discovered() {
            ground.add_colored_rect(Rect::from_center_size(centre(x, y), Vec2::splat(cell)), KNOWN_GROUND);
        }
        painter.add(ground);
        self.chart.take_if(|((drawn, drawn_size), _)| drawn != chart || *drawn_size != size);
        let (_, land) = self
            .chart
            .get_or_insert_with(|| ((chart.clone(), size), texture(ui, art, &art.chart(chart, window, size))));
        painter.image(land.id(), space, WHOLE, Color32::WHITE);

        let (radius, rim) = ((cell * 0.22).clamp(4.0, 9.0), Stroke::new(1.5, VELLUM));
        let mut labels: Vec<(Pos2, String, Color32)> = Vec::new();
        for kind in ["lord", "place", "danger", "find"] {
            for mark in chart.marks.iter().filter(|mark| mark.kind == kind) {
                let (at, corner) = (centre(mark.x, mark.y), Vec2::splat(radius * 0.6));
                painter.extend(match kind {
                    "lord" => vec![theme::lozenge(at, radius * 1.2, RUBRIC, rim)],
                    "danger" => {
                        [corner, corner.rot90()].map(|arm| Shape::line_segment([at - arm, at + arm], (2.0, INK))).into()
                    }
                    "find" => vec![Shape::circle_stroke(at, radius * 0.6, (1.5, INK))],
                    _ => Vec::new(),
                });
                let hovered = ui.rect_contains_pointer(Rect::from_center_size(at, Vec2::splat(cell)));
                let (at, colour) = if kind == "lord" {
                    (at - vec2(0.0, radius * 1.2 + 17.0), RUBRIC)
                } else {
                    (at + vec2(0.0, cell * 0.4), INK)
                };
                match labels.iter_mut().find(|(other, ..)| *other == at) {
                    Some((_, text, _)) if kind == "lord" => *text = format!("{text}, {}", mark.text),
                    _ if hovered => labels.insert(0, (at, mark.text.to_string(), colour)),
                    _ if matches!(kind, "lord" | "place") => labels.push((at, mark.text.to_string(), colour)),
                    _ => {}
                }
            }
        }
        if let Some(eye) = &view.eye {
            let (at, ahead) =
                (centre(eye.x, eye.y), Vec2::angled((eye.facing as u8 as f32 - 2.0) * FRAC_PI_4) * radius);
            let arrow = vec![at + ahead * 2.2, at - ahead - ahead.rot90() * 1.2, at - ahead + ahead.rot90() * 1.2];
            painter.add(Shape::convex_polygon(arrow, RUBRIC, rim));
        }
        paint_labels(&painter, labels);
        painter.rect_stroke(space, 0.0, Stroke::new(1.0, INK), egui::StrokeKind::Inside);
    }
}

/// Earlier labels win; one that would overlap them is left out.
fn paint_labels(painter: &egui::Painter, labels: Vec<(Pos2, String, Color32)>) {
    let mut taken: Vec<Rect> = Vec::new();
    for (at, text, colour) in labels {
        let galley = painter.layout_no_wrap(text, FontId::new(14.0, FontFamily::Name("italic".into())), colour);
        let (wanted, bounds) = (Align2::CENTER_TOP.anchor_size(at, galley.size()), painter.clip_rect().shrink(4.0));
        let rect =
            wanted.translate((bounds.min - wanted.min).max(Vec2::ZERO) + (bounds.max - wanted.max).min(Vec2::ZERO));
        if !taken.iter().any(|other| other.intersects(rect)) {
            painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 3.0, VELLUM.gamma_multiply(0.9));
            painter.galley(rect.min, galley, colour);
            taken.push(rect);
        }
    }
}
