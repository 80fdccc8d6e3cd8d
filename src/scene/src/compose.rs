//! Places patches: on the landscape, on the chart, and alone as a portrait.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use gloaming_engine::{Chart, Eye, Sprite, Value, View};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Art, ColourMap, Quad, Rect, Scene, patch::Piece};

/// The focal length, as a share of the picture's height. At 16:9 it takes in 120°.
const FOCAL: f32 = 0.85;
/// How far down the picture the horizon lies.
const HORIZON: f32 = 0.58;
/// In cells.
const EYE_HEIGHT: f32 = 0.2;
const FIGURE_DISTANCE: f32 = 0.8;
/// How far apart figures stand, as a share of the widest one's width.
const FIGURE_SPACING: f32 = 0.8;
const UNDERFOOT_DISTANCE: f32 = 0.62;
/// Anything nearer is being stepped through, and would fill the picture.
const NEAREST: f32 = 0.5;
/// The hour whose light suits vellum.
const PLAIN_DAYLIGHT: f32 = 0.45;

/// Where the landscape is seen from. It lies between cells and directions while a step or turn plays out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub x: f32,
    pub y: f32,
    /// In radians, clockwise from north.
    pub bearing: f32,
    pub hour: f32,
}

impl Camera {
    pub fn of(eye: &Eye) -> Self {
        Self {
            x: eye.x as f32,
            y: eye.y as f32,
            bearing: (eye.facing as u8 % 8) as f32 * FRAC_PI_4,
            hour: eye.hour as f32,
        }
    }

    /// `share` of the way to `goal`, turning the shorter way round.
    pub fn towards(self, goal: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        let bearing = self.bearing + wrap(goal.bearing - self.bearing) * share;
        Self { x: mix(self.x, goal.x), y: mix(self.y, goal.y), bearing, hour: mix(self.hour, goal.hour) }
    }

    /// The angle from straight ahead to a point, and its distance.
    fn sight(self, x: f32, y: f32) -> (f32, f32) {
        let (east, north) = (x - self.x, self.y - y);
        (wrap(east.atan2(north) - self.bearing), east.hypot(north))
    }
}

/// The same angle, between -π and π.
fn wrap(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

fn seed(x: i32, y: i32, salt: i64) -> u64 {
    xxh3_64([i64::from(x), y.into(), salt].map(i64::to_le_bytes).as_flattened())
}

/// The part of a chart that is drawn, in cells, and their size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChartWindow {
    pub left: f32,
    pub top: f32,
    pub cell: f32,
}

impl ChartWindow {
    /// Takes in all that has been discovered, as large as it fits.
    pub fn fitting(chart: &Chart, size: [u32; 2]) -> Self {
        const LARGEST_CELL: f32 = 1.0 / 14.0;
        let known = || chart.discovered().map(|(x, y, _)| [x, y]);
        let span = |axis: usize| {
            let (low, high) =
                (known().map(|cell| cell[axis]).min().unwrap_or(0), known().map(|cell| cell[axis]).max().unwrap_or(0));
            ((low + high + 1) as f32 / 2.0, (high - low + 3) as f32)
        };
        let ((x, columns), (y, rows), [width, height]) = (span(0), span(1), size.map(|side| side as f32));
        let cell = (width / columns).min(height / rows).min(height * LARGEST_CELL);
        Self { left: x - width / cell / 2.0, top: y - height / cell / 2.0, cell }
    }

    /// The middle of a cell, in pixels.
    pub fn centre(self, x: i32, y: i32) -> [f32; 2] {
        [(x as f32 + 0.5 - self.left) * self.cell, (y as f32 + 0.5 - self.top) * self.cell]
    }
}

struct Composer<'a> {
    art: &'a Art,
    scene: Scene,
    hour: f32,
}

impl<'a> Composer<'a> {
    fn new(art: &'a Art, size: [u32; 2], hour: f32) -> Self {
        Self { art, scene: Scene { size, quads: Vec::new(), colours: art.colours.at(hour), missing: Vec::new() }, hour }
    }

    fn expand(&mut self, look: &str, seed: u64, distance: f32, variable: &dyn Fn(&str) -> Value) -> Vec<Piece> {
        let with_common = |name: &str| match name {
            "distance" => f64::from(distance).into(),
            "hour" => f64::from(self.hour).into(),
            _ => variable(name),
        };
        self.art.patches.expand(look, seed, &with_common).unwrap_or_else(|| {
            if !look.is_empty() && !self.scene.missing.iter().any(|other| other == look) {
                self.scene.missing.push(look.into());
            }
            Vec::new()
        })
    }

    fn bounds(&self, piece: Piece, [x, y]: [f32; 2], unit: f32) -> Rect {
        let (middle, bottom, width) = (x + piece.right * unit, y - piece.up * unit, piece.width * unit);
        [middle - width / 2.0, bottom - width * self.art.atlas.aspect(piece.image), middle + width / 2.0, bottom]
    }

    /// Draws a piece from an anchor, at `unit` pixels a cell.
    fn draw(&mut self, piece: Piece, anchor: [f32; 2], unit: f32, row: u32, depth: f32) {
        let (target, [width, height]) = (self.bounds(piece, anchor, unit), self.scene.size.map(|side| side as f32));
        if target[2] > 0.0 && target[0] < width && target[3] > 0.0 && target[1] < height {
            let mut source = self.art.atlas.source(piece.image, target[2] - target[0]);
            if piece.mirrored {
                source.swap(0, 2);
            }
            self.scene.quads.push(Quad { target, source, row, depth });
        }
    }

    /// Stands pieces on the ground, at an angle from straight ahead and a distance.
    fn stand(&mut self, pieces: Vec<Piece>, (angle, distance): (f32, f32), depth: Option<f32>) {
        let [width, height] = self.scene.size.map(|side| side as f32);
        let focal = FOCAL * height;
        for piece in pieces {
            let distance = (distance + piece.back).max(0.1);
            let anchor = [width / 2.0 + angle * focal, HORIZON * height + EYE_HEIGHT * focal / distance];
            self.draw(piece, anchor, focal / distance, ColourMap::row_at(distance), depth.unwrap_or(distance));
        }
    }

    fn sky_and_ground(&mut self, bearing: f32) {
        let ([width, height], source) = (self.scene.size.map(|side| side as f32), self.art.atlas.gradient);
        let (horizon, focal, depth) = (HORIZON * height, FOCAL * height, f32::INFINITY);
        self.scene.quads.push(Quad { target: [0.0, 0.0, width, horizon], source, row: ColourMap::SKY, depth });
        for piece in self.expand("sky", 0, 0.0, &|_| Value::Nil) {
            self.draw(Piece { right: wrap(piece.right - bearing), ..piece }, [width / 2.0, horizon], focal, 0, depth);
        }
        self.scene.quads.push(Quad { target: [0.0, horizon, width, height], source, row: ColourMap::GROUND, depth });
    }

    fn sprite(&mut self, sprite: &Sprite, salt: i64, distance: f32) -> Vec<Piece> {
        self.expand(&sprite.look, seed(sprite.x, sprite.y, salt), distance, &|name| sprite.fields.entry(name).clone())
    }

    fn figures(&mut self, view: &View, camera: Camera) {
        let row: Vec<_> = view.sprites.iter().filter(|sprite| sprite.near).collect();
        let drawn =
            Vec::from_iter(row.iter().zip(0..).map(|(sprite, index)| self.sprite(sprite, index, FIGURE_DISTANCE)));
        let widest = drawn.iter().flatten().map(|piece| piece.width).fold(0.0, f32::max);
        let room = self.scene.size[0] as f32 / (FOCAL * self.scene.size[1] as f32) * FIGURE_DISTANCE - widest;
        let spacing = (widest * FIGURE_SPACING).min(room / row.len() as f32);
        for (index, (sprite, pieces)) in row.iter().zip(drawn).enumerate() {
            let (angle, distance) = camera.sight(sprite.x as f32, sprite.y as f32);
            // The cell ahead is further off on a diagonal, but its figures should stand as near.
            let settled =
                view.eye.as_ref().map_or(1.0, |eye| Camera::of(eye).sight(sprite.x as f32, sprite.y as f32).1).max(1.0);
            let stagger = if index % 2 == 1 { 0.03 } else { 0.0 };
            let distance = FIGURE_DISTANCE * distance / settled + stagger;
            let across = (index as f32 - (row.len() - 1) as f32 / 2.0) * spacing;
            // In front of the cell's own terrain, some of which comes as far forward as they do.
            self.stand(pieces, (angle + across / distance, distance), Some(distance * 0.5));
        }
    }

    fn finish(mut self) -> Scene {
        self.scene.quads.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        self.scene
    }
}

impl Art {
    /// The land as `camera` sees it, projected on a cylinder and scaled by 1/distance.
    pub fn landscape(&self, view: &View, camera: Camera, size: [u32; 2]) -> Scene {
        let mut composer = Composer::new(self, size, camera.hour);
        let half_view = size[0] as f32 / (FOCAL * size[1] as f32) / 2.0;
        let in_view = |(angle, distance): (f32, f32)| distance >= NEAREST && angle.abs() < half_view + 1.5 / distance;
        composer.sky_and_ground(camera.bearing);
        for cell in &view.cells {
            let variable = |name: &str| match name {
                "terrain" => cell.look.clone().into(),
                "variant" => cell.variant.into(),
                "area" => cell.area.clone().into(),
                "climate" => cell.climate.clone().into(),
                "layer" => view.eye.as_ref().map(|eye| eye.layer.clone()).into(),
                _ => Value::Nil,
            };
            let (sight, dice) = (camera.sight(cell.x as f32, cell.y as f32), seed(cell.x, cell.y, cell.variant));
            if in_view(sight) {
                let pieces = composer.expand(&cell.look, dice, sight.1, &variable);
                composer.stand(pieces, sight, None);
            } else if (camera.x.round() as i32, camera.y.round() as i32) == (cell.x, cell.y) {
                let pieces = composer.expand("underfoot", dice, 0.0, &variable);
                composer.stand(pieces, (0.0, UNDERFOOT_DISTANCE), Some(0.0));
            }
        }
        for sprite in view.sprites.iter().filter(|sprite| !sprite.near) {
            let (angle, distance) = camera.sight(sprite.x as f32, sprite.y as f32);
            if in_view((angle, distance)) {
                let pieces = composer.sprite(sprite, 0, distance);
                composer.stand(pieces, (angle, distance), Some(distance - 0.25));
            }
        }
        composer.figures(view, camera);
        composer.finish()
    }

    /// The discovered terrain as small pictures on a clear ground, north at the top.
    pub fn chart(&self, chart: &Chart, window: ChartWindow, size: [u32; 2]) -> Scene {
        /// Far enough that patches leave out their small detail.
        const DETAIL: f32 = 4.0;
        let mut composer = Composer::new(self, size, PLAIN_DAYLIGHT);
        for (x, y, look) in chart.discovered() {
            let [middle, level] = window.centre(x, y);
            let mut pieces =
                composer.expand(look, seed(x, y, 0), DETAIL, &|name| (name == "terrain").then(|| look.clone()).into());
            pieces.sort_by(|a, b| b.back.total_cmp(&a.back));
            for piece in pieces {
                composer.draw(
                    piece,
                    [middle, level + window.cell * (0.3 - 0.4 * piece.back)],
                    window.cell * 0.95,
                    0,
                    0.0,
                );
            }
        }
        composer.finish()
    }

    /// One sprite on a clear ground, as large as it fits.
    pub fn portrait(&self, sprite: &Sprite, size: [u32; 2]) -> Scene {
        let mut composer = Composer::new(self, size, PLAIN_DAYLIGHT);
        let pieces = composer.sprite(sprite, 0, FIGURE_DISTANCE);
        let bounds = pieces.iter().map(|&piece| composer.bounds(piece, [0.0; 2], 1.0));
        let whole = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        if let (Some([left, top, right, bottom]), [width, height]) = (whole, size.map(|side| side as f32)) {
            let unit = (width / (right - left)).min(height / (bottom - top));
            let anchor = [(width - (left + right) * unit) / 2.0, height - bottom * unit];
            pieces.into_iter().for_each(|piece| composer.draw(piece, anchor, unit, 0, piece.back));
        }
        composer.finish()
    }
}
