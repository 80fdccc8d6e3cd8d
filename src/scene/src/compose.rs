//! Turns patches into quads. `landscape` and `inset` say where they go.

use gloaming_engine::{Sprite, Value};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Art, Quad, Rect, Scene, corners, patch::Piece};

pub(crate) fn seed(x: i32, y: i32, salt: i64) -> u64 {
    xxh3_64([i64::from(x), y.into(), salt].map(i64::to_le_bytes).as_flattened())
}

/// A number from 0 to 1 that depends on nothing but `bytes`.
pub(crate) fn roll_of(bytes: &[u8]) -> Value {
    ((xxh3_64(bytes) >> 11) as f64 / (1u64 << 53) as f64).into()
}

pub(crate) struct Composer<'a> {
    pub art: &'a Art,
    pub scene: Scene,
    /// The variables that every patch in this scene has.
    common: Value,
}

impl<'a> Composer<'a> {
    pub fn new(art: &'a Art, size: [u32; 2], hour: f32, common: Value) -> Self {
        let scene =
            Scene { size, quads: Vec::new(), colours: art.colours[0].at(hour), moves: false, missing: Vec::new() };
        Self { art, scene, common: common.with("hour", f64::from(hour)) }
    }

    /// Draws by `colours/NAME.ron`.
    pub fn use_colours(&mut self, name: &str, hour: f32) {
        match self.art.colours.get(name) {
            _ if name.is_empty() => {}
            Some(colours) => self.scene.colours = colours.at(hour),
            None => self.scene.missing.push(format!("the file colours/{name}.ron").into()),
        }
    }

    pub fn size(&self) -> [f32; 2] {
        self.scene.size.map(|side| side as f32)
    }

    pub fn expand(&mut self, look: &str, seed: u64, distance: f32, variables: &Value) -> Vec<Piece> {
        let variable = |name: &str| match (name, self.common.entry(name)) {
            ("distance", _) => f64::from(distance).into(),
            (_, Value::Nil) => variables.entry(name).clone(),
            (_, value) => value.clone(),
        };
        let Some((pieces, moves)) = self.art.patches.expand(look, seed, &variable) else {
            let lacked = format!("the patch `{look}`").into();
            if !look.is_empty() && !self.scene.missing.contains(&lacked) {
                self.scene.missing.push(lacked);
            }
            return Vec::new();
        };
        self.scene.moves |= moves;
        pieces
    }

    /// One with a name of its own looks the same wherever it stands.
    pub fn sprite(&mut self, sprite: &Sprite, salt: i64, distance: f32) -> Vec<Piece> {
        let dice =
            if sprite.name.is_empty() { seed(sprite.x, sprite.y, salt) } else { xxh3_64(sprite.name.as_bytes()) };
        self.expand(&sprite.look, dice, distance, &sprite.fields)
    }

    pub fn bounds(&self, piece: Piece, [x, y]: [f32; 2], unit: f32) -> Rect {
        let (middle, bottom, width) = (x + piece.right * unit, y - piece.up * unit, piece.width * unit);
        [middle - width / 2.0, bottom - width * self.art.atlas.aspect(piece.image), middle + width / 2.0, bottom]
    }

    /// Draws a piece upright from an anchor, at `unit` pixels a cell.
    pub fn draw(&mut self, piece: Piece, anchor: [f32; 2], unit: f32, row: u32, depth: f32) {
        let mut target = self.bounds(piece, anchor, unit);
        let (source, outline) = self.art.atlas.source(piece.image, target[2] - target[0]);
        if piece.mirrored {
            target.swap(0, 2);
        }
        self.push(Quad { corners: corners(target), source, row, blend: piece.blend, depth, outline });
    }

    /// Leaves out a quad that is wholly outside the picture.
    pub fn push(&mut self, quad: Quad) {
        let shows = |axis: usize| {
            quad.corners.iter().any(|corner| corner[axis] > 0.0)
                && quad.corners.iter().any(|corner| corner[axis] < self.size()[axis])
        };
        if shows(0) && shows(1) && quad.corners.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
            self.scene.quads.push(quad);
        }
    }

    /// The pieces alone, as large as they fit.
    pub fn fit(mut self, pieces: Vec<Piece>) -> Scene {
        let bounds = pieces.iter().map(|&piece| self.bounds(piece, [0.0; 2], 1.0));
        let whole = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        if let (Some([left, top, right, bottom]), [width, height]) = (whole, self.size()) {
            let unit = (width / (right - left)).min(height / (bottom - top));
            let anchor = [(width - (left + right) * unit) / 2.0, height - bottom * unit];
            pieces.into_iter().for_each(|piece| self.draw(piece, anchor, unit, 0, piece.back));
        }
        self.finish()
    }

    pub fn finish(mut self) -> Scene {
        self.scene.quads.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        self.scene
    }
}
