//! Turns The Midnight Engine's scenario data into an ordinary mod. See `docs/importing.md`.

mod cast;
mod land;
mod output;
mod source;
mod story;
mod table;
mod things;

use std::path::Path;

use gloaming_engine::{Error, Game, Origin, Result, Setup};
use output::Output;
use source::Source;

/// Reads the tables and the map in `dir`, and makes the mod in `out`, which must be new or empty.
/// Nothing appears there unless the whole mod has been written and loads.
pub fn import_tme(dir: &Path, out: &Path) -> Result<()> {
    let failed = |error: &dyn std::fmt::Display| Error::new(error).at(Origin::file(out.display()));
    if out.exists() && out.read_dir().map_err(|error| failed(&error))?.next().is_some() {
        return Err(failed(&"the folder is not empty; name a new one, so that nothing is overwritten"));
    }
    let source = Source::read(dir)?;
    let mut output = Output::default();
    land::convert(&source, &mut output)?;
    cast::convert(&source, &mut output)?;
    things::convert(&source, &mut output)?;
    story::convert(&source, &mut output)?;

    let out = std::path::absolute(out).map_err(|error| failed(&error))?;
    let parent = out.parent().ok_or_else(|| failed(&"name a folder to make"))?;
    let stage = || {
        std::fs::create_dir_all(parent)?;
        let staging = tempfile::Builder::new().prefix(".import-").tempdir_in(parent)?;
        output.write(&staging.path().join("mod")).map(|()| staging)
    };
    let staging = stage().map_err(|error| failed(&error))?;
    let staged = staging.path().join("mod");
    let mods = crate::catalog()?.resolve(&staged.to_string_lossy(), &[] as &[&str]);
    let loaded = mods.and_then(|mods| Game::new(mods, &Setup::default()));
    loaded.map_err(|error| {
        Error::new(error.cause()).about("the data does not make a playable scenario").at(Origin::file(dir.display()))
    })?;
    std::fs::rename(staged, &out).map_err(|error| failed(&error))
}
