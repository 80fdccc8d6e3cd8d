//! From a view to a picture: patches turn it into a [`Scene`] of quads, which a renderer draws as given.
//! The two software renderers are here; the GPU's is in the game. See `docs/art.md`.

mod atlas;
mod camera;
mod colours;
mod compose;
mod inset;
mod landscape;
mod patch;
mod software;
mod specimen;

pub use atlas::Atlas;
pub use camera::Camera;
pub use colours::ColourMap;
use gloaming_engine::{Error, File, ModSet, Name, Result};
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
    /// The patches that the view asked for and no mod has.
    pub missing: Vec<Name>,
}

/// The patches, images and colours of a set of mods.
pub struct Art {
    patches: patch::Patches,
    colours: colours::Colours,
    pub atlas: Atlas,
    stamps: Vec<u64>,
}

impl Art {
    /// Changes when a file that `load` reads does.
    pub fn stamps(mods: &ModSet) -> Vec<u64> {
        let mut stamps = mods.stamps(&[("patches", "ron"), ("art", "svg")]);
        stamps.extend(mods.file("colours.ron").map(File::stamp));
        stamps
    }

    /// Whether loading `mods` would give this again.
    pub fn is_of(&self, mods: &ModSet) -> bool {
        self.stamps == Self::stamps(mods)
    }

    pub fn load(mods: &ModSet) -> Result<Self> {
        let (stamps, patches) = (Self::stamps(mods), patch::Patches::load(mods)?);
        let colours =
            colours::Colours::load(mods.file("colours.ron").ok_or_else(|| Error::new("no mod has a colours.ron"))?)?;
        Ok(Self { atlas: Atlas::build(patches.images())?, patches, colours, stamps })
    }
}
