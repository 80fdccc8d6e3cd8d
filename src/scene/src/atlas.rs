//! Rasterises each image once, at halving sizes, into one texture.

use gloaming_engine::{Error, File, Result, fail};
use image::{GenericImage, Rgba, RgbaImage};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

use crate::Rect;

const PIXELS_PER_CELL: f32 = 700.0;
const LARGEST_IMAGE: f32 = 1400.0;
const SMALLEST_IMAGE: u32 = 8;
const WIDTH: u32 = 4096;
/// What every desktop GPU can hold.
const MAX_HEIGHT: u32 = 16384;
/// The clear border that keeps one image from bleeding into the next.
const GUTTER: u32 = 1;

pub struct Atlas {
    /// Premultiplied. Grey is a tone, red the warm accent, and green the cold.
    pub pixels: RgbaImage,
    /// For each image, where it is at each size, largest first.
    sizes: Vec<Vec<Placed>>,
    /// Every tone, darkest at the top.
    pub(crate) gradient: Placed,
    outlines: Vec<Vec<Outline>>,
}

/// Where an image is, and the number of its outline.
pub(crate) type Placed = (Rect, u32);

/// How an image looks when it is sampled between two of its rows, in shares of its width.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// Outside this it is clear.
    pub drawn: [f32; 2],
    /// Inside this it is opaque.
    pub solid: [f32; 2],
}

impl Atlas {
    /// Takes each image with its width in cells.
    pub(crate) fn build(images: Vec<(&File, f32)>) -> Result<Self> {
        let rasterised = images
            .into_par_iter()
            .map(|(file, width)| Ok(halvings(rasterise(file, width).map_err(|error| error.at(file.origin()))?)));
        let mut images = rasterised.collect::<Vec<Result<_>>>().into_iter().collect::<Result<Vec<_>>>()?;
        images.push(vec![RgbaImage::from_fn(3, 256, |_, tone| Rgba([tone as u8, tone as u8, tone as u8, 255]))]);

        let mut outlines: Vec<_> = images.par_iter().flatten().map(outline).collect();
        outlines.last_mut().expect("the gradient is last").fill(Outline { drawn: [0.0, 1.0], solid: [0.0, 1.0] });
        let mut numbers = 0..;
        let mut unplaced =
            |sizes: &Vec<_>| Vec::from_iter(numbers.by_ref().take(sizes.len()).map(|number| (Rect::default(), number)));
        let mut sizes = Vec::from_iter(images.iter().map(&mut unplaced));
        let mut all: Vec<_> = images.iter().flatten().zip(sizes.iter_mut().flatten().map(|(place, _)| place)).collect();
        all.sort_by_key(|(image, _)| std::cmp::Reverse(image.height()));
        let (mut x, mut y, mut bottom) = (GUTTER, GUTTER, 0);
        for (image, place) in &mut all {
            if x + image.width() + GUTTER > WIDTH {
                (x, y) = (GUTTER, bottom);
            }
            **place = [x, y, x + image.width(), y + image.height()].map(|edge| edge as f32);
            (x, bottom) = (x + image.width() + GUTTER, bottom.max(y + image.height() + GUTTER));
        }
        if bottom > MAX_HEIGHT {
            fail!("the art needs an atlas of {WIDTH} × {bottom} pixels, and the limit is {WIDTH} × {MAX_HEIGHT}");
        }
        let mut pixels = RgbaImage::new(WIDTH, bottom);
        for (image, place) in all {
            pixels.copy_from(image, place[0] as u32, place[1] as u32).expect("the atlas was sized to fit");
        }
        let ([left, top, _, bottom], number) = sizes.pop().expect("just pushed")[0];
        Ok(Self { pixels, sizes, gradient: ([left + 1.5, top + 0.5, left + 1.5, bottom - 0.5], number), outlines })
    }

    /// The smallest copy of an image that is not far short of `width` pixels.
    pub(crate) fn source(&self, image: usize, width: f32) -> Placed {
        let sizes = &self.sizes[image];
        *sizes.iter().rfind(|([left, _, right, _], _)| right - left >= width * 0.9).unwrap_or(&sizes[0])
    }

    /// Height over width.
    pub(crate) fn aspect(&self, image: usize) -> f32 {
        let [left, top, right, bottom] = self.sizes[image][0].0;
        (bottom - top) / (right - left)
    }

    /// The outline at `depth` texels below an image's top.
    #[inline]
    pub(crate) fn outline(&self, number: u32, depth: f32) -> Outline {
        let rows = &self.outlines[number as usize];
        rows[((depth + 0.5) as usize).min(rows.len() - 1)]
    }
}

/// One entry for each pair of neighbouring rows, counting the clear ones above and below.
fn outline(image: &RgbaImage) -> Vec<Outline> {
    let (width, clear) = (image.width() as usize, vec![[0; 4]; image.width() as usize]);
    let rows =
        Vec::from_iter([&clear[..]].into_iter().chain(image.as_chunks::<4>().0.chunks(width)).chain([&clear[..]]));
    let between = |pair: &[&[[u8; 4]]]| {
        let alphas = pair[0].iter().zip(pair[1]).map(|(upper, lower)| (upper[3], lower[3]));
        let drawn = |alphas| alphas != (0, 0);
        let ends = alphas.clone().position(drawn).zip(alphas.clone().rposition(drawn));
        let (mut run, mut longest) = (0, 0..0);
        for (x, alphas) in alphas.enumerate() {
            run = if alphas == (255, 255) { run + 1 } else { 0 };
            if run > longest.len() {
                longest = x + 1 - run..x + 1;
            }
        }
        // A sample reaches half a texel each way; the solid part is kept a little within that.
        let share = |texels: f32| (texels / width as f32).clamp(0.0, 1.0);
        Outline {
            drawn: ends.map_or([0.0; 2], |(first, last)| [first as f32 - 0.5, last as f32 + 1.5].map(share)),
            solid: [longest.start as f32 + 0.55, longest.end as f32 - 0.55].map(share),
        }
    };
    rows.windows(2).map(between).collect()
}

fn rasterise(file: &File, cells: f32) -> Result<RgbaImage> {
    // An SVG may not pull in other files.
    let image_href_resolver =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _| None), resolve_string: Box::new(|_, _| None) };
    let tree = usvg::Tree::from_str(&file.text()?, &usvg::Options { image_href_resolver, ..Default::default() })
        .map_err(Error::new)?;
    let size = tree.size();
    let scale = (cells * PIXELS_PER_CELL / size.width()).min(LARGEST_IMAGE / size.width().max(size.height()));
    let [width, height] = [size.width(), size.height()].map(|side| (side * scale).round().max(1.0));
    let mut pixmap = tiny_skia::Pixmap::new(width as u32, height as u32).expect("the size is small, and not zero");
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(width / size.width(), height / size.height()),
        &mut pixmap.as_mut(),
    );
    Ok(RgbaImage::from_raw(width as u32, height as u32, pixmap.take()).expect("a pixmap is RGBA"))
}

fn halvings(full: RgbaImage) -> Vec<RgbaImage> {
    let halve =
        |image: &RgbaImage| {
            let (width, height) = (image.width() / 2, (image.height() / 2).max(1));
            (width >= SMALLEST_IMAGE).then(|| {
                RgbaImage::from_fn(width, height, |x, y| {
                    let block = [(0, 0), (1, 0), (0, 1), (1, 1)]
                        .map(|(dx, dy)| image.get_pixel(2 * x + dx, (2 * y + dy).min(image.height() - 1)));
                    Rgba([0, 1, 2, 3].map(|channel| {
                        ((block.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8
                    }))
                })
            })
        };
    std::iter::successors(Some(full), halve).collect()
}
