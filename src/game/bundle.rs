//! The mods that ship inside the program, and those that the player has installed.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use gloaming_engine::{Catalog, Error, Files, Mod, Origin, Result};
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

/// Adds the mods in the player's own folder as they are now, and of two with one name, the later version.
/// One that cannot be opened is left out, and its error returned.
pub fn add_installed(catalog: &mut Catalog) -> Vec<Error> {
    let mut paths = Vec::from_iter(user_files("mods").filter(|path| Mod::is_at(path)));
    paths.sort();
    let mut errors = Vec::new();
    let mut found =
        Vec::from_iter(paths.iter().filter_map(|path| Mod::open(path).map_err(|error| errors.push(error)).ok()));
    found.sort_by(|a, b| a.manifest.version.cmp(&b.manifest.version));
    catalog.forget_missing();
    found.into_iter().for_each(|each| catalog.add(each));
    errors
}

/// Writes a whole file or none of it, and makes its folder if need be.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(contents.as_ref())?;
        file.commit()
    };
    write().map_err(|error| Error::new(format_args!("cannot write it: {error}")).at(Origin::file(path.display())))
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
