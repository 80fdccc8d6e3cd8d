//! Writes a mod's files as a person would, and changes them no more than it must.

mod print;
mod rewrite;
mod tmx;

pub use print::{Form, print};
pub use rewrite::rewrite;
pub use tmx::{MapText, SWATCHES, colour_by_name, swatches};
