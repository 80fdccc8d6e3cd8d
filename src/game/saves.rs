//! The player's folder of saves.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    time::SystemTime,
};

use gloaming_engine::{Error, File, Game, Origin, Result, SaveHeader, Value, record};

use crate::bundle::{user_files, user_folder};

const EXTENSION: &str = "save";

/// What the files of the saves that the player named start with, and those made at dawn.
const NAMED: &str = "named-";
const AUTOMATIC: &str = "dawn-";

fn folder() -> Result<PathBuf> {
    let folder = user_folder("saves")?;
    let made = std::fs::create_dir_all(&folder);
    made.map_err(|error| Error::new(format_args!("cannot save: {error}")).at(Origin::file(folder.display())))
        .map(|()| folder)
}

/// Only what every file system takes as part of a name.
fn tame(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !" ',".contains(c), "-")
}

fn new_path(stem: &str) -> Result<PathBuf> {
    let folder = folder()?;
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.{EXTENSION}")));
    Ok(paths.find(|path| !path.exists()).expect("the numbers do not run out"))
}

/// Saves to a new file, so that no earlier save is lost. `name` may be empty.
pub fn save(game: &Game, name: &str) -> Result<()> {
    game.save(&new_path(&match name {
        "" => format!("{}-day-{}", tame(&game.mods().scenario().manifest.name), game.day()),
        name => format!("{NAMED}{}", tame(name)),
    })?)
}

pub fn is_automatic(path: &Path) -> bool {
    id(path).starts_with(AUTOMATIC)
}

/// Replaces this game's own autosave, or makes one: another campaign's is never overwritten.
pub fn autosave(game: &Game, own: &mut Option<PathBuf>) -> Result<()> {
    let path = own
        .clone()
        .map_or_else(|| new_path(&format!("{AUTOMATIC}{}", tame(&game.mods().scenario().manifest.name))), Ok)?;
    game.save(own.insert(path))
}

/// What is read from a save to list it, so that a view need not touch the disk.
pub struct Listed {
    pub path: PathBuf,
    title: String,
    written: Option<SystemTime>,
}

/// Newest first.
pub fn list() -> Vec<Listed> {
    let paths = user_files("saves").filter(|path| path.extension() == Some(EXTENSION.as_ref()));
    let mut saves = Vec::from_iter(paths.map(listed));
    saves.sort_by(|a, b| (b.written, &b.path).cmp(&(a.written, &a.path)));
    saves
}

/// A damaged save is listed too: choosing it says what is wrong.
fn listed(path: PathBuf) -> Listed {
    let first_line = std::fs::File::open(&path).ok().and_then(|file| BufReader::new(file).lines().next()?.ok());
    let header = SaveHeader::read(&File::in_memory("", first_line.unwrap_or_default()));
    let title = header.map_or_else(|_| id(&path), |header| format!("{}, day {}", header.title, header.day));
    Listed { title, written: path.metadata().and_then(|data| data.modified()).ok(), path }
}

pub fn id(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A row of `shell.saves`.
pub fn describe(Listed { path, title, written }: &Listed) -> Value {
    let age = written.and_then(|time| time.elapsed().ok()).unwrap_or_default();
    let age = match age.as_secs() / 60 {
        0..2 => "just now".into(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    };
    let (id, automatic) = (id(path), is_automatic(path));
    let name = id
        .strip_prefix(NAMED)
        .and_then(|rest| rest.rsplit_once('-'))
        .map_or(if automatic { "Autosave" } else { "" }, |(name, _)| name);
    record! { "id" => id.as_str(), "title" => title.as_str(), "name" => name, "age" => age, "automatic" => automatic }
}
