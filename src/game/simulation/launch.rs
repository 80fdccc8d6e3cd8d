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
            let installed = catalog.named().find(|known| known.manifest.name == each.name);
            let beside = |known: &&gloaming_engine::Mod| {
                known.folder.as_ref().map(|folder| folder.parent())
                    == each.folder.as_ref().map(|folder| folder.parent())
            };
            let is_upgraded = installed.filter(beside).is_some_and(|known| known.manifest.version > each.version);
            let folder = each.folder.as_ref().filter(|folder| folder.exists() && !is_upgraded);
            let wanted = folder.map_or_else(|| Catalog::by_name(&each.name), |folder| folder.display().to_string());
            if each.name == header.scenario {
                launch.scenario.clone_from(&wanted);
            }
            if folder.is_some() || installed.is_some() {
                launch.mods.push(wanted);
            }
        }
        Ok(launch)
    }
}
