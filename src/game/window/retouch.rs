//! Sends the GPU only the parts of a texture that have changed. Bevy would send all of it, and the atlas is large.

use std::sync::{Arc, Mutex};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::{Extent3d, Origin3d, TexelCopyBufferLayout, TexelCopyTextureInfo},
        renderer::RenderQueue,
        texture::GpuImage,
    },
};
use image::{GenericImageView, RgbaImage};

struct Retouch {
    texture: AssetId<Image>,
    origin: Origin3d,
    pixels: RgbaImage,
}

/// Shared by the main world and the render world.
#[derive(Resource, Clone, Default)]
pub struct Retouches(Arc<Mutex<Vec<Retouch>>>);

impl Plugin for Retouches {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone());
        app.sub_app_mut(RenderApp)
            .insert_resource(self.clone())
            .add_systems(Render, write.in_set(RenderSystems::PrepareResources));
    }
}

impl Retouches {
    pub fn add(&self, texture: &Handle<Image>, whole: &RgbaImage, [left, top, right, bottom]: [u32; 4]) {
        let (origin, pixels) =
            (Origin3d { x: left, y: top, z: 0 }, whole.view(left, top, right - left, bottom - top).to_image());
        self.0.lock().expect("nothing panics with it").push(Retouch { texture: texture.id(), origin, pixels });
    }
}

fn write(retouches: Res<Retouches>, images: Res<RenderAssets<GpuImage>>, queue: Res<RenderQueue>) {
    for Retouch { texture, origin, pixels } in retouches.0.lock().expect("nothing panics with it").drain(..) {
        let Some(image) = images.get(texture) else { continue };
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * pixels.width()), rows_per_image: None };
        let size = Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
        queue.write_texture(TexelCopyTextureInfo { origin, ..image.texture.as_image_copy() }, &pixels, layout, size);
    }
}
