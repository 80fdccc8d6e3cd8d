//! Draws a scene without a GPU, a row at a time, in 32-bit colour or in 256. The game's shader does the
//! same sums.
//!
//! Each row is gone over twice: near to far, to find what no nearer image wholly hides, and then far to
//! near to paint only that. In a forest, that is a small part of all that the quads cover.

mod palette;
mod shape;
mod span;

use image::RgbaImage;
pub use palette::Palette;
use rayon::prelude::*;
use shape::{Shape, Span};
use span::Paints;

use crate::{Atlas, Blend, Scene};

/// The rows that one task draws, and that share one list of the shapes that reach them.
const BAND: usize = 16;

/// Premultiplied; opaque wherever the scene has sky or ground.
pub fn render(scene: &Scene, atlas: &Atlas) -> RgbaImage {
    let pixels = draw::<4>(scene, atlas, None).into_flattened();
    RgbaImage::from_raw(scene.size[0], scene.size[1], pixels).expect("one for each pixel")
}

/// Draws in 8 bits, through a palette made for the scene's colours, and then looks each pixel up in it.
pub fn render_in_palette(scene: &Scene, atlas: &Atlas, palette: &Palette) -> RgbaImage {
    let pixels =
        draw::<1>(scene, atlas, Some(palette)).into_iter().flat_map(|[index]| palette.colours[usize::from(index)]);
    RgbaImage::from_raw(scene.size[0], scene.size[1], pixels.collect()).expect("one for each pixel")
}

fn draw<const BYTES: usize>(scene: &Scene, atlas: &Atlas, palette: Option<&Palette>) -> Vec<[u8; BYTES]> {
    let [width, height] = scene.size.map(|side| side as usize);
    let (shapes, paints) =
        (Vec::from_iter(scene.quads.iter().flat_map(Shape::of)), Paints::new(&scene.colours, atlas, palette));
    let mut pixels = vec![[0; BYTES]; width * height];
    pixels.par_chunks_mut(width.max(1) * BAND).enumerate().for_each(|(band, rows)| {
        let (top, bottom) = ((band * BAND) as f32, ((band + 1) * BAND) as f32);
        let near_to_far = Vec::from_iter(shapes.iter().rev().filter(|shape| shape.top < bottom && shape.bottom > top));
        let (mut hidden, mut visible) = (Hidden(Vec::new()), Vec::<Span>::new());
        for (row, y) in rows.chunks_mut(width).zip(band * BAND..) {
            hidden.0.clear();
            for shape in &near_to_far {
                let Some((span, solid)) = shape.span(y as f32 + 0.5, width, atlas) else { continue };
                hidden.gaps(span.start, span.end, |start, end| visible.push(Span { start, end, ..span }));
                hidden.add(solid);
                if hidden.0 == [(0, width)] {
                    break;
                }
            }
            for span in visible.drain(..).rev() {
                match span.blend {
                    Blend::Alpha => paints.paint::<BYTES, false>(row, &span),
                    Blend::Add => paints.paint::<BYTES, true>(row, &span),
                }
            }
        }
    });
    pixels
}

/// The stretches of a row that nearer images hide: sorted, and none touching the next.
struct Hidden(Vec<(usize, usize)>);

impl Hidden {
    fn gaps(&self, mut start: usize, end: usize, mut each: impl FnMut(usize, usize)) {
        let first = self.0.partition_point(|stretch| stretch.1 <= start);
        for &(from, to) in self.0[first..].iter().take_while(|stretch| stretch.0 < end) {
            if start < from {
                each(start, from);
            }
            start = to;
        }
        if start < end {
            each(start, end);
        }
    }

    fn add(&mut self, (start, end): (usize, usize)) {
        if start >= end {
            return;
        }
        let (first, last) =
            (self.0.partition_point(|stretch| stretch.1 < start), self.0.partition_point(|stretch| stretch.0 <= end));
        if first == last {
            return self.0.insert(first, (start, end));
        }
        self.0[first] = (start.min(self.0[first].0), end.max(self.0[last - 1].1));
        self.0.drain(first + 1..last);
    }
}
