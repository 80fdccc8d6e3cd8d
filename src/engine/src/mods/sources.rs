//! The objects and maps that mods' files describe, read but not yet built, and what can be wrong with them.

use std::sync::Arc;

use super::tmx::MAX_TILES;
use crate::{Error, File, Mod, ModSet, Name, Names, Result, Tiles, Value};

/// An objects file's entries by id. One that is nil removes an earlier mod's object.
pub type Entries = Arc<Vec<Arc<(Name, Value)>>>;

/// What one file says.
#[derive(Clone)]
pub struct Source<T> {
    pub mod_name: Name,
    pub file: File,
    pub contents: T,
}

/// In load order.
#[derive(Clone, Default)]
pub struct Sources {
    pub objects: Vec<Source<Entries>>,
    /// By layer.
    pub maps: Names<Vec<Source<Tiles>>>,
}

impl File {
    pub fn entries(&self) -> Result<Entries> {
        let all: Value = self.ron()?;
        match all.as_entries() {
            Some(entries) => Ok(Arc::new(entries.iter().cloned().map(Arc::new).collect())),
            None => Err(all.is_not(r#"objects by id, as in { "gate": (name: "Gate") }"#).at(self.locate(&[]))),
        }
    }
}

impl Sources {
    /// `read` for all of a game.
    pub fn of(mods: &ModSet) -> (Self, Vec<Error>) {
        Self::read(&Vec::from_iter(mods.iter()), |_| true)
    }

    /// Reads all but the layers that are not `wanted`. A file that cannot be read is left out, and its error returned.
    pub fn read(mods: &[&Mod], wanted: impl Fn(&str) -> bool) -> (Self, Vec<Error>) {
        let (mut sources, mut errors) = (Self::default(), Vec::new());
        let mut maps: Names<Vec<(&Mod, &File)>> = Names::default();
        for each in mods {
            for (_, file) in each.files.of_kind("objects", "ron") {
                let read = file.entries().map_err(|error| errors.push(error));
                sources.objects.extend(read.map(|entries| Source::new(each, file, entries)));
            }
            for (layer, file) in each.files.of_kind("maps", "tmx").filter(|(layer, _)| wanted(layer)) {
                maps.entry(layer.into()).or_default().push((each, file));
            }
        }
        let mut tiles_left = MAX_TILES;
        for (layer, mut files) in maps {
            let mut stack: Vec<Source<Tiles>> = Vec::new();
            // What a whole map replaces need not be read.
            while let Some((each, file)) = files.pop_if(|_| stack.first().is_none_or(|top| top.contents.is_overlay)) {
                match Tiles::read(&each.files, &layer, file, tiles_left) {
                    Ok(tiles) => {
                        tiles_left -= i64::from(tiles.columns * tiles.rows) * tiles.sheets.len().max(1) as i64;
                        stack.insert(0, Source::new(each, file, tiles));
                    }
                    Err(error) => errors.push(error),
                }
            }
            sources.maps.extend((!stack.is_empty()).then_some((layer, stack)));
        }
        (sources, errors)
    }

    /// A layer as all its files leave it.
    pub fn tiles(&self, layer: &str) -> Option<Tiles> {
        Some(self.maps.get(layer)?.iter().fold(Tiles::default(), |tiles, later| tiles.under(&later.contents)))
    }
}

impl<T> Source<T> {
    pub fn new(of: &Mod, file: &File, contents: T) -> Self {
        Self { mod_name: of.manifest.name.clone(), file: file.clone(), contents }
    }
}

/// Where in a file a problem lies.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    /// An object's id, and the keys that lead to the value.
    Entry(Name, Vec<Name>),
    /// A layer, and a class of tile on it.
    Class(Name, Name),
}

/// Something that a file says and the world cannot hold. The rest is built without it.
#[derive(Clone)]
pub struct Problem {
    pub mod_name: Name,
    pub file: File,
    pub spot: Spot,
    pub error: Error,
}

impl Problem {
    /// The error with its line, which takes another reading of the file.
    pub fn located(self) -> Error {
        match &self.spot {
            Spot::Entry(id, path) => {
                let keys = Vec::from_iter([id].into_iter().chain(path).map(Name::as_str));
                let origin = self.file.locate_word(&keys, self.error.stranger().map_or("", Name::as_str));
                self.error.about(format_args!("object `{id}`")).at(origin)
            }
            Spot::Class(_, class) => self.error.at(self.file.locate_text(&format!(r#"="{class}""#))),
        }
    }
}
