//! Loads the patches, images and colours of a set of mods, and loads again whichever of them change.

use gloaming_engine::{Error, File, Findings, Mod, ModSet, Name, Names, Result};
use rayon::prelude::*;

use crate::{Atlas, colours::Colours, drawing::Drawing, patch::Patches};

#[derive(Clone)]
pub struct Art {
    pub(crate) patches: Patches,
    /// By name. That of `colours.ron` is empty.
    pub(crate) colours: Names<Colours>,
    pub atlas: Atlas,
    stamps: Vec<u64>,
}

/// All but the images.
fn read(mods: &ModSet, findings: &mut Findings) -> (Patches, Names<Colours>) {
    let usual = findings.check(mods.file("colours.ron").ok_or_else(|| Error::new("no mod has a colours.ron")));
    let files = usual.map(|file| ("", file)).into_iter().chain(mods.of_kind("colours", "ron"));
    let colours = files.filter_map(|(name, file)| Some((name.into(), findings.check(Colours::load(file))?))).collect();
    (Patches::load(mods, findings), colours)
}

impl Art {
    /// Changes when a file that `load` reads does.
    pub fn stamps(mods: &ModSet) -> Vec<u64> {
        let mut stamps = mods.stamps(&[("patches", "ron"), ("art", "svg"), ("colours", "ron")]);
        stamps.extend(mods.file("colours.ron").map(File::stamp));
        stamps
    }

    /// Whether loading `mods` would give this again.
    pub fn is_of(&self, mods: &ModSet) -> bool {
        self.stamps == Self::stamps(mods)
    }

    pub fn load(mods: &ModSet) -> Result<Self> {
        let (patches, colours, stamps) = Default::default();
        let mut art = Self { patches, colours, atlas: Atlas::new(), stamps };
        art.reload(mods).map(|()| art)
    }

    /// Becomes the art of `mods`, drawing only the images that differ. After an error it is as it was.
    pub fn reload(&mut self, mods: &ModSet) -> Result<()> {
        let stamps = Self::stamps(mods);
        let (patches, colours) = Findings::strictly(|findings| Ok(read(mods, findings)))?;
        self.atlas.update(&patches.images())?;
        (self.patches, self.colours, self.stamps) = (patches, colours, stamps);
        Ok(())
    }

    /// Finds all that is wrong with the patches and colours, and with `subject`'s images, drawing nothing.
    /// Returns the patches' names.
    pub fn check(mods: &ModSet, subject: &Mod, findings: &mut Findings) -> Vec<Name> {
        let (patches, _) = read(mods, findings);
        let images = Vec::from_iter(subject.files.of_kind("art", "svg"));
        let errors: Vec<_> = images.par_iter().filter_map(|(_, file)| Drawing::read(file, 1.0).err()).collect();
        errors.into_iter().for_each(|error| findings.add(error));
        if subject.files.of_kind("patches", "ron").next().is_some() || !images.is_empty() {
            findings.check(Atlas::check(&patches.images()));
        }
        patches.names().cloned().collect()
    }
}
