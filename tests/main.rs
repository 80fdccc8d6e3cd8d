//! Every end-to-end test, in one binary so that Bevy is linked once.

mod support;

mod bad_input;
mod classic;
mod command_line;
mod editor;
mod fields;
mod kit;
mod logics;
mod messages;
mod mods;
mod pictures;
mod properties;
mod queries;
mod rules;
mod runaways;
mod saves;
mod views;
mod window;
