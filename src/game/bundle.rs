//! The mods that ship inside the program, and those that the player has installed.

use std::path::{Path, PathBuf};

use gloaming_engine::{Catalog, Error, Files, Mod, Result};
use include_dir::{Dir, include_dir};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static MODS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");

/// The core, with its art and screens, and the bundled scenarios and mods.
pub fn catalog() -> Result<Catalog> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut core = gloaming_logics::core()?;
    core.files = core.files.mount("", Files::embedded(&ASSETS, "assets", &checkout.join("assets"))?);
    let mut catalog = Catalog::new(vec![core]);
    for dir in MODS.dirs() {
        let shown = Path::new("mods").join(dir.path());
        catalog.add(Mod::from_files(Files::embedded(dir, &shown.display().to_string(), &checkout.join(&shown))?)?);
    }
    Ok(catalog)
}

/// Adds the mods in the player's own folder. One that cannot be opened is left out, and its error returned.
pub fn add_installed(catalog: &mut Catalog) -> Vec<Error> {
    let mut folders: Vec<_> = user_files("mods").filter(|path| path.join("mod.ron").exists()).collect();
    folders.sort();
    folders.iter().filter_map(|folder| Mod::open(folder).map(|opened| catalog.add(opened)).err()).collect()
}

/// A folder among the player's own data, which may not exist yet.
pub fn user_folder(name: &str) -> Result<PathBuf> {
    let home =
        directories::ProjectDirs::from("", "", "gloaming").ok_or_else(|| Error::new("there is no home folder"))?;
    Ok(home.data_dir().join(name))
}

/// What is in one of those folders, in no order.
pub fn user_files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = user_folder(folder).ok().and_then(|folder| folder.read_dir().ok());
    entries.into_iter().flatten().flatten().map(|entry| entry.path())
}
