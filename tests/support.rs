//! Runs the program as a user would, on files made for one test.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use gloaming::Launch;
use gloaming_engine::{File, Game, Setup};
use tempfile::TempDir;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Its output, having checked that nothing went wrong.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""), "stdout: {}", self.out);
        self.out
    }

    /// Checks for exit 1, and an error that has each of `parts`.
    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) -> Self {
        assert_eq!(self.status, 1, "stdout: {}\nstderr: {}", self.out, self.err);
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in: {}", self.err);
        }
        self
    }
}

/// A scratch folder that is the program's working directory and its player's home. It starts with an
/// empty mod, `m`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("m/mod.ron", r#"(name: "m", version: "1.0.0")"#);
        desk
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// Gives `m` a Logic with this between the braces.
    pub fn logic(&self, name: &str, body: &str) -> &Self {
        self.write(&format!("m/logics/{name}.lua"), format!("return logic {{ {body} }}"))
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gloaming"));
        command.current_dir(self.0.path()).env("HOME", self.0.path()).env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn gloaming(&self, arguments: &[&str]) -> Ran {
        let output = self.command().args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().expect("it was not killed"),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Runs a script on `blank` with `m`. It may call `fails(words, function)` to expect an error.
    pub fn script(&self, lua: &str) -> Ran {
        self.script_with(lua, &["blank", "--mod", "m"])
    }

    pub fn script_with(&self, lua: &str, arguments: &[&str]) -> Ran {
        const FAILS: &str = "local function fails(words, f) local ok, e = pcall(f) \
            if ok or not e:find(words, 1, true) then error(ok and 'no error: ' .. words or 'not ' .. words .. ' in ' .. e, 2) end end ";
        self.write("script.lua", format!("{FAILS}{lua}"));
        self.gloaming(&[&["run", "--script", "script.lua"], arguments].concat())
    }
}

/// A game in this process, for tests that play too many to start the program for each.
pub fn start(scenario: &str, mods: &[&str], seed: u64) -> Game {
    let mods = mods.iter().map(|each| each.to_string()).collect();
    let launch = Launch { scenario: scenario.into(), mods, setup: Setup { seed, ..Setup::default() }, save: None };
    launch.start(&gloaming::catalog().unwrap()).unwrap()
}

#[track_caller]
pub fn lua(game: &mut Game, script: &str) {
    game.run_script(&File::in_memory("test.lua", script)).unwrap();
}

#[track_caller]
pub fn assert_no_faults(game: &mut Game) {
    let faults = game.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
}

/// The presses that win `first-light`.
pub fn winning_keys() -> Vec<String> {
    let text = std::fs::read_to_string(repository("tests/fixtures/first-light-win.keys")).unwrap();
    text.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace()).map(String::from).collect()
}
