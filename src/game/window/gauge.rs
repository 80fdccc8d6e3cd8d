//! A share of something: as a bar, or as a sun on its way along some points.

use bevy_egui::egui::{Pos2, Shape, Stroke, Ui, Vec2, vec2};
use gloaming_engine::Style;

use super::gadgets::{Setting, line, paint_text};

const SUN: f32 = 6.0;

pub fn paint(ui: &mut Ui, text: &str, share: f32, points: &[(f32, f32)], height: f32, setting: Setting) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let (accent, faint) = (setting.palette.accent, setting.palette.text.gamma_multiply(0.25));
    if points.len() < 2 {
        paint_text(ui, text, Style::Aside, setting);
        let track = line(ui, 5.0);
        ui.painter().rect_filled(track, 2.0, faint);
        ui.painter().rect_filled(track.with_max_x(track.left() + track.width() * share), 2.0, accent);
        return;
    }
    let space = line(ui, height.clamp(4.0 * SUN, 720.0)).shrink(1.8 * SUN);
    let path: Vec<Pos2> = points.iter().map(|&(x, y)| space.min + vec2(x, y) * space.size()).collect();
    let along = share * (path.len() - 1) as f32;
    let passed = (along as usize).min(path.len() - 2);
    let sun = path[passed].lerp(path[passed + 1], along - passed as f32);
    let painter = ui.painter();
    painter.extend(Shape::dotted_line(&path, setting.palette.text, 6.0, 1.0));
    painter.line([&[sun], &path[passed + 1..]].concat(), Stroke::new(1.5, accent));
    if share < 1.0 {
        painter.circle_filled(sun, SUN, accent);
        let ray = |ray: u8| {
            [1.35, 1.8].map(|reach| sun + Vec2::angled(f32::from(ray) * std::f32::consts::FRAC_PI_4) * SUN * reach)
        };
        painter.extend((0..8).map(|each| Shape::line_segment(ray(each), (1.2, accent))));
    } else {
        painter.circle_stroke(sun, SUN, (1.5, setting.palette.text));
    }
    paint_text(ui, text, Style::Aside, setting);
}
