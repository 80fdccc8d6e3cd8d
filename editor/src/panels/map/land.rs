//! Draws a layer's cells: as square textures of a pixel a cell, and close up with a picture of each terrain.

use std::collections::HashMap;

use egui::{Color32, ColorImage, Mesh, Stroke, TextureHandle, TextureOptions, Ui};
use gloaming_engine::{LayerId, Name, Role, Value, World};

use super::Lens;
use crate::{
    bench::{Bench, Tool},
    colours::class_colour,
    panels::Memo,
    pictures::WHOLE,
    theme,
};

/// The side of one texture, in cells. A stroke uploads only those that it touches.
const CHUNK: i32 = 128;
/// Cells smaller than this, in points, are drawn as colour alone.
const SMALLEST_PICTURE: f32 = 13.0;

/// A revision of the world, and what is tinted over the terrain.
type Showing = (u64, LayerId, Option<(Role, Name)>);

#[derive(Default)]
pub(super) struct Land {
    /// For each kind of cell.
    colours: Memo<Showing, Vec<Color32>>,
    chunks: HashMap<[i32; 2], Chunk>,
}

struct Chunk {
    showing: Showing,
    image: ColorImage,
    texture: TextureHandle,
}

/// Each kind of cell's colour: its terrain's, under a tint for what is being painted if that is something else.
fn colours(world: &World, tint: &Option<(Role, Name)>) -> Vec<Color32> {
    let mut known = HashMap::new();
    let mut colour = |role: Role, value: &Value| {
        let [red, green, blue] =
            *known.entry((role, value.clone())).or_insert_with(|| class_colour(world, role, &world.text_of(value)));
        Some(Color32::from_rgb(red, green, blue)).filter(|_| value.is_truthy())
    };
    let of_cell = |cell: &Value| {
        let ground = colour(Role::Terrain, cell.entry("terrain")).unwrap_or(theme::PLATE);
        let Some((role, class)) = tint else { return ground };
        let over = match cell.entry(role.name()) {
            Value::List(flags) => {
                flags.iter().find(|flag| flag.as_str() == Some(class)).and_then(|flag| colour(*role, flag))
            }
            value => colour(*role, value),
        };
        over.map_or(ground.lerp_to_gamma(theme::FADED, 0.55), |over| ground.lerp_to_gamma(over, 0.75))
    };
    world.map().kinds().iter().map(of_cell).collect()
}

impl Land {
    pub fn paint(&mut self, ui: &Ui, bench: &mut Bench, lens: Lens, id: LayerId) {
        let (world, focus, layer) = (bench.world, &bench.focus, bench.world.map().layer(id));
        let is_tinted =
            !matches!(focus.tool, Tool::Select | Tool::Place) && !matches!(focus.role, Role::Terrain | Role::Objects);
        let showing = (bench.revisions[0], id, is_tinted.then(|| (focus.role, focus.class().clone())));
        let colours = self.colours.get(showing.clone(), || colours(world, &showing.2));
        let [columns, rows] = lens.visible([layer.columns, layer.rows]);
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let corners = |cells: &std::ops::Range<i32>| (cells.start / CHUNK * CHUNK..cells.end).step_by(CHUNK as usize);
        for [left, top] in corners(&rows).flat_map(|top| corners(&columns).map(move |left| [left, top])) {
            let [right, bottom] = [layer.columns.min(left + CHUNK), layer.rows.min(top + CHUNK)];
            if self.chunks.get(&[left, top]).is_none_or(|chunk| chunk.showing != showing) {
                let mut pixels = Vec::with_capacity((CHUNK * CHUNK) as usize);
                for y in top..bottom {
                    pixels
                        .extend(layer.row(y)[left as usize..right as usize].iter().map(|&kind| colours[kind as usize]));
                }
                let image = ColorImage::new([right - left, bottom - top].map(|side| side as usize), pixels);
                let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
                let same = self.chunks.remove(&[left, top]).filter(|old| old.image == image).map(|old| old.texture);
                let texture = same.unwrap_or_else(|| ui.ctx().load_texture("land", image.clone(), options));
                self.chunks.insert([left, top], Chunk { showing: showing.clone(), image, texture });
            }
            let space = lens.span([left, top], [right - 1, bottom - 1]);
            ui.painter().image(self.chunks[&[left, top]].texture.id(), space, WHOLE, Color32::WHITE);
        }
        if lens.cell < SMALLEST_PICTURE {
            return;
        }
        let (whole, line) = (
            lens.span([0, 0], [layer.columns - 1, layer.rows - 1]),
            Stroke::new(1.0, theme::NIGHT.gamma_multiply(0.1)),
        );
        columns.clone().for_each(|x| _ = ui.painter().vline(lens.point(x as f32, 0.0).x, whole.y_range(), line));
        rows.clone().for_each(|y| _ = ui.painter().hline(whole.x_range(), lens.point(0.0, y as f32).y, line));
        let mut meshes = indexmap::IndexMap::new();
        let opacity = Color32::WHITE.gamma_multiply(if is_tinted { 0.45 } else { 1.0 });
        for (y, x) in rows.flat_map(|y| columns.clone().map(move |x| (y, x))) {
            let kind = layer.row(y)[x as usize];
            let icon =
                || bench.icon(ui, world.map().kinds()[kind as usize].entry("terrain").as_object()?, true, lens.cell);
            if let Some(mesh) = meshes.entry(kind).or_insert_with(|| { icon }().map(Mesh::with_texture)) {
                mesh.add_rect_with_uv(lens.rect([x, y]), WHOLE, opacity);
            }
        }
        ui.painter().extend(meshes.into_values().flatten().map(egui::Shape::mesh));
    }
}
