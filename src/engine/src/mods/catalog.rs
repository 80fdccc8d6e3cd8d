//! Finds mods by name or folder, and puts them in load order.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{Error, File, Manifest, Mod, Name, Result};

/// The mods that a program can start a game with.
#[derive(Clone)]
pub struct Catalog {
    /// Loaded first in every game.
    base: Vec<Arc<Mod>>,
    named: Vec<Arc<Mod>>,
}

/// The mods of one game, each after those it depends on.
#[derive(Clone)]
pub struct ModSet {
    mods: Vec<Arc<Mod>>,
    scenario: usize,
    base: usize,
}

impl Catalog {
    /// `base` is loaded first in every game, and must not be empty.
    pub fn new(base: Vec<Mod>) -> Self {
        assert!(!base.is_empty(), "a catalog needs a base mod");
        Self { base: base.into_iter().map(Arc::new).collect(), named: Vec::new() }
    }

    /// Loads `base` in every game, after those before it.
    pub fn add_base(&mut self, base: Mod) {
        self.base.push(base.into());
    }

    /// Lets `named` be asked for by its name. It hides any added earlier under that name.
    pub fn add(&mut self, named: Mod) {
        self.named.retain(|other| other.manifest.name != named.manifest.name);
        self.named.push(named.into());
    }

    pub fn named(&self) -> impl Iterator<Item = &Mod> {
        self.named.iter().map(|each| &**each)
    }

    /// The base mods alone, with no scenario.
    pub fn base_only(&self) -> ModSet {
        ModSet { mods: self.base.clone(), scenario: self.base.len() - 1, base: self.base.len() }
    }

    /// `wanted` is a folder with a `mod.ron`, or else a name.
    fn find(&self, wanted: &str) -> Result<Arc<Mod>> {
        let folder = Path::new(wanted);
        match self.named.iter().find(|each| each.manifest.name == wanted) {
            Some(found) if !folder.join("mod.ron").is_file() => Ok(found.clone()),
            None if !folder.exists() && folder.components().count() < 2 => {
                Err(Error::unknown("mod or scenario", wanted, self.named().map(|each| &each.manifest.name)))
            }
            _ => Ok(Mod::open(folder)?.into()),
        }
    }

    /// The base, the scenario, then `mods` as given, with what each depends on brought before it.
    pub fn resolve(&self, scenario: &str, mods: &[impl AsRef<str>]) -> Result<ModSet> {
        let wanted = std::iter::once(scenario).chain(mods.iter().map(AsRef::as_ref));
        let chosen = wanted.map(|wanted| self.find(wanted)).collect::<Result<Vec<_>>>()?;
        let mut order = self.base.clone();
        for each in &chosen {
            self.place(each, &chosen, &mut order, &mut Vec::new())?;
        }
        for each in &order {
            for conflict in &each.manifest.conflicts {
                if order.iter().any(|other| {
                    other.manifest.name == conflict.name && conflict.versions.matches(&other.manifest.version)
                }) {
                    let cause = format!("the mod `{}` cannot be loaded with `{}`", each.manifest.name, conflict.name);
                    return Err(Error::new(cause).at(each.origin(&["conflicts"])));
                }
            }
        }
        let scenario =
            order.iter().position(|each| each.manifest.name == chosen[0].manifest.name).expect("it was placed");
        Ok(ModSet { mods: order, scenario, base: self.base.len() })
    }

    fn place(
        &self,
        each: &Arc<Mod>,
        chosen: &[Arc<Mod>],
        order: &mut Vec<Arc<Mod>>,
        waiting: &mut Vec<Name>,
    ) -> Result<()> {
        let name = &each.manifest.name;
        let fault = |key, cause: String| Error::new(cause).at(each.origin(&[key]));
        if let Some(twin) = order.iter().find(|other| other.manifest.name == *name) {
            let real = |each: &Mod| each.folder.as_ref().and_then(|folder| folder.canonicalize().ok());
            return if real(twin) == real(each) {
                Ok(())
            } else {
                Err(fault("name", format!("another mod in this game is named `{name}`")))
            };
        }
        if waiting.contains(name) {
            return Err(fault(
                "depends",
                format!("mods depend on each other in a circle: {} → {name}", waiting.join(" → ")),
            ));
        }
        waiting.push(name.clone());
        for needed in &each.manifest.depends {
            let known =
                order.iter().chain(chosen).chain(&self.named).find(|other| other.manifest.name == needed.name).cloned();
            let found = match known {
                Some(found) => found,
                None if let Some(folder) = folder_beside(each, &needed.name) => Mod::open(&folder)?.into(),
                None => {
                    return Err(fault(
                        "depends",
                        format!("`{name}` needs the mod `{}`, which was not found", needed.name),
                    ));
                }
            };
            if !needed.versions.matches(&found.manifest.version) {
                let cause = format!(
                    "`{name}` needs `{}` {}, but found {}",
                    needed.name, needed.versions, found.manifest.version
                );
                return Err(fault("depends", cause));
            }
            self.place(&found, chosen, order, waiting)?;
        }
        waiting.pop();
        order.push(each.clone());
        Ok(())
    }
}

/// The folder beside a mod's that has this name, or else holds a mod of this name.
fn folder_beside(each: &Mod, name: &str) -> Option<PathBuf> {
    let entries = each.folder.as_ref()?.parent()?.read_dir().ok()?;
    let mut folders = Vec::from_iter(entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()));
    folders.sort();
    let holds_it = |folder: &&PathBuf| {
        File::on_disk(&folder.join("mod.ron")).ron::<Manifest>().is_ok_and(|manifest| manifest.name == name)
    };
    let named = folders.iter().find(|folder| folder.file_name() == Some(name.as_ref()));
    named.or_else(|| folders.iter().find(holds_it)).cloned()
}

impl ModSet {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Mod> {
        self.mods.iter().map(|each| &**each)
    }

    pub fn scenario(&self) -> &Mod {
        &self.mods[self.scenario]
    }

    /// The one that has the last word.
    pub fn last(&self) -> &Mod {
        self.mods.last().expect("there is always a base")
    }

    /// These mods and then `later`, which takes over as the scenario if it is one.
    pub fn followed_by(mut self, later: Mod) -> Self {
        if later.manifest.scenario {
            self.scenario = self.mods.len();
        }
        self.mods.push(later.into());
        self
    }

    /// These mods, with each changed.
    pub fn map(&self, mut change: impl FnMut(&Mod) -> Mod) -> Self {
        Self { mods: self.iter().map(|each| change(each).into()).collect(), ..*self }
    }

    /// The other way from `followed_by`, for a scenario that is the one before.
    pub fn without_last(mut self) -> Self {
        self.mods.truncate(self.base.max(self.mods.len() - 1));
        Self { scenario: self.scenario.min(self.mods.len() - 1), ..self }
    }

    pub fn with_last(mut self, last: Mod) -> Self {
        *self.mods.last_mut().expect("there is always a base") = last.into();
        self
    }

    /// So that a game can be copied or turned back with the Logics that it has, whatever is saved over them.
    pub(crate) fn with_lua_kept(mut self) -> Self {
        self.mods.iter_mut().for_each(|each| Arc::make_mut(each).files.keep_lua());
        self
    }

    /// These mods with their files as they are now. One whose folder cannot be read stays as it was.
    pub fn listed_again(&self) -> Self {
        self.map(|each| each.files.listed_again().map_or_else(|_| each.clone(), |files| each.clone().with_files(files)))
    }

    /// Changes when a file in one of these folders does.
    pub fn stamps(&self, kinds: &[(&str, &str)]) -> Vec<u64> {
        let files = kinds.iter().flat_map(|(folder, extension)| self.of_kind(folder, extension));
        files.map(|(_, file)| file.stamp()).collect()
    }

    /// Changes when a Logic or a library does.
    pub fn lua_stamps(&self) -> Vec<u64> {
        self.stamps(&[("logics", "lua"), ("lib", "lua")])
    }

    /// Whether every game has this mod.
    pub fn is_base(&self, name: &str) -> bool {
        self.mods[..self.base].iter().any(|each| each.manifest.name == name)
    }

    /// The file at this path in the last mod that has one.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.iter().rev().find_map(|each| each.files.get(path))
    }

    /// Every mod's files of one kind, in load order: see [`Files::of_kind`](crate::Files::of_kind).
    pub fn of_kind<'a>(&'a self, folder: &'a str, extension: &'a str) -> impl Iterator<Item = (&'a str, &'a File)> {
        self.iter().flat_map(move |each| each.files.of_kind(folder, extension))
    }
}
