//! The command line. Exit 0 is success, 2 is bad usage, and 1 is anything else.

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, Parser, Subcommand, ValueEnum};
use gloaming_editor::Whose;
use gloaming_engine::{Catalog, Mod, Name, Result, Setup};

use crate::{
    Launch, bundle, headless, import, kit,
    window::{self, Opening},
};

/// First-person, turn-based war and adventure. With no command, it opens the title screen.
#[derive(Parser)]
#[command(name = "gloaming", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Goes straight into a game
    Play(GameArgs),
    /// Opens the editor
    Edit(EditArgs),
    /// Runs a game with no window: loads, runs the script, plays the nights, answers the queries, then saves
    Run(RunArgs),
    /// Draws the selected lord's landscape, with no window or GPU
    Shot(ShotArgs),
    /// Lists the scenarios and mods that can be named
    List,
    #[command(flatten)]
    Kit(kit::Command),
    /// Turns another game's data into a mod
    #[command(subcommand)]
    Import(Import),
}

#[derive(Subcommand)]
enum Import {
    /// From The Midnight Engine's tables and map
    Tme {
        /// The folder with the .tsv files and the .tmx map
        dir: PathBuf,
        /// The folder to make; it must be new or empty
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(Args)]
pub struct GameArgs {
    /// A name from `gloaming list`, a folder or a pack
    scenario: String,
    /// Loads a mod too; may be repeated
    #[arg(long = "mod", value_name = "MOD")]
    mods: Vec<String>,
    /// Seeds the dice [default: 0, or at random in a window]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Chooses a mechanic, as in endings=false; may be repeated
    #[arg(long = "set", value_name = "OPTION=VALUE", value_parser = option)]
    options: Vec<(Name, Name)>,
    /// Starts from a save
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    load: Option<PathBuf>,
}

#[derive(Args)]
struct EditArgs {
    /// A folder, which is edited in place, or a name from `gloaming list`, whose changes are kept as a new mod
    /// unless it is one of your own [default: asks]
    scenario: Option<String>,
    /// Loads a mod too; may be repeated. The last is then the one that is edited
    #[arg(long = "mod", value_name = "MOD", requires = "scenario")]
    mods: Vec<String>,
    /// Leaves the folder as it is, and keeps the changes as a new mod
    #[arg(long, requires = "scenario")]
    as_mod: bool,
}

impl EditArgs {
    fn opening(self, catalog: &Catalog) -> Result<Opening> {
        let Some(scenario) = self.scenario else { return Ok(Opening::Editor(None)) };
        let is_folder = Path::new(self.mods.last().unwrap_or(&scenario)).join("mod.ron").is_file();
        let whose = match (self.as_mod, is_folder) {
            (true, _) => Whose::Theirs,
            (false, true) => Whose::Mine,
            (false, false) => Whose::Unsaid,
        };
        Ok(Opening::Editor(Some((Launch { scenario, mods: self.mods, ..Launch::default() }.mods(catalog)?, whose))))
    }
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// A Lua script to run
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// Ends this many days, or fewer if the game ends first
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub nights: u32,
    /// A query whose rows to print; may be repeated
    #[arg(long = "query", value_name = "SQL")]
    pub queries: Vec<String>,
    /// Where to save the game at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Prints each query's rows as one JSON array on a line
    #[arg(long)]
    pub json: bool,
    /// Prints the last messages that were delivered
    #[arg(long, conflicts_with = "json")]
    pub trace: bool,
    /// Prints the time that each Logic took
    #[arg(long)]
    pub profile: bool,
}

#[derive(Args)]
pub struct ShotArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// A Lua script to run first
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    #[arg(long, value_enum, default_value_t)]
    pub renderer: Renderer,
}

#[derive(Clone, Default, ValueEnum)]
pub enum Renderer {
    /// In 32-bit colour
    #[default]
    Software,
    /// In 256 colours
    Palette,
}

fn option(text: &str) -> Result<(Name, Name), &'static str> {
    let (option, value) = text.split_once('=').ok_or("write it as option=value")?;
    Ok((option.trim().into(), value.trim().into()))
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.parse().ok().filter(|side| (16..=8192).contains(side));
    let parsed = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    parsed.ok_or("write it as 1280x720, with each side from 16 to 8192")
}

/// A seed that differs each time.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

impl GameArgs {
    pub fn launch(&self, default_seed: u64) -> Launch {
        let setup = Setup { seed: self.seed.unwrap_or(default_seed), options: self.options.clone() };
        Launch { scenario: self.scenario.clone(), mods: self.mods.clone(), setup, save: self.load.clone() }
    }
}

/// Runs the command that the process was given. `extras` are loaded in every game, after the core.
pub fn main(extras: Vec<Mod>) -> ExitCode {
    let command = Cli::parse().command;
    execute(command, extras).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn execute(command: Option<Command>, extras: Vec<Mod>) -> Result<ExitCode> {
    let catalog = || -> Result<Catalog> {
        let mut catalog = bundle::catalog()?;
        extras.into_iter().for_each(|extra| catalog.add_base(extra));
        bundle::add_installed(&mut catalog).iter().for_each(|error| eprintln!("warning: {error}"));
        Ok(catalog)
    };
    match command {
        None => window::open(catalog()?, Opening::Title),
        Some(Command::Play(game)) => window::open(catalog()?, Opening::Game(game.launch(fresh_seed()))),
        Some(Command::Edit(args)) => {
            let catalog = catalog()?;
            args.opening(&catalog).and_then(|opening| window::open(catalog, opening))
        }
        Some(Command::Run(args)) => headless::run(&catalog()?, &args),
        Some(Command::Shot(args)) => headless::shot(&catalog()?, &args),
        Some(Command::List) => headless::list(&catalog()?),
        Some(Command::Kit(command)) => kit::execute(&catalog()?, command),
        Some(Command::Import(Import::Tme { dir, out })) => {
            import::import_tme(&dir, &out)?;
            headless::say(format_args!("Imported. Play it with: gloaming play {}", out.display()))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
