//! How a game is started.

use std::path::PathBuf;

use gloaming_engine::{Catalog, File, Game, ModSet, Result, SaveHeader, SavedMod, Setup, fail};

/// How to start a game.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub scenario: String,
    pub mods: Vec<String>,
    pub setup: Setup,
    pub save: Option<PathBuf>,
}

impl Launch {
    pub fn mods(&self, catalog: &Catalog) -> Result<ModSet> {
        let mods = catalog.resolve(&self.scenario, &self.mods)?;
        if mods.file("maps/surface.tmx").is_none() {
            fail!("`{}` has no maps/surface.tmx, so it is not a scenario; load it with one, as `--mod`", self.scenario);
        }
        Ok(mods)
    }

    pub fn start(&self, catalog: &Catalog) -> Result<Game> {
        let mods = self.mods(catalog)?;
        let Some(save) = &self.save else { return Game::new(mods, &self.setup) };
        let mut game = Game::load(mods, &File::on_disk(save))?;
        self.setup.options.iter().try_for_each(|(option, choice)| game.set_option(option, choice))?;
        for SavedMod { name, .. } in &game.absent_mods {
            eprintln!(
                "warning: the save was made with the mod `{name}`, which is not loaded; its data is kept for its return"
            );
        }
        Ok(game)
    }

    /// Takes up a save with the mods that it names, each from where it was or else by its name.
    pub(super) fn resuming(catalog: &Catalog, save: PathBuf) -> Result<Self> {
        let header = SaveHeader::read(&File::on_disk(&save))?;
        let mut launch = Self { scenario: header.scenario.to_string(), save: Some(save), ..Self::default() };
        for each in header.mods.iter().filter(|each| !each.base) {
            let folder = each.folder.as_ref().filter(|folder| folder.exists());
            let wanted = folder.map_or_else(|| each.name.to_string(), |folder| folder.display().to_string());
            if each.name == header.scenario {
                launch.scenario.clone_from(&wanted);
            }
            if folder.is_some() || catalog.named().any(|known| known.manifest.name == each.name) {
                launch.mods.push(wanted);
            }
        }
        Ok(launch)
    }
}
