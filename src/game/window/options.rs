//! The player's options, which last from one run to the next.

use std::{collections::BTreeMap, path::PathBuf};

use gloaming_engine::{Error, File, Name, Result, Value};
use serde::{Deserialize, Serialize};

/// A `Selector` or `Set` whose name starts so is about one of these, not about `ui`.
pub const PREFIX: &str = "options.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Renderer {
    #[default]
    Gpu,
    Software,
    Palette,
}

/// Fields that this version does not know are passed over, so that a later version's file opens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub renderer: Renderer,
    /// In percent.
    text_scale: u32,
    pub full_screen: bool,
    pub reduced_motion: bool,
    /// For each key as the game names it, the key to press instead. Rebinding swaps, so none is lost.
    keys: BTreeMap<Name, Name>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            renderer: Renderer::Gpu,
            text_scale: 100,
            full_screen: false,
            reduced_motion: false,
            keys: BTreeMap::new(),
        }
    }
}

fn path() -> Result<PathBuf> {
    crate::bundle::user_folder("options.ron")
}

impl Options {
    pub fn load() -> Result<Self> {
        path().ok().filter(|path| path.exists()).map_or_else(|| Ok(Self::default()), |path| File::on_disk(&path).ron())
    }

    pub fn save(&self) -> Result<()> {
        crate::bundle::write_file(
            &path()?,
            ron::ser::to_string_pretty(self, Default::default()).map_err(Error::new)? + "\n",
        )
    }

    fn as_record(&self) -> Value {
        serde_json::to_value(self).and_then(serde_json::from_value).expect("options are plain data")
    }

    pub fn get(&self, name: &str) -> Value {
        self.as_record().entry(name).clone()
    }

    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        let record = self.as_record();
        if record.entry(name).is_nil() {
            return Err(Error::unknown("option", name, record.entries()?.iter().map(|(name, _)| name)));
        }
        *self = serde_json::to_value(record.with(name, value))
            .and_then(serde_json::from_value)
            .map_err(|error| Error::new(error).about(name))?;
        Ok(())
    }

    pub fn text_scale(&self) -> f32 {
        self.text_scale.clamp(80, 130) as f32 / 100.0
    }

    /// The key to press for what the game calls `key`.
    pub fn pressed_for(&self, key: &Name) -> Name {
        self.keys.get(key).unwrap_or(key).clone()
    }

    /// What the game calls the key that was `pressed`.
    pub fn meant_by(&self, pressed: &Name) -> Name {
        self.keys.iter().find(|(_, other)| *other == pressed).map_or(pressed, |(key, _)| key).clone()
    }

    /// Whatever `pressed` did before takes the key that this one gives up.
    pub fn rebind(&mut self, key: Name, pressed: Name) {
        self.keys.insert(self.meant_by(&pressed), self.pressed_for(&key));
        self.keys.insert(key, pressed);
        self.keys.retain(|key, pressed| key != pressed);
    }

    pub fn reset_keys(&mut self) {
        self.keys.clear();
    }
}
