//! Draws a scene without a GPU. The game's shader does the same sums.

use image::RgbaImage;
use rayon::prelude::*;

use crate::{Atlas, ColourMap, Quad, Scene};

/// Premultiplied; opaque wherever the scene has sky or ground.
pub fn render(scene: &Scene, atlas: &Atlas) -> RgbaImage {
    let mut picture = RgbaImage::new(scene.size[0], scene.size[1]);
    let colours: &[[u8; 4]] = scene.colours.0.as_chunks().0;
    let accents = [0, 1].map(|column| colours[ColourMap::ACCENTS as usize * 256 + column]);
    picture.par_chunks_mut(scene.size[0].max(1) as usize * 4).enumerate().for_each(|(y, row)| {
        let middle = y as f32 + 0.5;
        for quad in scene.quads.iter().filter(|quad| (quad.target[1]..quad.target[3]).contains(&middle)) {
            draw_span(row.as_chunks_mut().0, middle, quad, atlas, &colours[quad.row as usize * 256..][..256], accents);
        }
    });
    picture
}

/// A texel, and the share of 256 that the next one gets.
fn split(coordinate: f32) -> (usize, u32) {
    let fixed = ((coordinate - 0.5) * 256.0) as usize;
    (fixed >> 8, fixed as u32 & 255)
}

fn draw_span(
    row: &mut [[u8; 4]],
    y: f32,
    quad: &Quad,
    atlas: &Atlas,
    tones: &[[u8; 4]],
    [warm_colour, cold_colour]: [[u8; 4]; 2],
) {
    let ([left, top, right, bottom], [u0, v0, u1, v1]) = (quad.target, quad.source);
    let (v, down) = split(v0 + (v1 - v0) * (y - top) / (bottom - top));
    let stride = atlas.pixels.width() as usize;
    let (upper, lower) = atlas.pixels.as_chunks::<4>().0[v * stride..][..2 * stride].split_at(stride);
    let (start, end) = ((left - 0.5).ceil().max(0.0) as usize, ((right - 0.5).ceil().max(0.0) as usize).min(row.len()));
    let step = (u1 - u0) / (right - left);
    for (x, pixel) in row.iter_mut().enumerate().take(end).skip(start) {
        let (u, across) = split(u0 + (x as f32 + 0.5 - left) * step);
        let texels = [upper[u], upper[u + 1], lower[u], lower[u + 1]];
        if texels == [[0; 4]; 4] {
            continue;
        }
        let weights = [(256 - across) * (256 - down), across * (256 - down), (256 - across) * down, across * down];
        let [red, green, blue, alpha] = [0, 1, 2, 3].map(|channel| {
            ((0..4).map(|texel| u32::from(texels[texel][channel]) * weights[texel]).sum::<u32>() + 0x8000) >> 16
        });
        let (warm, cold) = (red.saturating_sub(blue), green.saturating_sub(blue));
        let grey = alpha.saturating_sub(warm + cold);
        let tone = tones[((blue * 255 + grey / 2) / grey.max(1)).min(255) as usize];
        for channel in 0..4 {
            let layers = [(tone, grey), (warm_colour, warm), (cold_colour, cold), (*pixel, 255 - alpha)];
            let sum: u32 = layers.iter().map(|(colour, share)| u32::from(colour[channel]) * share).sum();
            pixel[channel] = ((sum + 127) / 255).min(255) as u8;
        }
    }
}
