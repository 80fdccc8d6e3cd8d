//! The mod that is being edited: its files, and the world that they and the mods beneath describe.

mod disk;
mod document;
mod entries;
mod fields;
mod history;
mod maps;
mod mending;

use std::{collections::BTreeMap, path::Path, rc::Rc, sync::Arc};

pub(crate) use disk::{Unsaved, write_atomically};
use document::Body;
pub(crate) use document::{Document, Documents};
use gloaming_engine::{
    Draft, Error, File, Files, Mod, ModSet, Name, Names, Registry, Result, Source, Sources, Value, fail, record, stem,
};
pub(crate) use mending::Dependants;

use crate::{
    Edit,
    edit::Subject,
    format::{Form, print, rewrite},
};

const MANIFEST: &str = "mod.ron";

pub struct Project {
    /// As they are on disk. The last is the one that is edited.
    mods: ModSet,
    beneath: Sources,
    documents: Documents,
    disk: disk::Disk,
    history: history::History,
    draft: Draft,
    /// What `draft` was last derived from.
    derived: Documents,
    lua_stamps: Vec<u64>,
    /// Why the Logics are not those that the files now declare.
    lua_error: Option<Error>,
    beneath_errors: Vec<Error>,
    is_dirty: bool,
    /// Grows whenever the world changes, and whenever its objects do.
    revisions: [u64; 2],
}

/// A name that is safe for a mod, a layer or a Logic, as each is also a file's.
pub(crate) fn check_file_name(name: &str) -> Result<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        fail!("A name needs letters, digits, `-` or `_`, and nothing else.");
    }
    Ok(())
}

fn put(documents: &mut Documents, path: &str, document: Option<Arc<Document>>) {
    match document {
        Some(document) => documents.insert(path.into(), document),
        None => documents.remove(path),
    };
}

/// The Logics that can be loaded, once the files that stand in the way are left out.
fn sound_logics(mods: &ModSet) -> Result<Registry> {
    Registry::load(mods).or_else(|error| {
        let (culprit, mut found) = (error.origin().map(|origin| &origin.file), false);
        let rest = mods.map(|each| {
            let mut rest = each.clone();
            for (path, _) in each.files.iter().filter(|(_, file)| Some(&file.shown) == culprit) {
                rest.files.remove(path);
                found = true;
            }
            rest
        });
        if found { sound_logics(&rest) } else { Err(error) }
    })
}

impl Project {
    /// Edits the last of `mods`, in its own files.
    pub fn in_place(mods: ModSet) -> Result<Self> {
        let mods = mods.listed_again();
        let (registry, lua_error) = match Registry::load(&mods) {
            Ok(registry) => (registry, None),
            Err(error) => (sound_logics(&mods)?, Some(error)),
        };
        let mut project = Self {
            draft: Draft::new(registry.into(), Sources::default()),
            lua_stamps: mods.lua_stamps(),
            lua_error,
            mods,
            beneath: Sources::default(),
            documents: Documents::new(),
            disk: disk::Disk::default(),
            history: history::History::default(),
            derived: Documents::new(),
            beneath_errors: Vec::new(),
            is_dirty: false,
            revisions: [0; 2],
        };
        project.read_files()?;
        project.derive();
        // With no earlier world to keep, what can be read is shown.
        project.draft.update(project.sources());
        Ok(project)
    }

    /// Edits a new mod, with no folder yet, that holds only what differs from `mods`.
    pub fn over(mods: ModSet) -> Result<Self> {
        let scenario = &mods.scenario().manifest;
        let names = mods.iter().map(|each| each.manifest.name.clone()).filter(|name| !mods.is_base(name));
        let manifest = record! {
            "name" => format!("my-{}", scenario.name),
            "version" => "1.0.0",
            "title" => format!("{}, changed", scenario.title()),
            "depends" => Value::list(names),
            "scenario" => true,
        };
        Self::in_place(mods.followed_by(unsaved_mod(&manifest)?))
    }

    /// A scenario with no folder yet, on the `base` mods. It has no map until it is given a layer.
    pub fn from_scratch(base: ModSet, name: &str, title: &str) -> Result<Self> {
        check_file_name(name)?;
        let manifest = record! { "name" => name, "version" => "1.0.0", "title" => title, "scenario" => true };
        Self::in_place(base.followed_by(unsaved_mod(&manifest)?))
    }

    /// The world as the files describe it. While one of them cannot be read, it is the last that could.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// The edited mod, as it was last saved.
    pub fn edited(&self) -> &Mod {
        self.mods.last()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.edited().folder.as_deref()
    }

    pub fn saved_mods(&self) -> &ModSet {
        &self.mods
    }

    pub fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    pub(crate) fn revisions(&self) -> [u64; 2] {
        self.revisions
    }

    pub(crate) fn lua_stamps(&self) -> &[u64] {
        &self.lua_stamps
    }

    /// The files that cannot be read, or whose Logics cannot be loaded.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.lua_error
            .iter()
            .chain(&self.disk.listing_error)
            .chain(&self.beneath_errors)
            .chain(self.unreadable().map(|(_, error)| error))
    }

    fn unreadable(&self) -> impl Iterator<Item = (&String, &Error)> {
        self.documents.iter().filter_map(|(path, document)| match &document.body {
            Body::Unreadable(error) => Some((path, error)),
            _ => None,
        })
    }

    /// Why the world cannot follow the files, if it cannot.
    fn holding_up(&self) -> Option<&Error> {
        self.unreadable().find(|(path, _)| *path != MANIFEST).map(|(_, error)| error).or(self.beneath_errors.first())
    }

    /// The edited mod's files that can be shown as text.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.documents.keys().map(String::as_str)
    }

    pub fn text(&self, path: &str) -> Result<String> {
        self.documents.get(path).ok_or_else(|| Error::new(format!("there is no {path}")))?.text()
    }

    /// `mod.ron` as it now stands.
    pub fn manifest(&self) -> Result<Value> {
        File::in_memory(&self.shown(MANIFEST), self.text(MANIFEST)?).ron()
    }

    /// What errors call one of the edited mod's files.
    pub(crate) fn shown(&self, path: &str) -> String {
        shown(self.edited(), path)
    }

    /// Makes the whole of an edit, or none of it. Returns the ids of the objects that it made or renamed.
    pub fn apply(&mut self, edit: Edit) -> Result<Vec<Name>> {
        if let Some(error) =
            self.holding_up().filter(|_| !matches!(edit, Edit::Source(crate::SourceEdit::Write { .. })))
        {
            fail!("{} cannot be read; mend it first", error.origin().map_or("A file", |origin| &origin.file));
        }
        self.change(edit.label(), |project| project.make(edit))
    }

    fn change<T>(&mut self, label: String, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.documents.clone();
        let result = work(self);
        if result.is_err() {
            self.documents = before;
        } else if self.documents != before {
            self.history.record(label, before);
        }
        self.derive();
        result
    }

    /// The mods that a game would load after `edits`, which are not kept.
    pub fn mods_after(&mut self, edits: Vec<Edit>) -> Result<ModSet> {
        let before = self.documents.clone();
        let mods =
            edits.into_iter().try_for_each(|edit| self.make(edit).map(drop)).and_then(|()| self.unsaved().mods());
        self.documents = before;
        self.derive();
        mods
    }

    fn write_text(&mut self, path: &str, text: &str) -> Result<()> {
        if !Document::is_kept(path)
            || path.split('/').any(|part| part.is_empty() || part.starts_with('.') || part.contains(['\\', ':']))
        {
            fail!("`{path}` is not the path of a Lua, RON or TMX file within the mod");
        }
        let bytes = self.documents.get(path).map_or_else(|| text.into(), |document| document.encoded(text));
        self.documents.insert(path.into(), self.read(path, &bytes));
        Ok(())
    }

    fn read(&self, path: &str, bytes: &[u8]) -> Arc<Document> {
        Document::read(path, &self.shown(path), bytes, &self.edited().files).into()
    }

    fn set_in_manifest(&mut self, key: &str, value: Value) -> Result<()> {
        let old = self.manifest()?;
        let text =
            rewrite(&self.text(MANIFEST)?, &old, &old.clone().with(key, value), &Names::default(), Form::Struct)?;
        self.write_text(MANIFEST, &text)
    }

    fn sources(&self) -> Sources {
        let mut sources = self.beneath.clone();
        for (path, document) in &self.documents {
            let file = || File::in_memory(&self.shown(path), "");
            match &document.body {
                Body::Objects { now, .. } => sources.objects.push(Source::new(self.edited(), &file(), now.clone())),
                Body::Map { now, .. } => {
                    let layer = sources.maps.entry(stem(path, "maps", "tmx").unwrap_or(path).into()).or_default();
                    layer.push(Source::new(self.edited(), &file(), now.clone()));
                }
                Body::Text | Body::Unreadable(_) => {}
            }
        }
        sources
    }

    /// Brings the world into line with the documents.
    fn derive(&mut self) {
        if self.documents != self.derived {
            let texts = |documents: &Documents| {
                BTreeMap::from_iter(documents.clone().into_iter().filter(|(_, document)| document.body == Body::Text))
            };
            let has_new_text = texts(&self.documents) != texts(&self.derived);
            self.derive_all(has_new_text);
        }
        self.is_dirty = self.documents != self.disk.documents;
    }

    fn derive_all(&mut self, check_lua: bool) {
        let registry = if check_lua { self.reload_lua() } else { None };
        let sources = if self.holding_up().is_some() { self.draft.sources().clone() } else { self.sources() };
        let has_new_objects = match registry {
            Some(registry) => {
                self.draft = Draft::new(registry, sources);
                true
            }
            None => self.draft.update(sources).is_none_or(|changed| !changed.is_empty()),
        };
        self.revisions = [self.revisions[0] + 1, self.revisions[1] + u64::from(has_new_objects)];
        self.derived = self.documents.clone();
    }

    /// The Logics, if they have changed and can be loaded.
    fn reload_lua(&mut self) -> Option<Rc<Registry>> {
        let mods = self.unsaved().only_texts().mods().ok()?;
        let stamps = mods.lua_stamps();
        if std::mem::replace(&mut self.lua_stamps, stamps) == self.lua_stamps {
            return None;
        }
        self.lua_error = None;
        Registry::load(&mods).map(Rc::new).map_err(|error| self.lua_error = Some(error)).ok()
    }
}

fn shown(edited: &Mod, path: &str) -> String {
    edited.files.get(path).map_or_else(|| path.into(), |file| file.shown.clone())
}

fn unsaved_mod(manifest: &Value) -> Result<Mod> {
    let mut files = Files::default();
    files.insert(MANIFEST, File::in_memory(MANIFEST, print(manifest, Form::Struct)));
    Mod::from_files(files)
}
