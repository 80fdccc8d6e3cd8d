//! The Lua host: one sandboxed Luau VM for each game.
//!
//! Loading goes through mlua. Handlers and field access go through Luau's C API directly (`stack`, `proxy`, `call`
//! and `limits`), which is several times faster; all of the host's unsafe code is in those four.

mod api;
mod call;
mod console;
mod declare;
mod libraries;
mod limits;
mod loops;
mod native;
mod part;
mod printer;
mod proxy;
mod screens;
mod stack;

pub use api::api_names;
pub(crate) use call::{LuaHandler, run_handler};
pub use console::Completion;
pub(crate) use libraries::Scope;
use mlua::{Function, Lua, LuaOptions, StdLib, Table, chunk::ChunkMode, chunk::Compiler};
pub use native::{Args, Native, Reply};

use crate::{Declaration, Error, File, Findings, Game, Mod, ModSet, Name, Origin, Registry, Result, game::fuel};

/// The steps that the top level of a Logic's file may take.
const FILE_STEPS: i64 = 5_000_000;
/// A script may play whole games, so it gets far more steps than a handler.
const SCRIPT_STEPS: i64 = 500_000_000;
/// The chunk name of the engine's own Lua, which error positions skip.
const PRELUDE: &str = "prelude";

pub(crate) struct Host {
    handles: stack::Handles,
    /// Makes the environment for one file, given the name of its mod.
    new_environment: Function,
    /// The console's globals, once it has been used.
    console: Option<Table>,
    pub printer: printer::Printer,
    lua: Lua,
}

impl Host {
    /// Runs every mod's Logic files, and links what they and the Rust Logics declare.
    pub fn load(mods: &ModSet, findings: &mut Findings) -> Result<(Self, Registry)> {
        let libraries = StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::BIT | StdLib::UTF8 | StdLib::DEBUG;
        let (lua, printer) = (Lua::new_with(libraries, LuaOptions::default())?, printer::Printer::default());
        // Luau would otherwise read `game.day` once, when the file loads.
        lua.set_compiler(Compiler::new().add_mutable_global("game"));
        let (handles, host) = (stack::Handles::new(&lua)?, api::install(&lua)?);
        host.set("write", printer.function(&lua)?)?;
        host.set("isolated", call::isolator(&lua)?)?;
        host.set("find_library", libraries::finder(&lua, mods)?)?;
        let (loaded, loaders) = (lua.create_table()?, lua.create_table()?);
        lua.enable_jit(false);
        let prelude = lua.load(include_str!("prelude.lua")).set_name(format!("={PRELUDE}"));
        let new_environment = prelude.call((host, &loaded, &loaders))?;
        lua.sandbox(true)?;
        limits::install(&lua)?;
        let host = Self { handles, new_environment, console: None, printer, lua };
        for each in mods.iter() {
            for (name, natives) in &each.libraries {
                loaded.set(libraries::key(each, name), native::table(&host.lua, natives)?)?;
            }
            for (name, file) in each.files.of_kind("lib", "lua") {
                let compiled = findings.check_file(file, host.compile(file, &each.manifest.name, false));
                loaders.set(libraries::key(each, name), compiled.map(|(chunk, _)| chunk))?;
            }
        }
        let mut declarations = Vec::new();
        for (index, each) in mods.iter().enumerate() {
            declarations.extend(host.declarations(each, (index % 255) as u8 + 1, findings));
        }
        let registry = Registry::link(&declarations, findings)?;
        Ok((host, registry))
    }

    fn declarations(&self, of: &Mod, account: u8, findings: &mut Findings) -> Vec<Declaration> {
        let mut read = Vec::from_iter(of.rust_logics.iter().filter_map(|declare| findings.check(declare())));
        for (path, file) in of.files.of_kind("logics", "lua") {
            let declaration = self.compile(file, &of.manifest.name, true).and_then(|(chunk, environment)| {
                let declared = with_fuel(FILE_STEPS, true, || call::run_file(self, &chunk, account))?;
                // A handler that kept state in a global would lose it to every save and undo.
                environment.set_readonly(true);
                let name = path.rsplit('/').next().unwrap_or(path);
                declare::read(&self.lua, name, &declared, (file.origin(), account), findings)
            });
            read.extend(findings.check_file(file, declaration));
        }
        let mut all: Vec<Declaration> = Vec::new();
        for declaration in read {
            match all.iter().find(|other| other.name == declaration.name) {
                Some(twin) => {
                    let cause = format!("this mod declares the Logic `{}` in {} too", twin.name, twin.origin.file);
                    findings.add(Error::new(cause).at(declaration.origin));
                }
                None => all.push(Declaration { mod_name: of.manifest.name.clone(), ..declaration }),
            }
        }
        all
    }

    /// `mod_name` is empty for a script, which may require any mod's libraries.
    pub fn compile(&self, file: &File, mod_name: &str, may_set_globals: bool) -> Result<(Function, Table)> {
        let environment: Table = self.new_environment.call(mod_name)?;
        environment.set_safeenv(true);
        environment.set_readonly(!may_set_globals);
        Ok((self.compile_in(&file.text()?, &file.shown, &environment)?, environment))
    }

    fn compile_in(&self, source: &str, shown: &str, environment: &Table) -> Result<Function> {
        let source = loops::ordered(source);
        // Machine code takes longer to make than the whole of the rest of loading, and is slower than the
        // interpreter at reading fields. It pays only for heavy sums, so a file has to ask for it.
        self.lua.enable_jit(source.starts_with("--!native"));
        let chunk = self.lua.load(&*source).set_name(format!("={shown}")).set_mode(ChunkMode::Text);
        let placed = |error| match error {
            mlua::Error::SyntaxError { message, .. } => call::place_error(&message, None),
            other => other.into(),
        };
        chunk
            .set_environment(environment.clone())
            .into_function()
            .map_err(|error| placed(error).at(Origin::file(shown)))
    }

    /// The names of the sandbox's globals, or with a name, of that one's members. `None` if it is not a table.
    pub fn globals(&self, within: Option<&str>) -> Option<Vec<Name>> {
        let table = within.map_or(Some(self.lua.globals()), |name| self.lua.globals().get(name).ok())?;
        // Sandboxing puts the real globals behind a table of its own.
        let table = if within.is_none() { table.get("_G").ok()? } else { table };
        let properties = api_names().filter(|(owner, _)| Some(*owner) == within).map(|(_, name)| name.into());
        Some(names_in(&table).into_iter().chain(properties).collect())
    }

    /// The names in the library that `require` would give this mod, unless it answers to others too.
    pub fn members_of_library(&self, mod_name: &str, name: &str) -> Result<Option<Vec<Name>>> {
        let environment: Table = self.new_environment.call(mod_name)?;
        let chunk = environment.get::<Function>("require")?.bind(name)?;
        let library = with_fuel(FILE_STEPS, true, || call::run_file(self, &chunk, u8::MAX))?;
        let is_strict = |table: &&Table| table.metatable().is_some_and(|meta| meta.raw_get("strict").unwrap_or(false));
        Ok(library.as_table().filter(is_strict).map(names_in))
    }
}

fn names_in(table: &Table) -> Vec<Name> {
    table.pairs::<String, mlua::Value>().flatten().map(|(name, _)| name.into()).collect()
}

fn with_fuel<T>(steps: i64, is_timed: bool, work: impl FnOnce() -> T) -> T {
    let outer = fuel::replace(steps);
    fuel::set_timed(is_timed);
    let result = work();
    fuel::set_timed(false);
    fuel::take_reason();
    fuel::replace(outer);
    result
}

impl Game {
    /// Runs a Lua script with the whole API. What it did before an error stays done.
    pub fn run_script(&mut self, script: &File) -> Result<()> {
        let (chunk, _) = self.lua.compile(script, "", true)?;
        let ran = with_fuel(SCRIPT_STEPS, false, || call::run_script(self, &chunk));
        ran.map(drop).map_err(|error| error.at(script.origin()))
    }
}

impl Registry {
    /// What the mods declare, for a tool that runs no handler.
    pub fn load(mods: &ModSet) -> Result<Self> {
        Findings::strictly(|findings| Self::load_leniently(mods, findings))
    }

    /// As much of that as can be read.
    pub fn load_leniently(mods: &ModSet, findings: &mut Findings) -> Result<Self> {
        Ok(Host::load(mods, findings)?.1)
    }
}

impl From<mlua::Error> for Error {
    fn from(error: mlua::Error) -> Self {
        Self::new(error)
    }
}
