//! Saving, and noticing what others have saved. Neither side's work is lost without a question.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Write,
    path::Path,
    sync::Arc,
};

use atomic_write_file::AtomicWriteFile;
use gloaming_engine::{Error, File, Mod, ModSet, Origin, Result, Sources, fail, stem};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Body, Document, Documents, MANIFEST, Project, check_file_name, put};
use crate::format::{SWATCHES, swatches};

/// What the mod's folder held when it was last looked at.
#[derive(Default)]
pub(super) struct Disk {
    pub documents: Documents,
    hashes: BTreeMap<String, u64>,
    /// The files that were changed both here and outside, and await a choice.
    pub conflicts: BTreeSet<String>,
    beneath_stamps: Option<Vec<u64>>,
    tileset_stamps: Vec<u64>,
    /// Why a mod's folder could not be listed. Its last listing serves meanwhile.
    pub listing_error: Option<Error>,
}

fn is_tileset(path: &str) -> bool {
    path.to_lowercase().ends_with(".tsx")
}

fn failed(path: &Path, error: std::io::Error) -> Error {
    Error::new(format_args!("cannot save: {error}")).at(Origin::file(path.display()))
}

/// The new file, whole but not yet in the old one's place.
fn stage(path: &Path, bytes: &[u8]) -> Result<AtomicWriteFile> {
    let write = || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes).and_then(|()| file.sync_all()).map(|()| file)
    };
    write().map_err(|error| failed(path, error))
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    stage(path, bytes)?.commit().map_err(|error| failed(path, error))
}

/// The changes that are not on disk, in a form that another thread can write out.
pub(crate) struct Unsaved {
    mods: ModSet,
    /// Each path, what it now holds, and the hash of the file that it was changed from.
    changes: Vec<(String, Option<Arc<Document>>, Option<u64>)>,
}

/// One unsaved file, as it is kept against a crash.
#[derive(Serialize, Deserialize)]
struct Kept {
    path: String,
    text: Option<String>,
    changed_from: Option<u64>,
}

impl Unsaved {
    pub fn without_changes(self) -> Self {
        Self { changes: Vec::new(), ..self }
    }

    pub fn only_texts(mut self) -> Self {
        self.changes.retain(|(_, document, _)| document.as_ref().is_none_or(|document| document.body == Body::Text));
        self
    }

    fn bytes(&self, path: &str, document: &Document) -> Result<Vec<u8>> {
        let shown = || Origin::file(super::shown(self.mods.last(), path));
        document.bytes().map(Vec::from).map_err(|error| error.at(shown()))
    }

    /// The mods as they would be once saved.
    pub fn mods(&self) -> Result<ModSet> {
        let mut edited = self.mods.last().clone();
        for (path, document, _) in &self.changes {
            match document {
                Some(document) => edited
                    .files
                    .insert(path, File::in_memory(&super::shown(&edited, path), self.bytes(path, document)?)),
                None => edited.files.remove(path),
            }
        }
        edited.manifest = edited.files.get(MANIFEST).and_then(|file| file.ron().ok()).unwrap_or(edited.manifest);
        Ok(self.mods.clone().with_last(edited))
    }

    /// What [`Project::recover`] takes; `None` if all is saved.
    pub fn for_recovery(&self) -> Result<Option<Vec<u8>>> {
        let kept = |(path, document, changed_from): &(String, Option<Arc<Document>>, _)| {
            let text = document.as_ref().map(|document| document.text()).transpose()?;
            Ok(Kept { path: path.clone(), text, changed_from: *changed_from })
        };
        let all = self.changes.iter().map(kept).collect::<Result<Vec<_>>>()?;
        (!all.is_empty()).then(|| serde_json::to_vec(&all).map_err(Error::new)).transpose()
    }
}

impl Project {
    pub(super) fn dirty_paths(&self) -> impl Iterator<Item = &String> {
        let paths = BTreeSet::from_iter(self.documents.keys().chain(self.disk.documents.keys()));
        paths.into_iter().filter(|path| self.documents.get(*path) != self.disk.documents.get(*path))
    }

    pub(crate) fn unsaved(&self) -> Unsaved {
        let change =
            |path: &String| (path.clone(), self.documents.get(path).cloned(), self.disk.hashes.get(path).copied());
        Unsaved { mods: self.mods.clone(), changes: self.dirty_paths().map(change).collect() }
    }

    /// Takes up what has changed on disk. A file that has unsaved changes too becomes one of `conflicts`.
    pub fn check_disk(&mut self) -> Result<()> {
        let is_gone = |each: &Mod| each.folder.as_ref().is_some_and(|folder| !folder.exists());
        if is_gone(self.edited()) {
            // What the editor holds may be the only copy.
            self.disk = Disk::default();
        } else {
            let failure = &mut self.disk.listing_error;
            *failure = None;
            self.mods = self.mods.map(|each| {
                let listed = each.files.listed_again().map_err(|error| *failure = Some(error));
                let each = each.clone().with_files(listed.unwrap_or_else(|()| each.files.clone()));
                // A broken manifest is reported with the other unreadable files.
                Mod::from_files(each.files.clone()).map_or(each.clone(), |read| each.with_manifest(read.manifest))
            });
            self.read_files()?;
        }
        self.derive_all(true);
        self.derive();
        Ok(())
    }

    pub(super) fn read_files(&mut self) -> Result<()> {
        let mods = self.mods.clone();
        let beneath = Vec::from_iter(mods.iter().take(mods.iter().count() - 1));
        let stamps = beneath
            .iter()
            .flat_map(|each| each.files.iter())
            .filter(|(path, _)| Document::is_kept(path) || is_tileset(path));
        let stamps = Some(stamps.map(|(_, file)| file.stamp()).collect());
        if std::mem::replace(&mut self.disk.beneath_stamps, stamps) != self.disk.beneath_stamps {
            (self.beneath, self.beneath_errors) = Sources::read(&beneath, |_| true);
        }
        let files = &mods.last().files;
        let stamps = files.iter().filter(|(path, _)| is_tileset(path)).map(|(_, file)| file.stamp()).collect();
        let has_new_tilesets = std::mem::replace(&mut self.disk.tileset_stamps, stamps) != self.disk.tileset_stamps;
        let listed = files.iter().map(|(path, _)| path.to_owned()).filter(|path| Document::is_kept(path));
        for path in BTreeSet::from_iter(listed.chain(self.disk.hashes.keys().cloned())) {
            let bytes = files.get(&path).map(File::bytes).transpose()?;
            let hash = bytes.as_deref().map(xxh3_64);
            let is_same = hash == self.disk.hashes.get(&path).copied();
            // A map's tiles mean what its tilesets say.
            if is_same && !(has_new_tilesets && stem(&path, "maps", "tmx").is_some()) {
                continue;
            }
            let theirs = bytes.as_deref().map(|bytes| self.read(&path, bytes));
            let ours = self.documents.get(&path);
            if ours == self.disk.documents.get(&path) || ours.and_then(|ours| ours.bytes().ok()) == bytes {
                self.adopt(&path, theirs.clone());
                self.disk.conflicts.remove(&path);
            } else {
                self.disk.conflicts.insert(path.clone());
            }
            self.note_on_disk(&path, theirs, hash);
        }
        Ok(())
    }

    fn note_on_disk(&mut self, path: &str, document: Option<Arc<Document>>, hash: Option<u64>) {
        put(&mut self.disk.documents, path, document);
        match hash {
            Some(hash) => self.disk.hashes.insert(path.into(), hash),
            None => self.disk.hashes.remove(path),
        };
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &str> {
        self.disk.conflicts.iter().map(String::as_str)
    }

    /// The editor's version stays, and the next save replaces the one on disk.
    pub fn keep_ours(&mut self, path: &str) {
        self.disk.conflicts.remove(path);
    }

    /// Takes the version on disk, as a step that can be undone.
    pub fn take_theirs(&mut self, path: &str) {
        self.disk.conflicts.remove(path);
        self.end_gesture();
        let before = self.documents.clone();
        put(&mut self.documents, path, self.disk.documents.get(path).cloned());
        self.history.record(format!("reloading {path}"), before);
        self.end_gesture();
        self.derive();
    }

    /// Takes up work that a crash left unsaved, as a step that can be undone.
    pub(crate) fn recover(&mut self, kept: &[u8]) -> Result<()> {
        let all: Vec<Kept> = serde_json::from_slice(kept).map_err(Error::new)?;
        let recovered = self.change("recovery".into(), |project| {
            for Kept { path, text, changed_from } in all {
                match text {
                    Some(text) => project.write_text(&path, &text)?,
                    None => drop(project.documents.remove(&path)),
                }
                if changed_from != project.disk.hashes.get(&path).copied() {
                    project.disk.conflicts.insert(path);
                }
            }
            Ok(())
        });
        self.end_gesture();
        recovered
    }

    /// Writes the files that have changed. None is replaced until all have been written in full.
    pub fn save(&mut self) -> Result<()> {
        let Some(folder) = self.folder().map(Path::to_owned) else { fail!("the mod has no folder yet") };
        self.end_gesture();
        self.check_disk()?;
        if let Some(path) = self.conflicts().next() {
            fail!("{path} was changed outside the editor too; choose which to keep");
        }
        self.write_to(&folder, self.unsaved())
    }

    /// The first save of a mod that has no folder. `folder` must be new or empty.
    pub fn save_as(&mut self, name: &str, folder: &Path) -> Result<()> {
        check_file_name(name)?;
        if self.mods.iter().rev().skip(1).any(|each| each.manifest.name == name) {
            fail!("It builds on `{name}`, so it needs another name.");
        }
        if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            fail!("{} is there already; choose another name.", folder.display());
        }
        self.end_gesture();
        self.set_in_manifest("name", name.into())?;
        // Undo must not take the mod's name back, now that it is its folder's too.
        self.history.rebase(MANIFEST, self.documents.get(MANIFEST), &self.documents);
        let changes =
            self.documents.iter().map(|(path, document)| (path.clone(), Some(document.clone()), None)).collect();
        self.write_to(folder, Unsaved { mods: self.mods.clone(), changes })
    }

    fn write_to(&mut self, folder: &Path, unsaved: Unsaved) -> Result<()> {
        let (mut staged, mut images) = (Vec::new(), BTreeSet::new());
        for (path, document, was) in &unsaved.changes {
            let bytes = document.as_ref().map(|document| unsaved.bytes(path, document)).transpose()?;
            let (hash, target) = (bytes.as_deref().map(xxh3_64), folder.join(path));
            if was.is_none() && document.is_some() && target.exists() {
                fail!("{} has been made outside the editor, and is not replaced", target.display());
            }
            let is_map = stem(path, "maps", "tmx").is_some();
            if is_map && bytes.as_ref().is_some_and(|bytes| String::from_utf8_lossy(bytes).contains(SWATCHES)) {
                images.insert(target.with_file_name(SWATCHES));
            }
            let file = bytes.filter(|_| hash != *was).map(|bytes| stage(&target, &bytes)).transpose()?;
            staged.push((path, document.clone(), hash, file));
        }
        images.iter().filter(|image| !image.exists()).try_for_each(|image| write_atomically(image, &swatches()))?;
        for (path, document, hash, file) in staged {
            let target = folder.join(path);
            let done = if document.is_none() {
                std::fs::remove_file(&target)
            } else {
                file.map_or(Ok(()), AtomicWriteFile::commit)
            };
            done.map_err(|error| failed(&target, error))?;
            self.note_on_disk(path, document, hash);
        }
        if self.folder().is_none() {
            self.mods = self.mods.clone().with_last(Mod::open(folder)?);
        }
        self.check_disk()
    }
}
