//! The player's map: it pans, zooms and has a cursor. Each kind of mark has a shape of its own.

use std::f32::consts::FRAC_PI_4;

use bevy_egui::egui::{
    self, Align2, Color32, FontFamily, FontId, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, TextureHandle, Ui, Vec2,
    vec2,
};
use gloaming_engine::{Action, Chart, Mark, View};
use gloaming_scene::{Art, ChartWindow};

use super::{
    pictures::{WHOLE, pixels, texture},
    theme::{self, INK, RUBRIC, VELLUM},
};

const KNOWN_GROUND: Color32 = Color32::from_rgb(250, 248, 244);
const FRIEND: Color32 = Color32::from_rgb(38, 84, 150);
const USUAL_ROWS: f32 = 13.0;
/// Later kinds are drawn over earlier ones.
const KINDS: [&str; 10] = ["route", "find", "danger", "friend", "foe", "army", "note", "battle", "lord", "cursor"];

/// All that a picture of the chart depends on; the last is its size.
type Subject = (Chart, ChartWindow, [u32; 2]);

#[derive(Default)]
pub struct ChartPane {
    /// The point in the middle and the rows on show, once the player has moved them.
    steered: Option<([f32; 2], f32)>,
    drawn: Option<(Subject, TextureHandle)>,
}

fn cursor(view: &View) -> Option<[i32; 2]> {
    view.chart.marks.iter().find(|mark| mark.kind == "cursor").map(|mark| [mark.x, mark.y])
}

fn point_at(view: &View, [x, y]: [i32; 2]) -> Action {
    let Chart { left, top, columns, rows, .. } = view.chart;
    Action::Set("cursor".into(), vec![x.min(left + columns - 1).max(left), y.min(top + rows - 1).max(top)].into())
}

impl ChartPane {
    /// Back to the selected lord.
    pub fn recentre(&mut self) {
        self.steered = None;
    }

    fn steering(&mut self, view: &View) -> &mut ([f32; 2], f32) {
        self.steered
            .get_or_insert_with(|| (view.eye.as_ref().map_or([0.0; 2], |eye| [eye.x as f32, eye.y as f32]), USUAL_ROWS))
    }

    pub fn zoom(&mut self, view: &View, factor: f32) {
        let rows = &mut self.steering(view).1;
        *rows = (*rows / factor.max(0.01)).clamp(5.0, 130.0);
    }

    /// Moves the cursor by a cell, and the map with it if it nears the edge.
    pub fn nudge(&mut self, view: &View, step: [i32; 2]) -> Action {
        let from = cursor(view).or(view.eye.as_ref().map(|eye| [eye.x, eye.y])).unwrap_or_default();
        let (to, (middle, rows)) = ([0, 1].map(|axis| from[axis] + step[axis]), self.steering(view));
        *middle = [0, 1].map(|axis| middle[axis].clamp(to[axis] as f32 - *rows * 0.35, to[axis] as f32 + *rows * 0.35));
        point_at(view, to)
    }

    /// Takes in last night's battles if there were any, or else the selected lord.
    fn overview(view: &View) -> ([f32; 2], f32) {
        let battles = view.chart.marks.iter().filter(|mark| mark.kind == "battle").map(|mark| [mark.x, mark.y]);
        let points = Vec::from_iter(battles.chain(view.eye.as_ref().map(|eye| [eye.x, eye.y])));
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let along = || points.iter().map(|point| point[axis] as f32);
            (along().reduce(f32::min).unwrap_or(0.0), along().reduce(f32::max).unwrap_or(0.0))
        });
        ([(left + right) / 2.0, (top + bottom) / 2.0], ((bottom - top).max((right - left) / 2.0) + 5.0).max(7.0))
    }

    /// A click points at a cell, and a click on the cursor is as good as Enter.
    pub fn show(&mut self, ui: &Ui, space: Rect, art: &Art, view: &View, steer: bool) -> Option<Action> {
        let (size, scale) = (pixels(ui, space), ui.pixels_per_point());
        let response = steer.then(|| ui.interact(space, ui.id().with("chart"), Sense::CLICK | Sense::DRAG));
        if let Some(response) = &response {
            self.zoom(
                view,
                if response.hovered() { (ui.input(|input| input.smooth_scroll_delta.y) / 200.0).exp() } else { 1.0 },
            );
            let (middle, rows) = self.steering(view);
            *middle = (Vec2::from(*middle) - response.drag_delta() * *rows / space.height()).into();
        }
        let (middle, rows) = if steer { *self.steering(view) } else { Self::overview(view) };
        let window = ChartWindow::about(middle, rows, size);
        let (painter, cell) = (ui.painter_at(space), window.cell / scale);
        let centre = |x, y| space.min + Vec2::from(window.centre(x, y)) / scale;

        painter.rect_filled(space, 0.0, INK.gamma_multiply(0.14));
        let mut ground = egui::Mesh::default();
        for (x, y, _) in view.chart.discovered() {
            ground.add_colored_rect(
                Rect::from_center_size(centre(x, y), Vec2::splat(cell - (cell / 40.0).min(1.0))),
                KNOWN_GROUND,
            );
        }
        painter.add(ground);
        let land = (Chart { marks: Vec::new(), ..view.chart.clone() }, window, size);
        self.drawn.take_if(|(drawn, _)| *drawn != land);
        let (_, picture) =
            self.drawn.get_or_insert_with(|| (land, texture(ui, art, &art.chart(&view.chart, window, size))));
        painter.image(picture.id(), space, WHOLE, Color32::WHITE);

        for kind in KINDS {
            for mark in view.chart.marks.iter().filter(|mark| mark.kind == kind) {
                painter.extend(symbol(kind, centre(mark.x, mark.y), cell));
            }
        }
        if let Some(eye) = &view.eye {
            let (at, ahead) =
                (centre(eye.x, eye.y), Vec2::angled((f32::from(eye.facing as u8) - 2.0) * FRAC_PI_4) * radius(cell));
            let arrow = vec![at + ahead * 2.0, at - ahead - ahead.rot90() * 1.2, at - ahead + ahead.rot90() * 1.2];
            painter.add(Shape::convex_polygon(arrow, RUBRIC, (1.5, VELLUM)));
        }
        paint_labels(&painter, &view.chart.marks, cell, centre);
        painter.rect_stroke(space, 0.0, Stroke::new(1.0, INK), StrokeKind::Inside);

        let clicked = window
            .cell_at(((response.filter(egui::Response::clicked)?.interact_pointer_pos()? - space.min) * scale).into());
        Some(if cursor(view) == Some(clicked) { Action::Press("Enter".into()) } else { point_at(view, clicked) })
    }
}

fn radius(cell: f32) -> f32 {
    (cell * 0.22).clamp(3.5, 9.0)
}

fn symbol(kind: &str, at: Pos2, cell: f32) -> Vec<Shape> {
    let (size, rim) = (radius(cell), Stroke::new(1.5, VELLUM));
    let polygon = |at: Pos2, points: &[(f32, f32)], fill| {
        Shape::convex_polygon(points.iter().map(|&(x, y)| at + vec2(x, y) * size).collect(), fill, rim)
    };
    let cross = |at: Pos2, reach: f32, stroke: Stroke| {
        [1.0, -1.0]
            .map(|side| Shape::line_segment([at - vec2(side, 1.0) * reach, at + vec2(side, 1.0) * reach], stroke))
    };
    // These stand aside, as a lord may be in the middle of the same cell.
    let [corner, post, foot] = [(0.32, -0.26), (-0.3, 0.0), (0.36, 0.36)].map(|(x, y)| at + vec2(x, y) * cell);
    match kind {
        "route" => vec![Shape::circle_filled(at, size * 0.45, RUBRIC)],
        "find" => vec![Shape::circle_stroke(at, size * 0.6, (1.5, INK))],
        "danger" => cross(at, size * 0.6, Stroke::new(2.0, INK)).into(),
        "friend" => vec![polygon(corner, &[(-0.8, -0.9), (0.8, -0.9), (0.8, 0.2), (0.0, 1.1), (-0.8, 0.2)], FRIEND)],
        "foe" => vec![polygon(corner, &[(0.0, -1.1), (1.1, 0.9), (-1.1, 0.9)], INK)],
        "army" => vec![
            Shape::line_segment([post + vec2(0.0, size * 1.2), post - vec2(0.0, size * 1.8)], (2.0, INK)),
            polygon(post, &[(0.0, -1.9), (2.0, -1.1), (0.0, -0.3)], INK),
        ],
        "note" => vec![polygon(at, &[(-0.6, -0.6), (0.6, -0.6), (0.6, 0.6), (-0.6, 0.6)], FRIEND)],
        "battle" => [Shape::circle_filled(foot, size * 1.2, RUBRIC)]
            .into_iter()
            .chain(cross(foot, size * 0.6, Stroke::new(2.5, VELLUM)))
            .collect(),
        "lord" => vec![theme::lozenge(at, size * 1.2, RUBRIC, rim)],
        _ => vec![Shape::rect_stroke(
            Rect::from_center_size(at, Vec2::splat(cell)),
            2.0,
            (2.5, RUBRIC),
            StrokeKind::Outside,
        )],
    }
}

/// Earlier labels win; one that would overlap them is left out.
fn paint_labels(painter: &egui::Painter, marks: &[Mark], cell: f32, centre: impl Fn(i32, i32) -> Pos2) {
    let mut taken: Vec<Rect> = Vec::new();
    for (kind, colour) in [("lord", RUBRIC), ("note", FRIEND), ("army", INK), ("place", INK)] {
        let of_kind = || marks.iter().filter(|mark| mark.kind == kind);
        for mark in of_kind().filter(|mark| painter.clip_rect().contains(centre(mark.x, mark.y))) {
            let together = Vec::from_iter(
                of_kind().filter(|other| (other.x, other.y) == (mark.x, mark.y)).map(|other| other.text.as_str()),
            );
            let text = if together.len() > 3 {
                format!("{} and {} more", together[0], together.len() - 1)
            } else {
                together.join(", ")
            };
            let galley = painter.layout_no_wrap(text, FontId::new(14.0, FontFamily::Name("italic".into())), colour);
            let (at, bounds) = (centre(mark.x, mark.y), painter.clip_rect().shrink(4.0));
            let wanted = match kind {
                "lord" => Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, (cell * 0.5).max(8.0)), galley.size()),
                _ => Align2::CENTER_TOP.anchor_size(at + vec2(0.0, cell * 0.42), galley.size()),
            };
            let rect =
                wanted.translate((bounds.min - wanted.min).max(Vec2::ZERO) + (bounds.max - wanted.max).min(Vec2::ZERO));
            if !taken.iter().any(|other| other.intersects(rect)) {
                painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 3.0, VELLUM.gamma_multiply(0.9));
                painter.galley(rect.min, galley, colour);
                taken.push(rect);
            }
        }
    }
}
