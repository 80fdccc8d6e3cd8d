//! The `gloaming` program, as a library, so that another crate can start it with Rust Logics of its own:
//!
//! ```ignore
//! fn main() -> std::process::ExitCode {
//!     gloaming::main(vec![gloaming_engine::Mod::named("smithy").with_logic::<Forge>()])
//! }
//! ```

mod bundle;
mod cli;
mod headless;
mod import;
mod kit;
mod saves;
mod simulation;
mod window;

pub use bundle::catalog;
pub use cli::main;
pub use import::import_tme;
pub use simulation::{Answer, Inquiry, Launch, Reply, Request, Simulation};
