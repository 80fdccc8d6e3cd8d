//! Draws the objects on a layer, and an arrow for each field that points at another place.

use std::collections::HashSet;

use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use gloaming_engine::{LayerId, ObjectId, Place, SlotRef, World};

use super::Lens;
use crate::{bench::Bench, edit::references, format::colour_by_name, panels::Memo, pictures::WHOLE, theme};

/// Cells smaller than these, in points, show their objects as dots, and without names.
const SMALLEST_TOKEN: f32 = 10.0;
const SMALLEST_NAMED: f32 = 34.0;
/// With more than this in view, only the selection's are drawn: the rest would be a thicket.
const MAX_ARROWS: usize = 600;
const MAX_ON_A_CELL: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrows {
    All,
    Selected,
}

struct Arrow {
    owner: ObjectId,
    target: Option<ObjectId>,
    slot: SlotRef,
    ends: [[i32; 2]; 2],
}

pub(super) struct Things {
    pub arrows: Arrows,
    pub shows_names: bool,
    found: Memo<(u64, LayerId), (Vec<Place>, Vec<Arrow>)>,
}

impl Default for Things {
    fn default() -> Self {
        Self { arrows: Arrows::All, shows_names: true, found: Memo::default() }
    }
}

/// The cells that have objects, north first, and the arrows between cells.
fn survey(world: &World, layer: LayerId) -> (Vec<Place>, Vec<Arrow>) {
    let (mut places, mut arrows) = (Vec::new(), Vec::new());
    for (owner, from) in
        world.objects().filter_map(|object| Some((object, world.location(object).filter(|at| at.layer == layer)?)))
    {
        places.push(from);
        references(world, owner, &mut |slot, value| {
            let target = value.as_object();
            let to = value.as_place().or_else(|| world.location(target?)).filter(|to| to.layer == layer && *to != from);
            arrows.extend(to.map(|to| Arrow { owner, target, slot, ends: [[from.x, from.y], [to.x, to.y]] }));
        });
    }
    places.sort_unstable();
    places.dedup();
    (places, arrows)
}

/// Stands for an object that no patch draws. Its colour is its first Logic's.
pub(in crate::panels) fn token(world: &World, object: ObjectId, space: Rect) -> Shape {
    let logic = world.logics_of(object).first().map_or("", |&logic| &world.registry().logic(logic).name);
    let [red, green, blue] = colour_by_name(logic);
    theme::lozenge(
        space.center(),
        space.width() * 0.3,
        Color32::from_rgb(red, green, blue),
        Stroke::new(1.0, theme::INK),
    )
}

/// Where one of `count` objects on a cell is drawn.
fn spot(cell: Rect, index: usize, count: usize) -> Rect {
    let corner = [vec2(1.0, 1.0), vec2(-1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0)][index % MAX_ON_A_CELL];
    // Close up there is room to leave the terrain's picture in sight.
    let (shift, size) = match count {
        1 if cell.width() < SMALLEST_NAMED => (0.0, 0.84),
        1 => (0.14, 0.7),
        _ => (0.22, 0.56),
    };
    Rect::from_center_size(cell.center() + corner * cell.width() * shift, cell.size() * size)
}

impl Things {
    pub fn paint(&mut self, ui: &Ui, bench: &mut Bench, lens: Lens, layer: LayerId) {
        let (world, selected) = (bench.world, HashSet::<_>::from_iter(bench.selected()));
        let (places, arrows) = &*self.found.get((bench.revisions[1], layer), || survey(world, layer));
        let [columns, rows] = lens.visible([i32::MAX; 2]);
        let places =
            &places[places.partition_point(|at| at.y < rows.start)..places.partition_point(|at| at.y < rows.end)];
        let places = places.iter().filter(|at| columns.contains(&at.x));

        let is_lit = |arrow: &&Arrow| {
            selected.contains(&arrow.owner) || arrow.target.is_some_and(|target| selected.contains(&target))
        };
        let in_view = arrows.iter().filter(|arrow| lens.space.intersects(lens.span(arrow.ends[0], arrow.ends[1])));
        if self.arrows == Arrows::All && in_view.clone().nth(MAX_ARROWS).is_none() {
            in_view
                .clone()
                .for_each(|arrow| paint_arrow(ui, lens, arrow, Stroke::new(1.2, theme::RUBRIC.gamma_multiply(0.45))));
        }
        if lens.cell < SMALLEST_TOKEN {
            let mut dots = Mesh::default();
            let dot = |at: &Place| {
                Rect::from_center_size(lens.rect([at.x, at.y]).center(), Vec2::splat((lens.cell * 0.6).max(1.5)))
            };
            places.for_each(|at| dots.add_colored_rect(dot(at), theme::RUBRIC));
            ui.painter().add(dots);
        } else {
            places.clone().for_each(|&at| paint_cell(ui, bench, lens.rect([at.x, at.y]), world.at(at)));
            if self.shows_names && lens.cell >= SMALLEST_NAMED {
                let has_own_name = |&&object: &&ObjectId| !world.own_name(object).is_empty();
                for (at, &object) in places.filter_map(|&at| Some((at, world.at(at).iter().find(has_own_name)?))) {
                    tag(
                        ui,
                        lens.rect([at.x, at.y]).center_bottom() + vec2(0.0, 6.0),
                        world.name(object),
                        theme::VELLUM,
                    );
                }
            }
        }
        let lit = Vec::from_iter(in_view.filter(is_lit).take(MAX_ARROWS));
        for arrow in &lit {
            // Many bold ones would bury the map.
            let boldness = if lit.len() > 40 { 0.35 } else { 1.0 };
            paint_arrow(ui, lens, arrow, Stroke::new(4.5 * boldness, theme::NIGHT.gamma_multiply(boldness)));
            paint_arrow(ui, lens, arrow, Stroke::new(2.0 * boldness, theme::GOLD));
        }
        for arrow in lit.iter().filter(|_| lit.len() <= 12) {
            let [from, to] = arrow.ends.map(|end| lens.rect(end).center());
            let name = world.registry().slot_name(arrow.slot);
            (from.distance(to) > 70.0)
                .then(|| tag(ui, from.lerp(to, 0.5), name.rsplit('.').next().unwrap_or(&name), theme::GOLD));
        }
        for (&object, at) in
            selected.iter().filter_map(|object| Some((object, world.location(*object).filter(|at| at.layer == layer)?)))
        {
            let (here, cell) = (world.at(at), lens.rect([at.x, at.y]));
            let spot =
                spot(cell, here.iter().position(|&other| other == object).unwrap_or(0), here.len().max(1)).expand(2.5);
            if lens.space.intersects(spot) {
                ui.painter().rect_stroke(spot, 4, Stroke::new(4.0, theme::NIGHT), StrokeKind::Middle);
                ui.painter().rect_stroke(spot, 4, Stroke::new(2.0, theme::GOLD), StrokeKind::Middle);
            }
        }
    }
}

fn paint_cell(ui: &Ui, bench: &mut Bench, cell: Rect, objects: &[ObjectId]) {
    for (index, &object) in objects.iter().take(MAX_ON_A_CELL).enumerate() {
        let space = spot(cell, index, objects.len());
        match bench.icon(ui, object, false, space.width()) {
            None => _ = ui.painter().add(token(bench.world, object, space)),
            Some(icon) => {
                ui.painter().circle(
                    space.center(),
                    space.width() / 2.0,
                    theme::VELLUM,
                    Stroke::new(1.0, theme::INK.gamma_multiply(0.7)),
                );
                ui.painter().image(icon, space.shrink(space.width() * 0.1), WHOLE, Color32::WHITE);
            }
        }
    }
    if objects.len() > MAX_ON_A_CELL {
        tag(ui, cell.center(), &objects.len().to_string(), theme::VELLUM);
    }
}

fn paint_arrow(ui: &Ui, lens: Lens, arrow: &Arrow, stroke: Stroke) {
    let [from, to] = arrow.ends.map(|end| lens.rect(end).center());
    let along = (to - from).normalized();
    let (from, to, barb) =
        (from + along * lens.cell * 0.3, to - along * lens.cell * 0.35, (lens.cell * 0.25).clamp(4.0, 9.0));
    ui.painter().line_segment([from, to], stroke);
    ui.painter()
        .line(vec![to - (along + along.rot90() * 0.5) * barb, to, to - (along - along.rot90() * 0.5) * barb], stroke);
}

/// Words on a dark plate, centred on a point.
pub(super) fn tag(ui: &Ui, centre: Pos2, text: &str, colour: Color32) {
    let words = ui.painter().layout_no_wrap(text.into(), FontId::proportional(13.0), colour);
    let plate = Align2::CENTER_CENTER.anchor_size(centre, words.size());
    ui.painter().rect_filled(plate.expand2(vec2(3.0, 0.0)), 3, theme::NIGHT.gamma_multiply(0.8));
    ui.painter().galley(plate.min, words, colour);
}
