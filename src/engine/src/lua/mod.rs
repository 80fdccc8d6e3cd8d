//! The Lua host: one sandboxed Luau VM for each game.
//!
//! Loading goes through mlua. Handlers and field access go through Luau's C API directly (`stack`,
//! `proxy` and `call`), which is several times faster; all of the host's unsafe code is in those three.

mod api;
mod call;
mod declare;
mod loops;
mod native;
mod part;
mod proxy;
mod screens;
mod stack;

pub(crate) use call::{LuaHandler, run_handler};
use mlua::{Function, Lua, LuaOptions, StdLib, Table, chunk::ChunkMode, chunk::Compiler};
pub use native::{Args, Native, Reply};

use crate::{Declaration, Error, File, Game, ModSet, Origin, Registry, Result, game::fuel};

const MEMORY_LIMIT: usize = 1 << 30;
/// The steps that the top level of a Logic's file may take.
const FILE_STEPS: i64 = 5_000_000;
/// A script may play whole games, so it gets far more steps than a handler.
const SCRIPT_STEPS: i64 = 500_000_000;
/// The chunk name of the engine's own Lua, which error positions skip.
const PRELUDE: &str = "prelude";

pub(crate) struct Host {
    handles: stack::Handles,
    /// Makes the environment for one file.
    new_environment: Function,
    lua: Lua,
}

impl Host {
    /// Runs every mod's Logic files, and links what they and the Rust Logics declare.
    pub fn load(mods: &ModSet) -> Result<(Self, Registry)> {
        let libraries = StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::BIT | StdLib::UTF8 | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MEMORY_LIMIT)?;
        // Luau would otherwise read `game.day` once, when the file loads.
        lua.set_compiler(Compiler::new().add_mutable_global("game"));
        let (handles, host) = (stack::Handles::new(&lua)?, api::install(&lua)?);
        let (loaded, loaders) = (lua.create_table()?, lua.create_table()?);
        lua.enable_jit(false);
        let prelude = lua.load(include_str!("prelude.lua")).set_name(format!("={PRELUDE}"));
        let new_environment = prelude.call((host, &loaded, &loaders))?;
        lua.sandbox(true)?;
        call::install_guard(&lua)?;
        let host = Self { handles, new_environment, lua };
        for each in mods.iter() {
            for (name, natives) in &each.libraries {
                loaded.set(*name, native::table(&host.lua, natives)?)?;
            }
            for (name, file) in each.files.of_kind("lib", "lua") {
                loaded.set(name.replace('/', "."), mlua::Nil)?;
                loaders.set(name.replace('/', "."), host.compile(file, false)?.0)?;
            }
        }
        let registry = Registry::link(&host.declarations(mods)?)?;
        Ok((host, registry))
    }

    fn declarations(&self, mods: &ModSet) -> Result<Vec<Declaration>> {
        let mut all: Vec<Declaration> = Vec::new();
        for each in mods.iter() {
            let first = all.len();
            let in_rust = each.rust_logics.iter().map(|declare| declare());
            let in_lua = each.files.of_kind("logics", "lua").map(|(path, file)| {
                let name = path.rsplit('/').next().unwrap_or(path);
                self.declaration(name, file).map_err(|error| error.at(file.origin()))
            });
            for declaration in in_rust.chain(in_lua) {
                let declaration = Declaration { mod_name: each.manifest.name.clone(), ..declaration? };
                if let Some(twin) = all[first..].iter().find(|other| other.name == declaration.name) {
                    let cause = format!("this mod declares the Logic `{}` in {} too", twin.name, twin.origin.file);
                    return Err(Error::new(cause).at(declaration.origin));
                }
                all.push(declaration);
            }
        }
        Ok(all)
    }

    fn declaration(&self, name: &str, file: &File) -> Result<Declaration> {
        let (chunk, environment) = self.compile(file, true)?;
        let declared = with_fuel(FILE_STEPS, || call::run_file(self, &chunk))?;
        // A handler that kept state in a global would lose it to every save and undo.
        environment.set_readonly(true);
        declare::read(&self.lua, name, &declared, file.origin())
    }

    fn compile(&self, file: &File, may_set_globals: bool) -> Result<(Function, Table)> {
        let environment: Table = self.new_environment.call(())?;
        environment.set_safeenv(true);
        environment.set_readonly(!may_set_globals);
        let source = loops::ordered(&file.text()?);
        // Machine code takes longer to make than the whole of the rest of loading, and is slower than the
        // interpreter at reading fields. It pays only for heavy sums, so a file has to ask for it.
        self.lua.enable_jit(source.starts_with("--!native"));
        let chunk = self.lua.load(&*source).set_name(format!("={}", file.shown)).set_mode(ChunkMode::Text);
        let compiled = chunk.set_environment(environment.clone()).into_function();
        let placed = |error| match error {
            mlua::Error::SyntaxError { message, .. } => call::place_error(&message, None),
            other => other.into(),
        };
        Ok((compiled.map_err(|error| placed(error).at(Origin::file(&file.shown)))?, environment))
    }
}

fn with_fuel<T>(steps: i64, work: impl FnOnce() -> T) -> T {
    let outer = fuel::replace(steps);
    let result = work();
    fuel::replace(outer);
    result
}

impl Game {
    /// Runs a Lua script with the whole API. What it did before an error stays done.
    pub fn run_script(&mut self, script: &File) -> Result<()> {
        let (chunk, _) = self.lua.compile(script, true)?;
        with_fuel(SCRIPT_STEPS, || call::run_script(self, &chunk)).map_err(|error| error.at(script.origin()))
    }
}

impl Registry {
    /// What the mods declare, for a tool that runs no handler.
    pub fn load(mods: &ModSet) -> Result<Self> {
        Ok(Host::load(mods)?.1)
    }
}

impl From<mlua::Error> for Error {
    fn from(error: mlua::Error) -> Self {
        Self::new(error)
    }
}
