//! The core Logics, in folders by subject. Each `.lua` file beside the Rust is a Logic too; `../lib` has
//! the Lua that they share, and `../objects` the standard tables. They use only the engine's public API.

mod armies {
    pub mod blows;
}
mod land {
    pub mod door;
    pub mod sight;
    pub mod terrain_info;
}
mod players {
    pub mod player;
}

use std::path::Path;

use gloaming_engine::{Files, Mod, Result};
use include_dir::{Dir, include_dir};
pub use land::{door::Door, terrain_info::TerrainInfo};
pub use players::player::Player;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR");

/// The `core` mod, which every game loads first.
pub fn core() -> Result<Mod> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = FILES.get_dir("src").expect("this file is in it");
    let files = Files::embedded(&FILES, "logics", root)?
        .mount("logics/", Files::embedded(source, "logics/src", &root.join("src"))?);
    Ok(Mod::from_files(files)?
        .with_logic::<TerrainInfo>()
        .with_logic::<Door>()
        .with_logic::<Player>()
        .with_library("blows", armies::blows::LIBRARY)
        .with_library("sight", land::sight::LIBRARY))
}
