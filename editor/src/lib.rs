//! Gloaming's editor. `docs/editor.md` is its manual.
//!
//! A [`Project`] holds a mod's source files and the world that they describe, and takes [`Edit`]s. An [`Editor`]
//! shows one in egui, and needs no window. Its controls come from the Logics' declarations: it names no Logic.

mod bench;
mod checker;
mod colours;
mod controls;
mod edit;
mod editor;
pub mod format;
mod home;
mod live;
mod panels;
pub mod pictures;
mod project;
pub mod theme;
mod watcher;

pub use edit::{Edit, SourceEdit, Stroke};
pub use editor::{Editor, Host, Wish};
pub use home::{Home, Whose};
pub use live::{Command, Report};
pub use project::Project;
pub use watcher::Watcher;
