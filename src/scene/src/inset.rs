//! The pictures that screens hold: the chart, and portraits. Both have a clear ground.

use gloaming_engine::{Chart, Sprite, Value, record};

use crate::{
    Art, Scene,
    compose::{Composer, seed},
};

/// The hour whose light suits vellum.
const PLAIN_DAYLIGHT: f32 = 0.45;

/// The part of a chart that is drawn, in cells, and their size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChartWindow {
    pub left: f32,
    pub top: f32,
    pub cell: f32,
}

impl ChartWindow {
    /// With `rows` of cells from top to bottom, about a point of the map.
    pub fn about([x, y]: [f32; 2], rows: f32, size: [u32; 2]) -> Self {
        let cell = size[1] as f32 / rows;
        Self { left: x + 0.5 - size[0] as f32 / cell / 2.0, top: y + 0.5 - rows / 2.0, cell }
    }

    /// The middle of a cell, in pixels.
    pub fn centre(self, x: i32, y: i32) -> [f32; 2] {
        [(x as f32 + 0.5 - self.left) * self.cell, (y as f32 + 0.5 - self.top) * self.cell]
    }

    /// The cell that a pixel falls in.
    pub fn cell_at(self, [x, y]: [f32; 2]) -> [i32; 2] {
        [self.left + x / self.cell, self.top + y / self.cell].map(|coordinate| coordinate.floor() as i32)
    }
}

impl Art {
    /// The discovered terrain as small pictures, north at the top.
    pub fn chart(&self, chart: &Chart, window: ChartWindow, size: [u32; 2]) -> Scene {
        /// Far enough that patches leave out their small detail.
        const DETAIL: f32 = 4.0;
        let mut composer = Composer::new(self, size, PLAIN_DAYLIGHT, Value::Nil);
        for (x, y, look) in chart.discovered() {
            let centre @ [middle, level] = window.centre(x, y);
            if (0..2).all(|axis| (-2.0 * window.cell..size[axis] as f32 + 2.0 * window.cell).contains(&centre[axis])) {
                let mut pieces = composer.expand(look, seed(x, y, 0), DETAIL, &record! { "terrain" => look.clone() });
                pieces.sort_by(|a, b| b.back.total_cmp(&a.back));
                for piece in pieces.into_iter().filter(|piece| !piece.flat) {
                    composer.draw(
                        piece,
                        [middle, level + window.cell * (0.3 - 0.4 * piece.back)],
                        window.cell * 0.95,
                        0,
                        0.0,
                    );
                }
            }
        }
        composer.finish()
    }

    /// One sprite, as large as it fits.
    pub fn portrait(&self, sprite: &Sprite, size: [u32; 2]) -> Scene {
        let mut composer = Composer::new(self, size, PLAIN_DAYLIGHT, Value::Nil);
        let pieces = composer.sprite(sprite, 0, 1.0);
        composer.fit(pieces)
    }
}
