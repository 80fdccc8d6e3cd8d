//! From a view to a picture: patches turn it into a [`Scene`] of quads, which a renderer draws as given.
//! The software renderer is here; the GPU's is in the game. See `docs/art.md`.

mod atlas;
mod colours;
mod compose;
mod patch;
mod software;

pub use atlas::Atlas;
pub use colours::ColourMap;
pub use compose::{Camera, ChartWindow};
use gloaming_engine::{Error, ModSet, Name, Result};
pub use software::render;

/// Left, top, right and bottom, in pixels.
pub type Rect = [f32; 4];

/// One image, stretched over a rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Quad {
    pub target: Rect,
    /// In the atlas. Left is beyond right if it is mirrored.
    pub source: Rect,
    /// The row of the colour map that turns its tones into colours.
    pub row: u32,
    /// In cells from the eye.
    pub depth: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub size: [u32; 2],
    /// Far to near.
    pub quads: Vec<Quad>,
    pub colours: ColourMap,
    /// The patches that the view asked for and no mod has.
    pub missing: Vec<Name>,
}

/// The patches, images and colours of a set of mods.
pub struct Art {
    patches: patch::Patches,
    colours: colours::Colours,
    pub atlas: Atlas,
}

impl Art {
    /// Names the files that `load` would read, so that a caller can tell whether it need load again.
    pub fn sources(mods: &ModSet) -> Vec<String> {
        let files = mods.of_kind("patches", "ron").chain(mods.of_kind("art", "svg")).map(|(_, file)| file);
        files.chain(mods.file("colours.ron")).map(|file| file.shown.clone()).collect()
    }

    pub fn load(mods: &ModSet) -> Result<Self> {
        let patches = patch::Patches::load(mods)?;
        let colours =
            colours::Colours::load(mods.file("colours.ron").ok_or_else(|| Error::new("no mod has a colours.ron"))?)?;
        Ok(Self { atlas: Atlas::build(patches.images())?, patches, colours })
    }
}
