//! A mod's files, wherever they are kept, and the one way that text and RON are read from them.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    hash::{Hash, Hasher},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, DirEntry};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use super::pack::Packed;
use crate::{Error, Origin, Result, fail};

/// The largest file that is read, in bytes, by its extension.
const LIMITS: [(&str, u64); 3] = [(".lua", 4 << 20), (".svg", 4 << 20), (".ron", 32 << 20)];
const MAX_FILE: u64 = 256 << 20;
/// The most files in a mod.
pub(super) const MAX_FILES: usize = 20_000;
/// XML is parsed by recursion, so a deeper file could overflow the stack.
const MAX_XML_DEPTH: usize = 200;

#[derive(Clone)]
enum Source {
    Disk(PathBuf),
    /// A disk's file as it was once read, whatever has been saved there since.
    Kept(PathBuf, Arc<[u8]>),
    Packed(Packed),
    Embedded(&'static [u8]),
    Memory(Arc<[u8]>),
}

#[derive(Clone)]
pub struct File {
    /// The name that errors give it.
    pub shown: String,
    source: Source,
}

impl File {
    pub fn on_disk(path: &Path) -> Self {
        Self { shown: path.display().to_string(), source: Source::Disk(path.into()) }
    }

    pub fn in_memory(shown: &str, contents: impl AsRef<[u8]>) -> Self {
        Self { shown: shown.into(), source: Source::Memory(contents.as_ref().into()) }
    }

    pub(super) fn packed(shown: String, entry: Packed) -> Self {
        Self { shown, source: Source::Packed(entry) }
    }

    pub fn origin(&self) -> Origin {
        Origin::file(&self.shown)
    }

    /// Changes when the file does, and costs no reading of a disk's file.
    pub fn stamp(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.shown.hash(&mut hasher);
        match &self.source {
            Source::Disk(path) | Source::Kept(path, _) => {
                path.metadata().ok().map(|data| (data.modified().ok(), data.len())).hash(&mut hasher)
            }
            Source::Packed(entry) => entry.checksum.hash(&mut hasher),
            Source::Embedded(_) => {}
            Source::Memory(bytes) => bytes.hash(&mut hasher),
        }
        hasher.finish()
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        let name = self.shown.to_lowercase();
        let limit = LIMITS.iter().find(|(ending, _)| name.ends_with(ending)).map_or(MAX_FILE, |(_, limit)| *limit);
        let read = |size: u64, from: &mut dyn Read| {
            let mut bytes = Vec::new();
            if size > limit || from.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
                return Err(std::io::Error::other(format!("the file is over the limit of {} MB", limit >> 20)));
            }
            Ok(bytes.into())
        };
        let placed = |error| Error::new(error).at(self.origin());
        match &self.source {
            Source::Disk(path) => {
                std::fs::File::open(path).and_then(|mut file| read(file.metadata()?.len(), &mut file)).map_err(placed)
            }
            Source::Packed(entry) => entry.read(read).map_err(placed),
            Source::Embedded(bytes) => Ok((*bytes).into()),
            Source::Memory(bytes) | Source::Kept(_, bytes) => Ok((**bytes).into()),
        }
    }

    /// UTF-8, or whatever a byte-order mark says, with Unix line ends: a string that spans lines must
    /// be the same whichever system saved it.
    pub fn text(&self) -> Result<String> {
        let bytes = self.bytes()?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        match text.find(char::REPLACEMENT_CHARACTER) {
            Some(offset) if malformed => {
                Err(Error::new("this is not UTF-8 text; save the file as UTF-8").at(self.line_at(&text, offset)))
            }
            _ => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        }
    }

    /// The line of `text` that a byte offset falls on.
    pub fn line_at(&self, text: &str, offset: usize) -> Origin {
        Origin::new(&self.shown, 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }

    /// `text`, for a parser of XML.
    pub fn xml(&self) -> Result<String> {
        let (text, mut depth) = (self.text()?, 0usize);
        for token in xmlparser::Tokenizer::from(text.as_str()).map_while(Result::ok) {
            match token {
                xmlparser::Token::ElementStart { span, .. } if depth == MAX_XML_DEPTH => {
                    let cause = format!("elements may nest {MAX_XML_DEPTH} deep");
                    return Err(Error::new(cause).at(self.line_at(&text, span.start())));
                }
                xmlparser::Token::ElementStart { .. } => depth += 1,
                xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Open, .. } => {}
                xmlparser::Token::ElementEnd { .. } => depth = depth.saturating_sub(1),
                xmlparser::Token::EntityDeclaration { span, .. }
                    if span.len() > 200 || span[1..].contains(['<', '&']) =>
                {
                    let cause = "an entity may hold only a short, plain text";
                    return Err(Error::new(cause).at(self.line_at(&text, span.start())));
                }
                _ => {}
            }
        }
        Ok(text)
    }

    pub fn ron<T: DeserializeOwned>(&self) -> Result<T> {
        ron_options().from_str(&self.text()?).map_err(|error| {
            let cause = match &error.code {
                ron::Error::NoSuchStructField { expected, found, .. } => Error::unknown("key", found, *expected),
                ron::Error::NoSuchEnumVariant { expected, found, .. } => Error::unknown("name", found, *expected),
                other => Error::new(other),
            };
            // With nothing near, the parser's own list of all the choices says more.
            let cause = if cause.cause().ends_with('?') { cause } else { Error::new(error.code) };
            cause.at(Origin::new(&self.shown, error.span.end.line))
        })
    }
}

pub(super) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Files by their path within the mod, with `/` between folders.
#[derive(Clone, Default)]
pub struct Files {
    by_path: BTreeMap<String, File>,
    /// The folders that were listed, each with what goes before its files' paths.
    folders: Vec<(String, PathBuf)>,
}

impl Files {
    /// Lists a pack, or a folder if it has a `mod.ron`: a wrong path must not set off a walk of the whole disk.
    pub fn of_mod(path: &Path) -> Result<Self> {
        if path.is_file() {
            return Self::pack(path);
        }
        let manifest = path.join("mod.ron");
        manifest.symlink_metadata().map_err(|error| Error::new(error).at(Origin::file(manifest.display())))?;
        Self::folder(path)
    }

    /// Lists a folder, leaving out hidden files. A link may lead only to a file inside it.
    pub fn folder(root: &Path) -> Result<Self> {
        let failed = |path: &Path, cause: &dyn std::fmt::Display| Error::new(cause).at(Origin::file(path.display()));
        let real_root = root.canonicalize().map_err(|error| failed(root, &error))?;
        let mut files = Self { folders: vec![(String::new(), root.into())], ..Self::default() };
        let walk = walkdir::WalkDir::new(root).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            let entry = entry.map_err(|error| failed(root, &error))?;
            let path = entry.path();
            if entry.path_is_symlink()
                && !path.canonicalize().is_ok_and(|real| real.starts_with(&real_root) && real.is_file())
            {
                return Err(failed(path, &"a link may lead only to a file in the same mod"));
            }
            if files.by_path.len() == MAX_FILES {
                fail!("a mod may have {MAX_FILES} files");
            }
            if path.is_file() {
                files.by_path.insert(slashed(path.strip_prefix(root).unwrap_or(path)), File::on_disk(path));
            }
        }
        Ok(files)
    }

    /// A folder that was built into the program. In a checkout, which still has it at `on_disk`, that is
    /// read instead, so that an edit needs no rebuild.
    pub fn embedded(dir: &'static Dir<'static>, shown: &str, on_disk: &Path) -> Result<Self> {
        if on_disk.is_dir() {
            return Self::folder(on_disk);
        }
        let (mut files, mut entries) = (Self::default(), Vec::from_iter(dir.entries()));
        while let Some(entry) = entries.pop() {
            match entry {
                DirEntry::Dir(inner) => entries.extend(inner.entries()),
                DirEntry::File(file) => {
                    let path = slashed(file.path().strip_prefix(dir.path()).unwrap_or(file.path()));
                    files.by_path.insert(
                        path.clone(),
                        File { shown: format!("{shown}/{path}"), source: Source::Embedded(file.contents()) },
                    );
                }
            }
        }
        Ok(files)
    }

    /// Adds `other`'s files, with `prefix` before each path.
    pub fn mount(mut self, prefix: &str, other: Self) -> Self {
        self.by_path.extend(other.by_path.into_iter().map(|(path, file)| (format!("{prefix}{path}"), file)));
        self.folders.extend(other.folders.into_iter().map(|(inner, folder)| (format!("{prefix}{inner}"), folder)));
        self
    }

    /// The files in and below `folder`, as if that were a mod.
    pub fn below(&self, folder: &str) -> Self {
        let inner =
            |(path, file): (&str, &File)| Some((path.strip_prefix(folder)?.strip_prefix('/')?.into(), file.clone()));
        Self { by_path: self.iter().filter_map(inner).collect(), folders: Vec::new() }
    }

    /// With the files that its folders have gained, and without those that they have lost.
    pub fn listed_again(&self) -> Result<Self> {
        let add = |files: Self, (prefix, folder): &(String, PathBuf)| {
            Self::folder(folder).map(|more| files.mount(prefix, more))
        };
        let mut files = self.folders.iter().try_fold(Self::default(), add)?;
        let others = self.by_path.iter().filter(|(_, file)| !matches!(file.source, Source::Disk(_) | Source::Kept(..)));
        files.by_path.extend(others.map(|(path, file)| (path.clone(), file.clone())));
        Ok(files)
    }

    /// Reads the Logics, libraries and objects now. One that cannot be read is left to fail when it is needed.
    pub(super) fn keep_sources(&mut self) {
        let kinds = [("logics", "lua"), ("lib", "lua"), ("objects", "ron")];
        let is_source = |path: &str| kinds.iter().any(|(folder, extension)| stem(path, folder, extension).is_some());
        for (_, file) in self.by_path.iter_mut().filter(|(path, _)| is_source(path)) {
            if let (Source::Disk(path), Ok(bytes)) = (&file.source, file.bytes()) {
                file.source = Source::Kept(path.clone(), bytes.into());
            }
        }
    }

    /// Where on disk it has files.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().map(|(_, folder)| folder.as_path())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &File)> {
        self.by_path.iter().map(|(path, file)| (path.as_str(), file))
    }

    pub fn remove(&mut self, path: &str) {
        self.by_path.remove(path);
    }

    pub fn insert(&mut self, path: &str, file: File) {
        self.by_path.insert(path.into(), file);
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.by_path.get(path)
    }

    /// The files in and below `folder` with this extension, each by its path between the two, sorted.
    pub fn of_kind<'a>(&'a self, folder: &'a str, extension: &'a str) -> impl Iterator<Item = (&'a str, &'a File)> {
        self.iter().filter_map(move |(path, file)| Some((stem(path, folder, extension)?, file)))
    }
}

/// The part of a path between `folder` and `extension`, if it has both.
pub fn stem<'a>(path: &'a str, folder: &str, extension: &str) -> Option<&'a str> {
    let (stem, ending) = path.strip_prefix(folder)?.strip_prefix('/')?.rsplit_once('.')?;
    ending.eq_ignore_ascii_case(extension).then_some(stem)
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
