//! Portraits, kept as textures while they are on show.

use bevy_egui::egui::{Color32, Rect, TextureHandle, Ui};
pub use gloaming_editor::pictures::{WHOLE, pixels, texture};
use gloaming_engine::Sprite;
use gloaming_scene::Art;

const MAX_PORTRAITS: usize = 256;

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
