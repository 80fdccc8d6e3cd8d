//! The mods of one game.

use std::sync::Arc;

use crate::{File, Mod};

/// Each mod comes after those that it depends on.
#[derive(Clone)]
pub struct ModSet {
    pub(super) mods: Vec<Arc<Mod>>,
    pub(super) scenario: usize,
    pub(super) base: usize,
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

    /// So that a game can be copied or turned back with the files that it has, whatever is saved over them.
    pub(crate) fn with_sources_kept(mut self) -> Self {
        self.mods.iter_mut().for_each(|each| Arc::make_mut(each).files.keep_sources());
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

    /// The mods whose libraries `user` may require, first choice first: itself, then the later before the earlier,
    /// of those that it depends on at any remove and those that every game has.
    pub fn in_reach_of<'a>(&'a self, user: &'a Mod) -> Vec<&'a Mod> {
        let mut reached = vec![user];
        for each in self.iter().rev().filter(|each| each.manifest.name != user.manifest.name) {
            let builds_on_it =
                |other: &&Mod| other.manifest.foundations().any(|needed| needed.name == each.manifest.name);
            if self.is_base(&each.manifest.name) || reached.iter().any(builds_on_it) {
                reached.push(each);
            }
        }
        reached
    }

    pub fn named(&self, name: &str) -> Option<&Mod> {
        self.iter().find(|each| each.manifest.name == name)
    }

    /// These mods, and then `tested`'s folder of tests as a mod that builds on them all.
    pub fn with_tests_of(&self, tested: &Mod) -> Self {
        let mut tests = Mod::named(&format!("{}/tests", tested.manifest.name)).with_files(tested.files.below("tests"));
        let needed = |each: &Mod| super::Requirement { name: each.manifest.name.clone(), versions: Default::default() };
        tests.manifest.depends = self.iter().map(needed).collect();
        self.clone().followed_by(tests)
    }

    /// Whether every game has this mod.
    pub fn is_base(&self, name: &str) -> bool {
        self.mods[..self.base].iter().any(|each| each.manifest.name == name)
    }

    /// The file at this path in the last mod that has one.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.iter().rev().find_map(|each| each.files.get(path))
    }

    /// The file that errors call by this name.
    pub fn shown_as(&self, shown: &str) -> Option<&File> {
        self.iter().flat_map(|each| each.files.iter()).map(|(_, file)| file).find(|file| file.shown == shown)
    }

    /// Every mod's files of one kind, in load order: see [`Files::of_kind`](crate::Files::of_kind).
    pub fn of_kind<'a>(&'a self, folder: &'a str, extension: &'a str) -> impl Iterator<Item = (&'a str, &'a File)> {
        self.iter().flat_map(move |each| each.files.of_kind(folder, extension))
    }
}
