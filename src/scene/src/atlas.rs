//! Rasterises each image once, at halving sizes, into one texture.

use gloaming_engine::{Error, File, Name, Names, Result};
use image::{GenericImage, Rgba, RgbaImage};
use rayon::prelude::*;

use crate::{Rect, drawing::Drawing};

const SMALLEST_IMAGE: u32 = 8;
const WIDTH: u32 = 4096;
/// What every desktop GPU can hold.
const MAX_HEIGHT: u32 = 16384;
/// The clear border that keeps one image from bleeding into the next.
const GUTTER: u32 = 1;

/// An image's name, its file, and its width in cells.
pub(crate) type Wanted<'a> = (&'a Name, &'a File, f32);

#[derive(Clone)]
pub struct Atlas {
    /// Premultiplied. Grey is a tone, red the warm accent, and green the cold.
    pub pixels: RgbaImage,
    /// The part of `pixels` that differs from the atlas that this one was before, if it had the same size.
    pub changed: Option<Vec<[u32; 4]>>,
    /// In the order that they were asked for.
    images: Names<Held>,
    /// Every tone, darkest at the top.
    pub(crate) gradient: Placed,
    outlines: Vec<Vec<Outline>>,
    shelf: Shelf,
}

#[derive(Clone)]
struct Held {
    /// Of its file, and its width.
    stamp: (u64, f32),
    /// Where it is at each size, largest first.
    sizes: Vec<Placed>,
}

/// Where the next image goes: along a row, and then below it.
#[derive(Clone, Copy)]
struct Shelf {
    x: u32,
    y: u32,
    bottom: u32,
}

impl Shelf {
    fn place(&mut self, [width, height]: [u32; 2]) -> Rect {
        if self.x + width + GUTTER > WIDTH {
            (self.x, self.y) = (GUTTER, self.bottom);
        }
        let place = [self.x, self.y, self.x + width, self.y + height];
        (self.x, self.bottom) = (place[2] + GUTTER, self.bottom.max(place[3] + GUTTER));
        place.map(|edge| edge as f32)
    }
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
    pub(crate) fn new() -> Self {
        let mut shelf = Shelf { x: GUTTER, y: GUTTER, bottom: 0 };
        let [left, top, _, bottom] = shelf.place([3, 256]);
        let mut pixels = RgbaImage::new(WIDTH, shelf.bottom);
        let tones = RgbaImage::from_fn(3, 256, |_, tone| Rgba([tone as u8, tone as u8, tone as u8, 255]));
        pixels.copy_from(&tones, GUTTER, GUTTER).expect("the atlas was sized to fit");
        let outlines = vec![vec![Outline { drawn: [0.0, 1.0], solid: [0.0, 1.0] }; 257]];
        let gradient = ([left + 1.5, top + 0.5, left + 1.5, bottom - 0.5], 0);
        Self { pixels, changed: None, images: Names::default(), gradient, outlines, shelf }
    }

    fn lacks(&self, (name, file, width): &Wanted) -> bool {
        self.images.get(*name).is_none_or(|held| held.stamp != (file.stamp(), *width))
    }

    /// Whether there is room for the images, drawing none.
    pub(crate) fn check(wanted: &[Wanted]) -> Result<()> {
        Self::new().fit(wanted, false)
    }

    /// Draws only the images that it lacks. After an error it is as it was.
    pub(crate) fn update(&mut self, wanted: &[Wanted]) -> Result<()> {
        self.fit(wanted, true)
    }

    fn fit(&mut self, wanted: &[Wanted], draws: bool) -> Result<()> {
        let read = wanted
            .par_iter()
            .filter(|each| self.lacks(each))
            .map(|&(name, file, width)| Ok((name, (file.stamp(), width), Drawing::read(file, width)?)));
        let drawings = read.collect::<Vec<Result<_>>>().into_iter().collect::<Result<Vec<_>>>()?;
        let mut places = Vec::from_iter(drawings.iter().map(|(name, _, drawing)| self.places_for(name, drawing.size)));
        let mut unplaced = Vec::from_iter(places.iter_mut().flatten().filter(|(_, place)| place.is_none()));
        unplaced.sort_by_key(|(size, _)| std::cmp::Reverse(size[1]));
        let (mut shelf, mut numbers) = (self.shelf, self.outlines.len() as u32..);
        unplaced.into_iter().for_each(|(size, place)| *place = Some(shelf.place(*size)).zip(numbers.next()));
        if shelf.bottom > MAX_HEIGHT && !self.images.is_empty() {
            let mut afresh = Self::new();
            return afresh.update(wanted).map(|()| *self = afresh);
        } else if shelf.bottom > MAX_HEIGHT {
            // With no images held, there is a drawing for each that is wanted.
            let folder = |index: usize| wanted[index].1.shown.rsplit_once("/art/").map(|(folder, _)| folder);
            let mut areas = std::collections::BTreeMap::new();
            for (index, (.., drawing)) in drawings.iter().enumerate() {
                areas.entry(folder(index)).or_insert((0, index)).0 += u64::from(drawing.size[0] * drawing.size[1]);
            }
            let (_, greediest, _) = wanted[areas.into_values().max().map_or(0, |(_, index)| index)];
            let cause = format!(
                "the art needs an atlas of {WIDTH} × {} pixels, and the limit is {WIDTH} × {MAX_HEIGHT}",
                shelf.bottom
            );
            return Err(Error::new(cause).at(greediest.origin()));
        } else if !draws {
            return Ok(());
        }

        let drawn: Vec<Vec<_>> = drawings.par_iter().map(|(.., drawing)| halvings(drawing.rasterise())).collect();
        self.changed = (shelf.bottom == self.pixels.height()).then(Vec::new);
        let mut bytes = std::mem::take(&mut self.pixels).into_raw();
        bytes.resize((4 * WIDTH * shelf.bottom) as usize, 0);
        (self.pixels, self.shelf) = (RgbaImage::from_raw(WIDTH, shelf.bottom, bytes).expect("it has that size"), shelf);
        self.outlines.resize(numbers.start as usize, Vec::new());
        for (((name, stamp, _), images), places) in drawings.into_iter().zip(drawn).zip(places) {
            let sizes = Vec::from_iter(places.into_iter().filter_map(|(_, place)| place));
            for ((image, outline), (place, number)) in images.into_iter().zip(&sizes) {
                self.pixels.copy_from(&image, place[0] as u32, place[1] as u32).expect("the atlas was sized to fit");
                self.changed.iter_mut().for_each(|changed| changed.push(place.map(|edge| edge as u32)));
                self.outlines[*number as usize] = outline;
            }
            self.images.insert(name.clone(), Held { stamp, sizes });
        }
        self.images = wanted.iter().filter_map(|(name, ..)| self.images.swap_remove_entry(*name)).collect();
        Ok(())
    }

    /// Each size of an image, with the place that it had if that still fits.
    fn places_for(&self, name: &str, full: [u32; 2]) -> Vec<([u32; 2], Option<Placed>)> {
        let fits =
            |([left, top, right, bottom], _): &Placed| [right - left, bottom - top] == full.map(|side| side as f32);
        let mut earlier =
            self.images.get(name).filter(|held| fits(&held.sizes[0])).into_iter().flat_map(|held| &held.sizes);
        std::iter::successors(Some(full), |&size| half_of(size)).map(|size| (size, earlier.next().copied())).collect()
    }

    /// The smallest copy of an image that is not far short of `width` pixels.
    pub(crate) fn source(&self, image: usize, width: f32) -> Placed {
        let sizes = &self.images[image].sizes;
        *sizes.iter().rfind(|([left, _, right, _], _)| right - left >= width * 0.9).unwrap_or(&sizes[0])
    }

    /// Height over width.
    pub(crate) fn aspect(&self, image: usize) -> f32 {
        let [left, top, right, bottom] = self.images[image].sizes[0].0;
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

fn half_of([width, height]: [u32; 2]) -> Option<[u32; 2]> {
    (width / 2 >= SMALLEST_IMAGE).then_some([width / 2, (height / 2).max(1)])
}

fn halved(image: &RgbaImage) -> Option<RgbaImage> {
    let [width, height] = half_of([image.width(), image.height()])?;
    Some(RgbaImage::from_fn(width, height, |x, y| {
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dy)| image.get_pixel(2 * x + dx, (2 * y + dy).min(image.height() - 1)));
        let mean = |channel: usize| (block.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4;
        Rgba([0, 1, 2, 3].map(|channel| mean(channel) as u8))
    }))
}

/// The image at each size, with its outline.
fn halvings(full: RgbaImage) -> Vec<(RgbaImage, Vec<Outline>)> {
    let with_outline = |image| (outline(&image), image);
    std::iter::successors(Some(full), halved).map(with_outline).map(|(rows, image)| (image, rows)).collect()
}
