//! The modder's commands. `docs/tools.md` is their manual.

mod annotations;
mod check;
mod definitions;
mod diagnostic;
mod reference;
mod report;
mod scaffold;
mod test;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use clap::{Args, Subcommand};
use gloaming_engine::{Catalog, Files, Findings, Game, Mod, ModSet, Registry, Result, fail};

use crate::{bundle::write_file, headless::say};

/// The world of a mod that has none.
const BLANK: &str = "blank";

#[derive(Subcommand)]
pub enum Command {
    /// Makes a working mod, with a Logic, a test, and completion for your text editor
    New {
        /// The folder to make, which gives the mod its name; it must be new or empty
        dir: PathBuf,
    },
    /// Reports every problem in a mod
    Check {
        #[command(flatten)]
        subject: Subject,
        /// Prints them as one JSON array
        #[arg(long)]
        json: bool,
    },
    /// Runs each of a mod's tests/*.lua in a world of its own
    Test {
        #[command(flatten)]
        subject: Subject,
        /// Runs only the files whose names contain this
        filter: Option<String>,
        /// Seeds the dice
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
    },
    /// Writes a mod as one zip file, which loads wherever its folder does
    Pack {
        /// A folder, a pack, or a name from `gloaming list`
        #[arg(value_name = "MOD")]
        name: String,
        /// The file to write [default: NAME-VERSION.zip]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Writes the definitions by which a text editor completes and checks a mod's Lua
    Types(Subject),
    /// Prints the reference of the Lua API, Logics, messages and semantics, in Markdown
    Reference {
        /// Prints only what this mod declares
        #[arg(value_name = "MOD")]
        name: Option<String>,
    },
    /// Shows a game's load order, what each mod replaces, and which mod set each field
    Report(report::ReportArgs),
}

#[derive(Args)]
pub struct Subject {
    /// A folder, a pack, or a name from `gloaming list`
    #[arg(value_name = "MOD")]
    name: String,
    /// The scenario to load it with [default: the one that it depends on, or else blank]
    #[arg(long)]
    scenario: Option<String>,
    /// Loads another mod too, before it; may be repeated
    #[arg(long = "mod", value_name = "MOD")]
    others: Vec<String>,
}

/// A mod, in the least game that it can be tried in.
struct Bench {
    subject: Arc<Mod>,
    mods: ModSet,
}

impl Subject {
    fn named(name: &str) -> Self {
        Self { name: name.into(), scenario: None, others: Vec::new() }
    }

    /// Goes on past a broken `mod.ron` and missing dependencies.
    fn bench(&self, catalog: &Catalog, findings: &mut Findings) -> Result<Bench> {
        let subject = catalog.find(&self.name).or_else(|error| {
            let files = Files::of_mod(Path::new(&self.name)).map_err(|_| error.clone())?;
            findings.add(error);
            findings.doubt_all();
            Ok::<_, gloaming_engine::Error>(Arc::new(Mod::named(&self.name).with_files(files)))
        })?;
        let others = self.scenario.iter().chain(&self.others).map(|other| catalog.find(other));
        let mut chosen = others.chain([Ok(subject.clone())]).collect::<Result<Vec<_>>>()?;
        if catalog.arrange(&chosen, &mut Findings::default()).file("maps/surface.tmx").is_none() {
            chosen.insert(0, catalog.find(&Catalog::by_name(BLANK))?);
        }
        Ok(Bench { mods: catalog.arrange(&chosen, findings), subject })
    }

    fn sound_bench(&self, catalog: &Catalog) -> Result<Bench> {
        Findings::strictly(|findings| self.bench(catalog, findings))
    }
}

pub fn execute(catalog: &Catalog, command: Command) -> Result<ExitCode> {
    // Lua's syntax is parsed by recursion, and tests run games, so each thread needs a game's stack.
    let threads = rayon::ThreadPoolBuilder::new().stack_size(Game::STACK_BYTES).build();
    let passed = threads.map_err(gloaming_engine::Error::new)?.install(|| match command {
        Command::New { dir } => scaffold::new(catalog, &dir).map(|()| true),
        Command::Check { subject, json } => check::run(catalog, &subject, json),
        Command::Test { subject, filter, seed } => {
            test::run(&subject.sound_bench(catalog)?, &filter.unwrap_or_default(), seed)
        }
        Command::Pack { name, out } => pack(catalog, &name, out).map(|()| true),
        Command::Types(subject) => {
            let bench = subject.sound_bench(catalog)?;
            let folder = definitions::install(&bench)?;
            say(format_args!("The definitions are in {}.", folder.display())).map(|()| true)
        }
        Command::Reference { name } => {
            let bench = name.map(|name| Subject::named(&name).sound_bench(catalog)).transpose()?;
            let registry =
                Registry::load(&bench.as_ref().map_or_else(|| catalog.base_only(), |bench| bench.mods.clone()))?;
            say(reference::markdown(&registry, bench.as_ref().map(|bench| &*bench.subject)).trim_end()).map(|()| true)
        }
        Command::Report(args) => report::run(catalog, &args).map(|()| true),
    })?;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn pack(catalog: &Catalog, name: &str, out: Option<PathBuf>) -> Result<()> {
    let Mod { manifest, mut files, .. } = Mod::clone(&*catalog.find(name)?);
    let stem = format!("{}-{}", manifest.name, manifest.version).replace(['/', '\\', ':'], "-");
    let out = out.unwrap_or_else(|| format!("{stem}.zip").into());
    if out.exists() && Files::pack(&out).is_err() {
        fail!("{} is there already, and is not a pack", out.display());
    }
    // Earlier packs, which may have been written into the folder itself.
    let is_pack = |(path, file): &(&str, &gloaming_engine::File)| {
        path.ends_with(".zip")
            || Path::new(&file.shown).canonicalize().is_ok_and(|real| Some(real) == out.canonicalize().ok())
    };
    Vec::from_iter(files.iter().filter(is_pack).map(|(path, _)| path.to_owned()))
        .iter()
        .for_each(|path| files.remove(path));
    let bytes = files.to_pack()?;
    let problems = check::problems(catalog, &Subject::named(name))?.1.len();
    write_file(&out, &bytes)?;
    if problems > 0 {
        eprintln!("warning: `gloaming check {name}` finds {}", count(problems, "problem"));
    }
    say(format_args!(
        "Packed {} into {}, {} kB.",
        count(files.iter().count(), "file"),
        out.display(),
        bytes.len().div_ceil(1000)
    ))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
