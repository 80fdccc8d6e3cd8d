//! The map from above, and the tools that work on it.

mod bar;
mod land;
mod things;
mod tools;

pub(crate) use bar::TOOLS;
use egui::{Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
pub(super) use things::token;

use crate::{bench::Bench, controls::named, theme};

/// The size of a cell in points, at its least and its greatest.
const ZOOM: (f32, f32) = (0.1, 160.0);

/// Which part of the map fills the panel.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    space: Rect,
    /// In cells, where 0,0 is the north-west corner of the first.
    centre: Vec2,
    /// The side of a cell, in points.
    cell: f32,
}

impl Lens {
    fn point(self, x: f32, y: f32) -> Pos2 {
        self.space.center() + (vec2(x, y) - self.centre) * self.cell
    }

    /// The cells from one corner to the other, both included.
    fn span(self, a: [i32; 2], b: [i32; 2]) -> Rect {
        let corner = |pick: fn(i32, i32) -> i32, extra| {
            self.point((pick(a[0], b[0]) + extra) as f32, (pick(a[1], b[1]) + extra) as f32)
        };
        Rect::from_min_max(corner(i32::min, 0), corner(i32::max, 1))
    }

    pub fn rect(self, cell: [i32; 2]) -> Rect {
        self.span(cell, cell)
    }

    fn cell_at(self, point: Pos2) -> [i32; 2] {
        <[f32; 2]>::from(self.centre + (point - self.space.center()) / self.cell).map(|along| along.floor() as i32)
    }

    /// The columns and rows in view, of a layer of this size.
    fn visible(self, size: [i32; 2]) -> [std::ops::Range<i32>; 2] {
        let [first, last] = [self.space.min, self.space.max].map(|corner| self.cell_at(corner));
        [0, 1].map(|axis| first[axis].clamp(0, size[axis])..(last[axis] + 1).clamp(0, size[axis]))
    }
}

#[derive(Default)]
pub(crate) struct MapPanel {
    pub lens: Option<Lens>,
    /// The cell under the pointer.
    pub hovered: Option<[i32; 2]>,
    /// The size of layer that the lens was fitted to.
    fitted: [i32; 2],
    land: land::Land,
    things: things::Things,
    tools: tools::Tools,
}

impl MapPanel {
    pub fn fit(&mut self) {
        self.lens = None;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        self.bar(ui, bench);
        let (space, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(8.0)), Sense::click_and_drag());
        let (response, layer) = (named(response, "Map"), bench.focus.place(bench.world, [0, 0]).layer);
        let size = [bench.world.map().layer(layer).columns, bench.world.map().layer(layer).rows];
        let lens = self.steer(ui, &response, bench, size);
        self.hovered = response.hover_pos().map(|point| lens.cell_at(point));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(space));
        ui.set_clip_rect(space.intersect(ui.clip_rect()));
        ui.painter().rect_filled(space, 0, theme::NIGHT);
        self.land.paint(ui, bench, lens, layer);
        self.things.paint(ui, bench, lens, layer);
        paint_cursor(ui, bench, lens);
        self.tools.work(ui, &response, bench, lens, size);
    }

    /// Pans and zooms.
    fn steer(&mut self, ui: &Ui, response: &egui::Response, bench: &mut Bench, size: [i32; 2]) -> Lens {
        let (space, whole) = (response.rect, vec2(size[0] as f32, size[1] as f32).max(Vec2::splat(1.0)));
        let fitting = Lens {
            space,
            centre: whole / 2.0,
            cell: ((space.size() - Vec2::splat(12.0)) / whole).min_elem().clamp(ZOOM.0, 64.0),
        };
        self.lens.take_if(|_| self.fitted != size);
        // Until it is moved, the map goes on fitting the panel as that changes size.
        let is_fitted = |lens: &Lens| {
            lens.centre == fitting.centre
                && lens.space != space
                && lens.space.contains_rect(lens.span([0, 0], size.map(|side| side - 1)))
        };
        let mut lens = Lens { space, ..self.lens.filter(|lens| !is_fitted(lens)).unwrap_or(fitting) };
        if std::mem::take(&mut bench.focus.wants_centring) && !space.contains_rect(lens.rect(bench.focus.cursor)) {
            lens.centre = vec2(bench.focus.cursor[0] as f32 + 0.5, bench.focus.cursor[1] as f32 + 0.5);
        }
        if tools::is_panning(ui, response, bench) {
            lens.centre -= response.drag_delta() / lens.cell;
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            let (offset, cell) =
                (pointer - space.center(), (lens.cell * factor).clamp(ZOOM.0.min(fitting.cell), ZOOM.1));
            (lens.centre, lens.cell) = (lens.centre + (offset / lens.cell - offset / cell), cell);
        }
        lens.centre = lens.centre.clamp(Vec2::ZERO, whole);
        self.fitted = size;
        *self.lens.insert(lens)
    }
}

/// The cell that the preview looks from, with a point on the side that it faces.
fn paint_cursor(ui: &Ui, bench: &Bench, lens: Lens) {
    let cell = lens.rect(bench.focus.cursor);
    let (cell, (dx, dy)) =
        (Rect::from_center_size(cell.center(), cell.size().max(Vec2::splat(8.0))), bench.focus.facing.offset());
    let (out, stroke) = (vec2(dx as f32, dy as f32), Stroke::new(1.5, theme::NIGHT));
    ui.painter().rect_stroke(cell, 2, stroke, StrokeKind::Inside);
    let (edge, out) =
        (cell.center() + out * cell.width() / 2.0, out.normalized() * (cell.width() * 0.2).clamp(4.0, 8.0));
    ui.painter().add(egui::Shape::convex_polygon(
        vec![edge - out.rot90(), edge + out, edge + out.rot90()],
        theme::VELLUM,
        stroke,
    ));
}
