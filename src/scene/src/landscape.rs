//! The first-person view: a cylinder, with things scaled by 1/distance.

use gloaming_engine::{CellView, Direction, Value, View, record};

use crate::{
    Art, Blend, Camera, ColourMap, Quad, Scene,
    camera::wrap,
    compose::{Composer, roll_of, seed},
    corners,
    patch::Piece,
};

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
/// The `clouds` patch is laid on a lattice this many cells apart, and this many points each way.
const CLOUD_SPACING: f32 = 4.0;
const CLOUD_REACH: i32 = 7;
/// In cells a second, eastward.
const WIND: f32 = 0.03;
/// Behind all that stands, and before the sky.
const FLAT_DEPTH: f32 = 2000.0;
const CLOUD_DEPTH: f32 = 1000.0;
/// Clouds pale far less than the land does.
const CLOUD_HAZE: f32 = 0.12;

struct Landscape<'a> {
    composer: Composer<'a>,
    camera: Camera,
    width: f32,
    horizon: f32,
    focal: f32,
}

pub(crate) fn variables_of(cell: &CellView) -> Value {
    record! {
        "terrain" => cell.look.clone(),
        "variant" => cell.variant,
        "area" => cell.area.clone(),
        "area_roll" => roll_of(cell.area.as_bytes()),
        "climate" => cell.climate.clone(),
    }
}

impl Landscape<'_> {
    fn shows(&self, (angle, distance): (f32, f32), reach: f32) -> bool {
        angle.abs() < self.width / self.focal / 2.0 + reach / distance
    }

    fn project(&self, (angle, distance): (f32, f32), up: f32) -> [f32; 2] {
        [self.width / 2.0 + angle * self.focal, self.horizon + (EYE_HEIGHT - up) * self.focal / distance]
    }

    /// Stands pieces on the ground, at an angle from straight ahead and a distance.
    fn stand(&mut self, pieces: impl IntoIterator<Item = Piece>, (angle, distance): (f32, f32), depth: Option<f32>) {
        for piece in pieces {
            let distance = (distance + piece.back).max(0.1);
            let anchor = self.project((angle, distance), 0.0);
            self.composer.draw(
                piece,
                anchor,
                self.focal / distance,
                ColourMap::row_at(distance),
                depth.unwrap_or(distance),
            );
        }
    }

    /// Lays a piece level, north up, about a point of the map. It is cut into tiles, more of them the
    /// nearer it is, because a straight edge on the ground is a curve on the cylinder.
    fn lay(&mut self, piece: Piece, x: f32, y: f32, haze_per_cell: f32) {
        let (x, y, atlas) = (x + piece.right, y - piece.back, &self.composer.art.atlas);
        let (distance, length) = (self.camera.sight(x, y).1.max(0.3), piece.width * atlas.aspect(piece.image));
        let ([left, top, right, bottom], outline) =
            atlas.source(piece.image, piece.width * self.focal / distance.powf(1.5));
        let cuts = (piece.width / distance * 5.0).ceil().clamp(1.0, 8.0) as u32;
        for (column, row) in (0..cuts).flat_map(|row| (0..cuts).map(move |column| (column, row))) {
            let shares = [column, row, column + 1, row + 1].map(|cut| cut as f32 / cuts as f32);
            let across = if piece.mirrored { -piece.width } else { piece.width };
            let sights =
                corners(shares).map(|[u, v]| self.camera.sight(x + (u - 0.5) * across, y + (v - 0.5) * length));
            // One that is under or behind the eye would wrap right round the cylinder.
            if sights.iter().all(|&(angle, distance)| distance > 0.15 && angle.abs() < 2.2) {
                let source = [0, 1, 2, 3]
                    .map(|edge| [left, top][edge % 2] + shares[edge] * [right - left, bottom - top][edge % 2]);
                let (corners, row) =
                    (sights.map(|sight| self.project(sight, piece.up)), ColourMap::row_at(distance * haze_per_cell));
                self.composer.push(Quad { corners, source, row, blend: piece.blend, depth: FLAT_DEPTH, outline });
            }
        }
    }

    fn band(&mut self, top: f32, bottom: f32, row: u32) {
        let (source, outline) = self.composer.art.atlas.gradient;
        self.composer.push(Quad {
            corners: corners([0.0, top, self.width, bottom]),
            source,
            row,
            blend: Blend::Alpha,
            depth: f32::INFINITY,
            outline,
        });
    }

    fn sky_and_ground(&mut self) {
        self.band(0.0, self.horizon, ColourMap::SKY);
        for piece in self.composer.expand("sky", 0, 0.0, &Value::Nil) {
            let piece = Piece { right: wrap(piece.right - self.camera.bearing), ..piece };
            self.composer.draw(piece, [self.width / 2.0, self.horizon], self.focal, 0, f32::INFINITY);
        }
        self.band(self.horizon, self.composer.size()[1], ColourMap::GROUND);
        let blown = self.camera.time * WIND;
        let [column, row] =
            [self.camera.x - blown, self.camera.y].map(|coordinate| (coordinate / CLOUD_SPACING).round() as i32);
        for (column, row) in (-CLOUD_REACH..=CLOUD_REACH)
            .flat_map(|dy| (-CLOUD_REACH..=CLOUD_REACH).map(move |dx| (column + dx, row + dy)))
        {
            let (x, y) = (column as f32 * CLOUD_SPACING + blown, row as f32 * CLOUD_SPACING);
            let sight = self.camera.sight(x, y);
            if self.shows(sight, 2.0 * CLOUD_SPACING) {
                for piece in self.composer.expand("clouds", seed(column, row, -1), sight.1, &Value::Nil) {
                    self.composer.scene.moves = true;
                    if piece.flat {
                        self.lay(piece, x, y, CLOUD_HAZE);
                    } else {
                        let row = ColourMap::row_at(sight.1 * CLOUD_HAZE);
                        self.composer.draw(
                            piece,
                            self.project(sight, 0.0),
                            self.focal / sight.1.max(1.0),
                            row,
                            CLOUD_DEPTH + sight.1,
                        );
                    }
                }
            }
        }
    }

    fn cell(&mut self, cell: &CellView) {
        let (x, y) = (cell.x as f32, cell.y as f32);
        let (sight, dice) = (self.camera.sight(x, y), seed(cell.x, cell.y, cell.variant));
        if sight.1 >= NEAREST && !self.shows(sight, 1.5) {
            return;
        }
        let variables = variables_of(cell);
        for (look, dice) in [("every_cell", !dice), (cell.look.as_str(), dice)] {
            for piece in self.composer.expand(look, dice, sight.1, &variables) {
                if piece.flat {
                    self.lay(piece, x, y, 1.0);
                } else if sight.1 >= NEAREST {
                    self.stand([piece], sight, None);
                }
            }
        }
        if sight.1 < NEAREST {
            let pieces = self.composer.expand("underfoot", dice, 0.0, &variables);
            self.stand(pieces, (0.0, UNDERFOOT_DISTANCE), Some(0.0));
        }
    }

    fn figures(&mut self, view: &View) {
        let row = Vec::from_iter(view.sprites.iter().filter(|sprite| sprite.near));
        let drawn = Vec::from_iter(
            row.iter().zip(0..).map(|(sprite, index)| self.composer.sprite(sprite, index, FIGURE_DISTANCE)),
        );
        let widest = drawn.iter().flatten().map(|piece| piece.width).fold(0.0, f32::max);
        let room = self.width / self.focal * FIGURE_DISTANCE - widest;
        let spacing = (widest * FIGURE_SPACING).min(room / row.len() as f32);
        for (index, (sprite, pieces)) in row.iter().zip(drawn).enumerate() {
            let (x, y) = (sprite.x as f32, sprite.y as f32);
            let (angle, distance) = self.camera.sight(x, y);
            // The cell ahead is further off on a diagonal, but its figures should stand as near.
            let settled = view.eye.as_ref().map_or(1.0, |eye| Camera::of(eye).sight(x, y).1).max(1.0);
            let distance = FIGURE_DISTANCE * distance / settled + if index % 2 == 1 { 0.03 } else { 0.0 };
            let across = (index as f32 - (row.len() - 1) as f32 / 2.0) * spacing;
            // In front of the cell's own terrain, some of which comes as far forward as they do.
            self.stand(pieces, (angle + across / distance, distance), Some(distance * 0.5));
        }
    }

    /// Tiles each piece of `weather` over the whole picture, sliding with the turn of the head.
    fn weather(&mut self) {
        for piece in self.composer.expand("weather", 0, 0.0, &Value::Nil) {
            let across = (piece.width * self.focal).max(64.0);
            let down = (across * self.composer.art.atlas.aspect(piece.image)).max(64.0);
            let (left, top) = (
                ((piece.right - self.camera.bearing) * self.focal).rem_euclid(across),
                (-piece.up * self.focal).rem_euclid(down),
            );
            for column in -1..=(self.width / across) as i32 + 1 {
                for row in 0..=(self.composer.size()[1] / down) as i32 + 1 {
                    let anchor = [left + column as f32 * across, top + row as f32 * down];
                    self.composer.draw(Piece { right: 0.0, up: 0.0, ..piece }, anchor, across / piece.width, 0, -1.0);
                }
            }
        }
    }
}

impl Art {
    /// The land as `camera` sees it.
    pub fn landscape(&self, view: &View, camera: Camera, size: [u32; 2]) -> Scene {
        let common = record! {
            "time" => f64::from(camera.time),
            "colours" => view.colours.clone(),
            "weather" => roll_of(&view.day.to_le_bytes()),
            "layer" => view.eye.as_ref().map(|eye| eye.layer.clone()),
            "direction" => view.eye.as_ref().map_or(Direction::N, |eye| eye.facing).name(),
        };
        let ([width, height], composer) =
            (size.map(|side| side as f32), Composer::new(self, size, camera.hour, common));
        let mut land = Landscape { composer, camera, width, horizon: HORIZON * height, focal: FOCAL * height };
        land.composer.use_colours(&view.colours, camera.hour);
        land.sky_and_ground();
        view.cells.iter().for_each(|cell| land.cell(cell));
        for sprite in view.sprites.iter().filter(|sprite| !sprite.near) {
            let sight = camera.sight(sprite.x as f32, sprite.y as f32);
            if sight.1 >= NEAREST && land.shows(sight, 1.5) {
                let pieces = land.composer.sprite(sprite, 0, sight.1);
                land.stand(pieces, sight, Some(sight.1 - 0.25));
            }
        }
        land.figures(view);
        land.weather();
        let mut scene = land.composer.finish();
        scene.missing.retain(|_| !view.lacks_mods);
        scene
    }
}
