//! Gloaming's engine: objects that are Bevy entities, and named Logics that give them behaviour.
//!
//! It has no window and no game rule. A [`Catalog`] finds mods, [`Game::new`] builds a world from them,
//! [`Game::order`] changes it, and [`Game::view`] shows it to one player. `docs/architecture.md` has the
//! whole picture.
//!
//! A Logic in Rust is a struct with doc comments, and its handlers:
//!
//! ```
//! use gloaming_engine::{Behaviour, Catalog, Declaration, Game, Logic, Mod, Result, Setup, record};
//!
//! /// Heats a little on every tick.
//! #[derive(Logic)]
//! pub struct Forge {
//!     /// In degrees.
//!     #[field(default = 20, max = 1500)]
//!     pub heat: i64,
//! }
//!
//! impl Behaviour for Forge {
//!     fn declare(logic: &mut Declaration) -> Result<()> {
//!         logic.on("update", |game, forge, _| game.set(forge, Forge::HEAT, game.get(forge, Forge::HEAT)? + 5));
//!         Ok(())
//!     }
//! }
//!
//! let catalog = Catalog::new(vec![Mod::named("smithy").with_logic::<Forge>()]);
//! let mut game = Game::new(catalog.base_only(), &Setup::default())?;
//! let forge = game.spawn(&record! { "logics" => vec!["forge"], "active" => true })?;
//! game.tick()?;
//! assert_eq!(game.get(forge, Forge::HEAT)?, 25);
//! # Ok::<(), gloaming_engine::Error>(())
//! ```

mod check;
mod declare;
mod error;
mod findings;
mod game;
mod lua;
mod message;
mod mods;
mod place;
mod query;
mod save;
mod value;
mod view;
mod world;

pub use check::Survey;
pub use declare::{
    Behaviour, Declaration, Field, FieldType, FromValue, Key, Kind, Known, Logic, LogicData, LogicId, MessageSpec,
    OrderDeclaration, OrderSpec, Registry, RustHandler, SlotRef, check_name,
};
pub use error::{Error, Origin, Result};
pub use findings::Findings;
pub use game::{Amendment, Cost, Fault, Game, Heard, Logged, Offer, Picker, Reloaded, Route, Snapshot, Verdict};
/// Declares a Logic's data. The struct's name in snake case is the Logic's, and each field gets a [`Key`]
/// named in capitals. `#[field(…)]` takes the options that Lua's `field` does, and also
/// `binds = "energy"` to ask for a semantic, `choice = ["a", "b"]`, `flags = ["a", "b"]` and `kind = "colour"`.
pub use gloaming_derive::Logic;
/// Makes a struct usable as a record field of a Logic.
pub use gloaming_derive::Record;
pub use lua::{Args, Completion, Native, Reply, api_names};
pub use message::Message;
pub use mods::{
    Catalog, Credit, Draft, Entries, File, Files, Giver, Manifest, Mod, ModSet, Problem, Role, Setup, Sheet, Source,
    Sources, Spot, Tiles, csv_text, load_tmx, spec, stem,
};
pub use place::{Direction, LayerId, Place};
pub use query::{FieldAt, Table};
pub use save::{SaveHeader, SavedMod};
pub use value::{Name, Names, Value};
pub use view::{
    Action, Align, Anchor, Area, CellView, Chart, Eye, Frame, Gadget, Mark, ModChange, Screen, Sprite, Style,
    TableColumn, View,
};
pub use world::{Author, Changer, Discovery, Layer, Map, News, ObjectId, World};
