//! Finds mods by name, folder or pack, and puts them in load order.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::Requirement;
use crate::{Error, File, Findings, Manifest, Mod, ModSet, Name, Names, Origin, Result};

/// The mods that a program can start a game with.
#[derive(Clone)]
pub struct Catalog {
    /// Loaded first in every game.
    base: Vec<Arc<Mod>>,
    named: Vec<Arc<Mod>>,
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

    /// Drops the named mods whose folder or pack has gone.
    pub fn forget_missing(&mut self) {
        self.named.retain(|each| each.folder.as_ref().is_none_or(|folder| folder.exists()));
    }

    pub fn named(&self) -> impl Iterator<Item = &Mod> {
        self.named.iter().map(|each| &**each)
    }

    /// The base mods alone, with no scenario.
    pub fn base_only(&self) -> ModSet {
        ModSet { mods: self.base.clone(), scenario: self.base.len() - 1, base: self.base.len() }
    }

    /// What to ask `find` for, so that no folder which happens to have this name is taken instead.
    pub fn by_name(name: &str) -> String {
        format!("@{name}")
    }

    /// `wanted` is a mod's folder or pack, or else a name.
    pub fn find(&self, wanted: &str) -> Result<Arc<Mod>> {
        let only_named = wanted.strip_prefix('@').filter(|name| !name.contains(['/', '\\']));
        let (name, path) = (only_named.unwrap_or(wanted), Path::new(wanted));
        let cannot_be_a_path = || !path.exists() && path.components().count() < 2 && path.extension().is_none();
        match self.base.iter().chain(&self.named).find(|each| each.manifest.name == name) {
            Some(found) if only_named.is_some() || !Mod::is_at(path) => Ok(found.clone()),
            None if only_named.is_some() || cannot_be_a_path() => {
                Err(Error::unknown("mod or scenario", name, self.named().map(|each| &each.manifest.name)))
            }
            _ => Ok(Mod::open(path)?.into()),
        }
    }

    /// The base, the scenario, then `mods` as given, with what each depends on brought before it.
    pub fn resolve(&self, scenario: &str, mods: &[impl AsRef<str>]) -> Result<ModSet> {
        let wanted = std::iter::once(scenario).chain(mods.iter().map(AsRef::as_ref));
        let chosen = wanted.map(|wanted| self.find(wanted)).collect::<Result<Vec<_>>>()?;
        Findings::strictly(|findings| Ok(self.arrange(&chosen, findings)))
    }

    /// `resolve` for mods that have been found, of which the first is the scenario. What is amiss is left out.
    pub fn arrange(&self, chosen: &[Arc<Mod>], findings: &mut Findings) -> ModSet {
        let members = self.gather(chosen, findings);
        let mut order = self.base.clone();
        for each in chosen.iter().map(|each| &members[&each.manifest.name]) {
            place(each, &members, &mut order, &mut Vec::new(), findings);
        }
        order.iter().for_each(|each| check_company(each, &members, findings));
        let scenario = order.iter().position(|each| each.manifest.name == chosen[0].manifest.name);
        ModSet { scenario: scenario.expect("it was placed"), mods: order, base: self.base.len() }
    }

    /// Every mod of the game, by name: which these are decides what `optional` means, so it comes before their order.
    fn gather(&self, chosen: &[Arc<Mod>], findings: &mut Findings) -> Names<Arc<Mod>> {
        let mut members = Names::<Arc<Mod>>::default();
        for each in self.base.iter().chain(chosen) {
            let (name, twin) = (&each.manifest.name, members.entry(each.manifest.name.clone()).or_insert(each.clone()));
            let real = |each: &Mod| each.folder.as_ref().and_then(|folder| folder.canonicalize().ok());
            if real(twin) != real(each) {
                findings
                    .add(Error::new(format!("another mod in this game is named `{name}`")).at(each.origin(&["name"])));
            }
        }
        let mut next = 0;
        while let Some(each) = members.get_index(next).map(|(_, each)| each.clone()) {
            for needed in &each.manifest.depends {
                if !members.contains_key(&needed.name) {
                    match self.find_needed(&each, needed) {
                        Ok(found) => drop(members.insert(needed.name.clone(), found)),
                        Err(error) => {
                            findings.add(error.at(each.origin_of_requirement("depends", needed)));
                            findings.doubt_all();
                        }
                    }
                }
            }
            next += 1;
        }
        members
    }

    /// Among the named mods, and then those beside `user`. One of a version that will do comes first.
    fn find_needed(&self, user: &Mod, needed: &Requirement) -> Result<Arc<Mod>> {
        let named = self.named.iter().find(|other| other.manifest.name == needed.name).cloned();
        let will_do = |each: &Arc<Mod>| needed.allows(&each.manifest.version);
        if let Some(found) = named.clone().filter(will_do) {
            return Ok(found);
        }
        let mut candidates = Vec::from_iter(named);
        for path in mods_beside(user) {
            // Reading one file is far quicker than listing a folder.
            let manifest = path.is_dir().then(|| File::on_disk(&path.join("mod.ron")).ron::<Manifest>());
            let is_meant = path.file_stem() == Some(needed.name.as_str().as_ref());
            if is_meant || manifest.is_none_or(|read| read.is_ok_and(|manifest| manifest.name == needed.name)) {
                match Mod::open(&path) {
                    Err(error) if is_meant => return Err(error),
                    opened => {
                        candidates.extend(opened.ok().filter(|each| each.manifest.name == needed.name).map(Arc::new))
                    }
                }
            }
        }
        let best = candidates.into_iter().max_by_key(|each| (will_do(each), each.manifest.version.clone()));
        best.ok_or_else(|| {
            let nearest = Error::unknown("mod", &needed.name, self.named().map(|each| &each.manifest.name));
            let advice =
                nearest.cause().split_once("; ").map_or("install it, or put it beside this one", |(_, rest)| rest);
            Error::new(format!(
                "`{}` needs the mod `{}`, which was not found; {advice}",
                user.manifest.name, needed.name
            ))
        })
    }
}

/// Appends `each` to `order`, after those of `members` that it builds on.
fn place(
    each: &Arc<Mod>,
    members: &Names<Arc<Mod>>,
    order: &mut Vec<Arc<Mod>>,
    waiting: &mut Vec<Name>,
    findings: &mut Findings,
) {
    let name = &each.manifest.name;
    if order.iter().any(|other| other.manifest.name == *name) {
        return;
    }
    if waiting.contains(name) {
        let cause = format!("mods depend on each other in a circle: {} → {name}", waiting.join(" → "));
        let key = if each.manifest.depends.is_empty() { "optional" } else { "depends" };
        return findings.add(Error::new(cause).at(each.origin(&[key])));
    }
    waiting.push(name.clone());
    for needed in each.manifest.foundations().filter_map(|needed| members.get(&needed.name)) {
        place(needed, members, order, waiting, findings);
    }
    waiting.pop();
    order.push(each.clone());
}

/// Holds the game's other mods against the versions and conflicts that `each` states.
fn check_company(each: &Mod, members: &Names<Arc<Mod>>, findings: &mut Findings) {
    let Manifest { name, depends, optional, conflicts, .. } = &each.manifest;
    for (key, list) in [("depends", depends), ("optional", optional), ("conflicts", conflicts)] {
        for (stated, other) in list.iter().filter_map(|stated| Some((stated, &members.get(&stated.name)?.manifest))) {
            let cause = match (key, stated.allows(&other.version)) {
                ("conflicts", true) => format!("the mod `{name}` cannot be loaded with `{}`", other.name),
                ("conflicts", false) | (_, true) => continue,
                _ => format!("`{name}` needs `{}` {}, but found {}", other.name, stated.versions, other.version),
            };
            findings.add(Error::new(cause).at(each.origin_of_requirement(key, stated)));
        }
    }
}

fn mods_beside(each: &Mod) -> Vec<PathBuf> {
    let entries = each.folder.as_ref().and_then(|folder| folder.canonicalize().ok()?.parent()?.read_dir().ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths = Vec::from_iter(paths.filter(|path| Mod::is_at(path)));
    paths.sort();
    paths
}

impl Mod {
    fn origin_of_requirement(&self, key: &str, stated: &Requirement) -> Origin {
        self.files.get("mod.ron").map_or_else(|| self.origin(&[key]), |file| file.locate_word(&[key], &stated.name))
    }
}
