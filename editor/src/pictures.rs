//! Scenes drawn in software, as egui textures.

use std::collections::HashMap;

use egui::{Color32, Pos2, Rect, TextureHandle, TextureId, Ui, pos2};
use gloaming_engine::{Chart, Name, ObjectId, World};
use gloaming_scene::{Art, ChartWindow, Scene};

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub fn pixels(ui: &Ui, space: Rect) -> [u32; 2] {
    <[f32; 2]>::from(space.size() * ui.pixels_per_point()).map(|side| (side.round() as u32).clamp(1, 4096))
}

pub fn texture(ui: &Ui, art: &Art, scene: &Scene) -> TextureHandle {
    let picture = gloaming_scene::render(scene, &art.atlas);
    let image = egui::ColorImage::from_rgba_premultiplied(scene.size.map(|side| side as usize), &picture);
    ui.ctx().load_texture("picture", image, egui::TextureOptions::LINEAR)
}

/// A picture that is drawn again only when its scene changes.
#[derive(Default)]
pub(crate) struct Canvas(Option<(Scene, TextureHandle)>);

impl Canvas {
    pub fn paint(&mut self, ui: &Ui, space: Rect, art: &Art, scene: Scene) {
        self.0.take_if(|(drawn, _)| *drawn != scene);
        let (_, picture) = self.0.get_or_insert_with(|| (scene.clone(), texture(ui, art, &scene)));
        ui.painter().image(picture.id(), space, WHOLE, Color32::WHITE);
    }
}

/// One small picture for each patch, as terrain and as a thing, at each size that has been wanted.
#[derive(Default)]
pub(crate) struct Icons(HashMap<(Name, bool, u32), Option<TextureHandle>>);

impl Icons {
    /// For showing `side` points wide. `None` if nothing draws the object.
    pub fn get(
        &mut self,
        ui: &Ui,
        art: &Art,
        world: &World,
        object: ObjectId,
        is_terrain: bool,
        side: f32,
    ) -> Option<TextureId> {
        let side = ((side * ui.pixels_per_point()) as u32).clamp(16, 256).next_power_of_two();
        let (look, size) = (world.look_of(Some(object)), [side; 2]);
        let draw = |(look, ..): &(Name, bool, u32)| {
            let scene = if is_terrain {
                let cell = Chart { columns: 1, rows: 1, looks: vec![look.clone()], cells: vec![1], ..Chart::default() };
                art.chart(&cell, ChartWindow::about([0.0, -0.1], 1.05, size), size)
            } else {
                cropped(art.portrait(&world.sprite_of(object), [side * 5 / 2, side]))
            };
            (!scene.quads.is_empty()).then(|| texture(ui, art, &scene))
        };
        self.0.entry((look, is_terrain, side)).or_insert_with_key(draw).as_ref().map(TextureHandle::id)
    }
}

/// The square in the middle, so that something wide is not shrunk to a sliver.
fn cropped(mut scene: Scene) -> Scene {
    let [width, height] = scene.size;
    scene.quads.iter_mut().flat_map(|quad| &mut quad.corners).for_each(|[x, _]| *x -= (width - height) as f32 / 2.0);
    Scene { size: [height; 2], ..scene }
}
