//! Scenes drawn in software, as egui textures.

use std::collections::HashMap;

use egui::{Color32, Pos2, Rect, TextureHandle, TextureId, Ui, pos2};
use gloaming_engine::{Chart, Name, ObjectId, World};
use gloaming_scene::{Art, ChartWindow, Scene};

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
const ICON_PIXELS: u32 = 72;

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

/// One small picture for each patch, as terrain and as a thing.
#[derive(Default)]
pub(crate) struct Icons(HashMap<(Name, bool), Option<TextureHandle>>);

impl Icons {
    /// `None` if nothing draws the object.
    pub fn get(&mut self, ui: &Ui, art: &Art, world: &World, object: ObjectId, is_terrain: bool) -> Option<TextureId> {
        let (look, size) = (world.look_of(Some(object)), [ICON_PIXELS; 2]);
        let draw = |(look, _): &(Name, bool)| {
            let scene = if is_terrain {
                let cell = Chart { columns: 1, rows: 1, looks: vec![look.clone()], cells: vec![1], ..Chart::default() };
                art.chart(&cell, ChartWindow::about([0.0, -0.12], 1.3, size), size)
            } else {
                art.portrait(&world.sprite_of(object), size)
            };
            (!scene.quads.is_empty()).then(|| texture(ui, art, &scene))
        };
        self.0.entry((look, is_terrain)).or_insert_with_key(draw).as_ref().map(TextureHandle::id)
    }
}
