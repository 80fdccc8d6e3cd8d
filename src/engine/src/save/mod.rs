//! Saves: JSON, a header and then one line for each thing. The hash of a game is the hash of those lines.

mod mods;
mod read;
mod write;

use std::path::PathBuf;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{
    Name, Names, News, Value,
    world::{Counters, Due},
};

/// Raise it when a change would misread older saves, and migrate those in `read`.
const FORMAT: u32 = 1;
/// The key in an object's dormant data under which semantics are kept.
const SEMANTICS: &str = "";

/// A save's first line: enough to list it, and to find its mods.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveHeader {
    /// The version of the format.
    pub gloaming_save: u32,
    pub scenario: Name,
    pub title: Name,
    pub day: i64,
    pub mods: Vec<SavedMod>,
    /// The Logic that was chosen for each option.
    #[serde(default)]
    pub mechanics: Names<Name>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedMod {
    pub name: Name,
    pub version: Version,
    /// Whether every game has it.
    pub base: bool,
    /// Where it was, unless it ships inside the program.
    pub folder: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Line {
    Counters(Counters),
    Layer(SavedLayer),
    Object(SavedObject),
    /// The ids of despawned objects, which are never used again.
    Retired(Vec<Name>),
    Player(SavedPlayer),
    Pending {
        due: Due,
        object: Name,
        message: Name,
        fields: Value,
    },
    /// How many lines came before, the header aside, so that a save cut short is noticed.
    End(usize),
}

/// Runs of equal values, each as its length and the value.
type Runs<T> = Vec<(usize, T)>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedLayer {
    name: Name,
    columns: i32,
    rows: i32,
    height: i32,
    kinds: Vec<Value>,
    cells: Runs<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedObject {
    id: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    template: Option<Name>,
    #[serde(default, rename = "abstract", skip_serializing_if = "std::ops::Not::not")]
    is_template: bool,
    semantics: Value,
    logics: Names<Value>,
    /// Each a Logic and a message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignoring: Vec<(Name, Name)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlayer {
    id: Name,
    cells: Names<Runs<crate::Discovery>>,
    revealed: Vec<Name>,
    news: Vec<News>,
}
