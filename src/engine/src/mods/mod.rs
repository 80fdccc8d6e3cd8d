//! Mods: finding them, ordering them, and building a world from their files.

mod catalog;
mod credits;
mod draft;
mod files;
mod layer_data;
mod locate;
mod objects;
mod pack;
mod set;
mod setup;
mod sources;
pub mod spec;
mod tiles;
mod tmx;

use std::path::{Path, PathBuf};

pub use catalog::Catalog;
pub use credits::Credit;
pub use draft::{Draft, Giver};
pub use files::{File, Files, stem};
pub(crate) use objects::Plan;
use semver::{Version, VersionReq};
use serde::Deserialize;
pub use set::ModSet;
pub(crate) use setup::RULES;
pub use setup::Setup;
pub use sources::{Entries, Problem, Source, Sources, Spot};
pub use tiles::{Role, Sheet, Tiles};
pub use tmx::{csv_text, load_tmx};

use crate::{Behaviour, Declaration, Error, Name, Names, Native, Origin, Result, Value};

/// A mod's `mod.ron`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub name: Name,
    pub version: Version,
    #[serde(default)]
    pub title: Option<Name>,
    /// A line for the list of scenarios.
    #[serde(default)]
    pub summary: Name,
    #[serde(default)]
    pub depends: Vec<Requirement>,
    /// These load first if the game has them, and are not brought in if it does not.
    #[serde(default)]
    pub optional: Vec<Requirement>,
    #[serde(default)]
    pub conflicts: Vec<Requirement>,
    /// Whether the title screen offers it as a game.
    #[serde(default)]
    pub scenario: bool,
    /// The mechanic for each option, as `--set` would give it.
    #[serde(default)]
    pub options: Names<Value>,
}

/// Written as a mod's name and perhaps a semver range: `"tolls"`, `"tolls >=1.2"`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Requirement {
    pub name: Name,
    pub versions: VersionReq,
}

impl TryFrom<String> for Requirement {
    type Error = semver::Error;

    fn try_from(text: String) -> Result<Self, semver::Error> {
        let text = text.trim();
        let (name, versions) = text.find([' ', '<', '>', '=', '^', '~']).map_or((text, "*"), |end| text.split_at(end));
        Ok(Self { name: name.into(), versions: versions.trim().parse()? })
    }
}

impl std::fmt::Display for Requirement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        if self.versions == VersionReq::STAR { Ok(()) } else { write!(f, " {}", self.versions) }
    }
}

impl Requirement {
    /// With no range, a pre-release will do too.
    fn allows(&self, version: &Version) -> bool {
        self.versions == VersionReq::STAR || self.versions.matches(version)
    }
}

impl Manifest {
    /// The mods that it may build on.
    fn foundations(&self) -> impl Iterator<Item = &Requirement> {
        self.depends.iter().chain(&self.optional)
    }

    pub fn title(&self) -> &Name {
        self.title.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Clone)]
pub struct Mod {
    pub manifest: Manifest,
    pub files: Files,
    /// The folder or pack that it was opened from, unless it ships inside the program.
    pub folder: Option<PathBuf>,
    pub(crate) rust_logics: Vec<fn() -> Result<Declaration>>,
    pub(crate) libraries: Vec<(&'static str, &'static [(&'static str, Native)])>,
}

impl Mod {
    /// A mod with no files, to hold Rust Logics.
    pub fn named(name: &str) -> Self {
        let manifest = Manifest {
            name: name.into(),
            version: Version::new(0, 0, 0),
            title: None,
            summary: Name::default(),
            depends: Vec::new(),
            optional: Vec::new(),
            conflicts: Vec::new(),
            scenario: false,
            options: Names::default(),
        };
        Self { manifest, files: Files::default(), folder: None, rust_logics: Vec::new(), libraries: Vec::new() }
    }

    /// The mod whose `mod.ron` is among `files`.
    pub fn from_files(files: Files) -> Result<Self> {
        let file = files.get("mod.ron").ok_or_else(|| Error::new("there is no mod.ron here"))?;
        let manifest: Manifest = file.ron()?;
        if manifest.depends.len() + manifest.optional.len() + manifest.conflicts.len() > 200 {
            return Err(Error::new("a mod may name 200 others at most").at(file.origin()));
        }
        Ok(Self { manifest, files, ..Self::named("") })
    }

    /// Opens a folder or a pack.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let folder = Some(std::path::absolute(path).map_err(Error::new)?);
            Ok(Self { folder, ..Self::from_files(Files::of_mod(path)?)? })
        };
        open().map_err(|error: Error| error.at(Origin::file(path.display())))
    }

    /// Whether `open` is worth trying on what is found at `path`.
    pub fn is_at(path: &Path) -> bool {
        let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        path.join("mod.ron").is_file() || (is_zip && path.is_file())
    }

    pub fn with_manifest(self, manifest: Manifest) -> Self {
        Self { manifest, ..self }
    }

    pub fn with_files(self, files: Files) -> Self {
        Self { files, ..self }
    }

    /// Whether a game can be started with it.
    pub fn has_world(&self) -> bool {
        self.manifest.scenario || self.files.get("maps/surface.tmx").is_some()
    }

    pub fn with_logic<L: Behaviour>(mut self) -> Self {
        self.rust_logics.push(Declaration::of::<L>);
        self
    }

    /// Adds Rust functions that Lua gets by `require(name)`.
    pub fn with_library(mut self, name: &'static str, natives: &'static [(&'static str, Native)]) -> Self {
        self.libraries.push((name, natives));
        self
    }

    /// Where `path` stands in `mod.ron`.
    pub fn origin(&self, path: &[&str]) -> Origin {
        self.files.get("mod.ron").map_or_else(|| Origin::file(&self.manifest.name), |file| file.locate(path))
    }
}
