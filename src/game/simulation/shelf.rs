//! The mods that the player can switch on for his new games, and those that he has.

use gloaming_engine::{Catalog, Error, File, Game, Mod, ModChange, Name, Registry, Result, Value, record};

use super::Launch;
use crate::bundle::{add_installed, user_folder, write_file};

const FILE: &str = "enabled-mods.ron";

#[derive(Default)]
pub(super) struct Shelf {
    /// In load order.
    enabled: Vec<Name>,
    /// Why the last mod to be switched on could not be.
    refused: Option<(Name, Error)>,
    /// Of the installed mods that cannot be opened.
    errors: Vec<Error>,
}

fn is_add_on(each: &Mod) -> bool {
    !each.has_world()
}

/// The scenario that a mod is made for, if it depends on one.
fn home_of(catalog: &Catalog, name: &str) -> Option<Name> {
    let mods = catalog.resolve(&Catalog::by_name(name), &[""; 0]).ok()?;
    mods.iter().rfind(|each| !is_add_on(each)).map(|each| each.manifest.name.clone())
}

impl Shelf {
    /// Looks through the player's folder again, and reads what he has switched on.
    pub fn rescan(&mut self, catalog: &mut Catalog) {
        self.errors = add_installed(catalog);
        let path = user_folder(FILE).ok().filter(|path| path.exists());
        let read = path.map(|path| File::on_disk(&path).ron().map_err(|error| self.errors.push(error)));
        self.enabled = read.and_then(Result::ok).unwrap_or_default();
    }

    pub fn change(&mut self, catalog: &mut Catalog, name: &Name, change: ModChange) -> Result<()> {
        self.rescan(catalog);
        self.refused = None;
        match (change, self.enabled.iter().position(|other| other == name)) {
            (ModChange::Toggle, Some(index)) => drop(self.enabled.remove(index)),
            (ModChange::Toggle, None) => match self.try_adding(catalog, name) {
                Ok(()) => self.enabled.push(name.clone()),
                Err(error) => self.refused = Some((name.clone(), error)),
            },
            (ModChange::Earlier, Some(index @ 1..)) => self.enabled.swap(index - 1, index),
            (ModChange::Later, Some(index)) if index + 1 < self.enabled.len() => self.enabled.swap(index, index + 1),
            _ => return Ok(()),
        }
        write_file(&user_folder(FILE)?, ron::to_string(&self.enabled).map_err(Error::new)? + "\n")
    }

    /// Whether the mod loads beside the others that would be in a game with it.
    fn try_adding(&self, catalog: &Catalog, name: &Name) -> Result<()> {
        let names = || catalog.named().map(|each| &each.manifest.name);
        names().find(|other| *other == name).ok_or_else(|| Error::unknown("mod", name, names()))?;
        let scenario = Catalog::by_name(home_of(catalog, name).as_deref().unwrap_or("blank"));
        let others = self.enabled.iter().map(|other| Catalog::by_name(other));
        let others = others.filter(|other| catalog.resolve(other, &[""; 0]).is_ok());
        catalog.resolve(&scenario, &Vec::from_iter(others.chain([Catalog::by_name(name)])))?;
        Registry::load(&catalog.resolve(&scenario, &[Catalog::by_name(name)])?).map(drop)
    }

    /// Starts a game with those of the enabled mods that suit its scenario. One that would stop it is left out.
    pub fn start(&self, catalog: &Catalog, launch: &Launch) -> Result<(Game, Vec<String>)> {
        let own = launch.mods(catalog)?;
        let suits = |name: &&Name| {
            own.named(name).is_none() && home_of(catalog, name).is_none_or(|home| own.named(&home).is_some())
        };
        let wanted = Vec::from_iter(self.enabled.iter().filter(suits).map(ToString::to_string));
        let with = |more: &[String]| {
            let mods = launch.mods.iter().cloned().chain(more.iter().map(|name| Catalog::by_name(name))).collect();
            Launch { mods, ..launch.clone() }.start(catalog)
        };
        if let Ok(game) = with(&wanted) {
            return Ok((game, Vec::new()));
        }
        let (mut game, mut sound, mut errors) = (with(&[])?, Vec::new(), Vec::new());
        for name in wanted {
            match with(&[&sound[..], std::slice::from_ref(&name)].concat()) {
                Ok(started) => (game, _) = (started, sound.push(name)),
                Err(error) => errors.push(format!("the mod `{name}` is left out: {error}")),
            }
        }
        Ok((game, errors))
    }

    /// `shell.mods`: those that are switched on, in their order, and then the rest.
    pub fn rows(&self, catalog: &Catalog) -> Value {
        let mut others = Vec::from_iter(catalog.named().filter(|each| is_add_on(each)).map(|each| &each.manifest));
        others.sort_by_key(|manifest| manifest.title().to_lowercase());
        let others = others.into_iter().map(|manifest| &manifest.name).filter(|name| !self.enabled.contains(name));
        Value::list(self.enabled.iter().chain(others).enumerate().map(|(index, name)| {
            let manifest = catalog.named().map(|each| &each.manifest).find(|manifest| manifest.name == *name);
            let details = manifest.map(|manifest| {
                let needs = manifest.depends.iter().map(|needed| format!("needs {needed}"));
                Vec::from_iter([manifest.version.to_string()].into_iter().chain(needs)).join(", ")
            });
            record! {
                "id" => name.clone(),
                "title" => manifest.map_or(name, |manifest| manifest.title()).clone(),
                "summary" => manifest.map_or("It is no longer installed.".into(), |manifest| manifest.summary.clone()),
                "details" => details,
                "enabled" => index < self.enabled.len(),
                "can_rise" => (1..self.enabled.len()).contains(&index),
                "can_sink" => index + 1 < self.enabled.len(),
            }
        }))
    }

    pub fn refusal(&self) -> Value {
        let told = |(name, error): &(Name, Error)| match error.origin() {
            Some(origin) if origin.file.ends_with("mod.ron") => format!("Not switched on: {}.", error.cause()),
            _ => format!("`{name}` cannot be switched on. {error}"),
        };
        self.refused.as_ref().map(told).into()
    }

    pub fn troubles(&self) -> Value {
        Value::list(self.errors.iter().map(ToString::to_string))
    }

    pub fn count(&self) -> i64 {
        self.enabled.len() as i64
    }
}
