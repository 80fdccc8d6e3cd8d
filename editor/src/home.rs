//! What the editor keeps among the user's data: which mods are his, its layout, and unsaved work.

use std::path::{Path, PathBuf};

use gloaming_engine::{Error, File, ModSet, Result};
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Project, project::write_atomically};

/// The folders that the user has made or named, and so may be written to.
const MINE: &str = "mine.ron";

/// The folder of the user's data.
#[derive(Clone)]
pub struct Home(pub PathBuf);

/// Whether to write to the last mod's own files, or keep the changes in a new one.
#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Mine,
    Theirs,
    /// His if it was ever `Mine`.
    Unsaid,
}

fn is_writable(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|data| !data.permissions().readonly())
}

impl Home {
    /// `None` if the file is missing or damaged: it holds nothing that cannot be chosen again.
    pub(crate) fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        File::on_disk(&self.0.join("editor").join(name)).ron().ok()
    }

    pub(crate) fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        write_atomically(&self.0.join("editor").join(name), ron::to_string(value).map_err(Error::new)?.as_bytes())
    }

    pub(crate) fn claim(&self, folder: &Path) -> Result<()> {
        let mut mine: Vec<PathBuf> = self.read(MINE).unwrap_or_default();
        if self.is_mine(folder) {
            return Ok(());
        }
        mine.extend(folder.canonicalize());
        self.write(MINE, &mine)
    }

    fn is_mine(&self, folder: &Path) -> bool {
        folder.canonicalize().is_ok_and(|folder| self.read::<Vec<PathBuf>>(MINE).unwrap_or_default().contains(&folder))
    }

    pub fn project(&self, mods: ModSet, whose: Whose) -> Result<Project> {
        match (mods.last().folder.clone().filter(|folder| folder.is_dir() && is_writable(folder)), whose) {
            (Some(folder), Whose::Mine) => self.claim(&folder).and_then(|()| Project::in_place(mods)),
            (Some(folder), Whose::Unsaid) if self.is_mine(&folder) => Project::in_place(mods),
            _ => Project::over(mods),
        }
    }

    /// Where a new mod will be found by name, and will find those that it depends on.
    pub(crate) fn folder_for(&self, mods: &ModSet) -> PathBuf {
        let installed = self.0.join("mods");
        let homes = mods.iter().rev().filter_map(|each| each.folder.as_ref()?.parent());
        homes.map(Path::to_owned).find(|home| *home != installed && is_writable(home)).unwrap_or(installed)
    }

    pub(crate) fn recovery_file(&self, project: &Project) -> PathBuf {
        let known_by =
            |each: &gloaming_engine::Mod| match each.folder.as_ref().and_then(|folder| folder.canonicalize().ok()) {
                Some(folder) => folder.display().to_string(),
                None => each.manifest.name.to_string(),
            };
        let mods = project.saved_mods();
        let key = if project.folder().is_some() {
            known_by(mods.last())
        } else {
            Vec::from_iter(mods.iter().map(known_by)).join("\n")
        };
        self.0.join("editor").join(format!("unsaved-{:016x}.json", xxh3_64(key.as_bytes())))
    }
}
