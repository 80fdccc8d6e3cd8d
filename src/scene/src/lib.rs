//! From a view to a picture: patches turn it into a [`Scene`] of quads, which a renderer draws as given.
//! The two software renderers are here; the GPU's is in the game. See `docs/art.md`.

mod art;
mod atlas;
mod camera;
mod colours;
mod compose;
mod drawing;
mod inset;
mod landscape;
mod patch;
mod software;
mod specimen;
mod svg_limits;

pub use art::Art;
pub use atlas::Atlas;
pub use camera::Camera;
pub use colours::ColourMap;
use gloaming_engine::Name;
pub use inset::ChartWindow;
use serde::Deserialize;
pub use software::{Palette, render, render_in_palette};
pub use specimen::Variable;

/// Left, top, right and bottom, in pixels.
pub type Rect = [f32; 4];

/// A rectangle's corners in the order of a quad's: top left, bottom left, bottom right, top right.
pub fn corners([left, top, right, bottom]: Rect) -> [[f32; 2]; 4] {
    [[left, top], [left, bottom], [right, bottom], [right, top]]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Blend {
    /// It covers what is behind it.
    #[default]
    Alpha,
    /// It adds its light to what is behind it.
    Add,
}

/// One image, stretched over two triangles that share the first and third corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Quad {
    /// Where the `corners` of `source` go.
    pub corners: [[f32; 2]; 4],
    /// In the atlas.
    pub source: Rect,
    /// The row of the colour map that turns its tones into colours.
    pub row: u32,
    pub blend: Blend,
    /// In cells from the eye.
    pub depth: f32,
    /// Where the atlas keeps the outline of this image.
    pub(crate) outline: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub size: [u32; 2],
    /// Far to near.
    pub quads: Vec<Quad>,
    pub colours: ColourMap,
    /// Whether it would differ at another time.
    pub moves: bool,
    /// What the view asked for and no mod has, as "the patch `gate`".
    pub missing: Vec<Name>,
}
