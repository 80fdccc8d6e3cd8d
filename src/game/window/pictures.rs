//! Scenes drawn in software, and kept as textures while they are on show.

use bevy_egui::egui::{self, Color32, Pos2, Rect, TextureHandle, Ui, pos2};
use gloaming_engine::Sprite;
use gloaming_scene::{Art, Scene};

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
const MAX_PORTRAITS: usize = 256;

pub fn pixels(ui: &Ui, space: Rect) -> [u32; 2] {
    <[f32; 2]>::from(space.size() * ui.pixels_per_point()).map(|side| (side.round() as u32).clamp(1, 4096))
}

pub fn texture(ui: &Ui, art: &Art, scene: &Scene) -> TextureHandle {
    let picture = gloaming_scene::render(scene, &art.atlas);
    let image = egui::ColorImage::from_rgba_premultiplied(scene.size.map(|side| side as usize), &picture);
    ui.ctx().load_texture("picture", image, egui::TextureOptions::LINEAR)
}

#[derive(Default)]
pub struct Portraits(Vec<((Sprite, [u32; 2]), TextureHandle)>);

impl Portraits {
    pub fn paint(&mut self, ui: &Ui, space: Rect, art: &Art, sprite: &Sprite) {
        if !ui.is_rect_visible(space) {
            return;
        }
        let key = (sprite.clone(), pixels(ui, space));
        let index = self.0.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            if self.0.len() >= MAX_PORTRAITS {
                drop(self.0.remove(0));
            }
            let drawn = texture(ui, art, &art.portrait(sprite, key.1));
            self.0.push((key, drawn));
            self.0.len() - 1
        });
        ui.painter().image(self.0[index].1.id(), space, WHOLE, Color32::WHITE);
    }
}
